/** How sure a fact is, and why it holds. */
@NullMarked
package dev.secperm.evidence;

import org.jspecify.annotations.NullMarked;
