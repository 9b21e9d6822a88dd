/** Where objects come from, and how a change to one gets back to there. */
@NullMarked
package dev.secperm.source;

import org.jspecify.annotations.NullMarked;
