/** The commands and their flags. */
@NullMarked
package dev.secperm.plugin.cli;

import org.jspecify.annotations.NullMarked;
