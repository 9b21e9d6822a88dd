/** Brings fixes to where they belong: a diff, a file, or the cluster. */
@NullMarked
package dev.secperm.plugin.delivery;

import org.jspecify.annotations.NullMarked;
