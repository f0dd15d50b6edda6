/**
 * Reads and fills a cache that the Unstale daemon keeps fresh. Start with {@link
 * dev.unstale.client.Unstale}. The protocol is in {@code docs/protocol.md}.
 */
@NullMarked
package dev.unstale.client;

import org.jspecify.annotations.NullMarked;
