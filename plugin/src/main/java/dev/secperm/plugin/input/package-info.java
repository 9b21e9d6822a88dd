/** Reads the files, folders and standard input that the command line names. */
@NullMarked
package dev.secperm.plugin.input;

import org.jspecify.annotations.NullMarked;
