package dev.secperm.admission.policy;

import dev.secperm.manifest.Resource;
import java.util.List;

/** Asks the file model what defaults do to one pod. Admission comes first in the flow, so it is handed this from outside. */
public interface Breakage {
    /** One line for each warning or error that is new or worse in the pod, compared with every one of the others. */
    List<String> caused(Resource pod, List<Resource> others);
}
