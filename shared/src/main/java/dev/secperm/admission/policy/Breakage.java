package dev.secperm.admission.policy;

import dev.secperm.manifest.Resource;
import java.util.Map;

/** What the file model has against a pod. Admission comes first in the flow, so it is handed this from outside. */
public interface Breakage {
    /** A line for each warning or error, under a key that stays the same when only ids differ. */
    Map<String, String> in(Resource pod);
}
