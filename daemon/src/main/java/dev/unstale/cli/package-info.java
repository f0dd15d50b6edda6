/** The command line: settings, files, and a class for each verb. */
@NullMarked
package dev.unstale.cli;

import org.jspecify.annotations.NullMarked;
