package dev.secperm.engine;

import dev.secperm.admission.blame.ServerAnswer;
import dev.secperm.files.access.Observation;
import dev.secperm.manifest.ObjectRef;
import java.util.Map;

/** What was seen in a cluster beyond its objects: inside containers, by pod and name, and in dry runs, by workload. */
public record Observations(Map<ObjectRef, Map<String, Observation>> containers, Map<ObjectRef, ServerAnswer> dryRuns) {
    public static final Observations NONE = new Observations(Map.of(), Map.of());
}
