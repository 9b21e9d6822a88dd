/** Replays what an API server's admission does to an object, with the policies of a snapshot. */
@NullMarked
package dev.secperm.admission;

import org.jspecify.annotations.NullMarked;
