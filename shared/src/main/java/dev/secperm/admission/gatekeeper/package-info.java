/** Replays Gatekeeper's mutators, and its constraints that are written in CEL. */
@NullMarked
package dev.secperm.admission.gatekeeper;

import org.jspecify.annotations.NullMarked;
