/** The objects that are known, indexed, and what is known of those that are not there. */
@NullMarked
package dev.secperm.snapshot;

import org.jspecify.annotations.NullMarked;
