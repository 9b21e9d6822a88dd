package dev.secperm.evidence;

import dev.secperm.manifest.ObjectRef;

/** Something about an object that the snapshot does not tell, and the step that would. */
public record Unknown(ObjectRef object, String what, String settledBy) {}
