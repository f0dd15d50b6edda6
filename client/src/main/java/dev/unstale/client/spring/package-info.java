/** {@code @Cacheable} on top of the library. It needs spring-context and spring-tx. */
@NullMarked
package dev.unstale.client.spring;

import org.jspecify.annotations.NullMarked;
