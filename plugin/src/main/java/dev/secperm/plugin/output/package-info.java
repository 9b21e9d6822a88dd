/** Prints a report as text, JSON or YAML. */
@NullMarked
package dev.secperm.plugin.output;

import org.jspecify.annotations.NullMarked;
