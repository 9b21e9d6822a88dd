package dev.secperm.admission.policy;

import dev.secperm.manifest.Resource;
import java.util.Map;

/** What the file model has against a pod. Admission comes first in the flow, so it is handed this from outside. */
public interface Breakage {
    /** A warning or error in one line. Of two with one key, the one with more gravity is the worse. */
    record Harm(String line, int gravity) {}

    /** Each warning or error, under a key that stays the same when only ids differ. */
    Map<String, Harm> in(Resource pod);
}
