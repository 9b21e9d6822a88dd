/** Replays Gatekeeper's Assign, AssignImage, AssignMetadata and ModifySet. */
@NullMarked
package dev.secperm.admission.gatekeeper;

import org.jspecify.annotations.NullMarked;
