/** Judges a set of mutations ahead of time: whether it settles, conflicts, or will be rejected downstream. */
@NullMarked
package dev.secperm.admission.settling;

import org.jspecify.annotations.NullMarked;
