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

    /**
     * The pod with the private copies that are proved to cure findings which {@code sent} did not have. Without {@code
     * copyImage}, a copy is made with the container's own image.
     */
    Repaired repaired(Resource pod, Resource sent, @Nullable String copyImage);
}
