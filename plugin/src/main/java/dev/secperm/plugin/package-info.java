/** The entry point of kubectl-secperm. */
@NullMarked
package dev.secperm.plugin;

import org.jspecify.annotations.NullMarked;
