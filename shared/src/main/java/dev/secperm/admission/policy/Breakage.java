package dev.secperm.admission.policy;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the file model what defaults do to one pod. Admission comes first in the flow, so it is handed this from outside. */
public interface Breakage {

    /** A pod with private copies of its files, and what each copy costs. */
    record Repaired(Mapping pod, List<String> costs) {}

    /**
     * One line for each warning or error that is new or worse in the pod, compared with every one of the others. It raises
     * {@link Budget.Spent} if the pod is too large to judge.
     */
    List<String> caused(Resource pod, List<Resource> others);

    /** The pod with each private copy that is proved to cure what it has and the pod as it was sent had not. The image may be null. */
    Repaired repaired(Resource pod, Resource sent, @Nullable String copyImage);
}
