package dev.secperm.source.gitops;

import dev.secperm.source.helm.Chart;
import dev.secperm.source.kustomize.Trust;

/** Finds the charts that a repository names. Each method raises {@link dev.secperm.source.RenderException} if it cannot. */
public interface Charts {
    /** A folder of the repository, with the dependencies that it lacks. */
    Chart at(String folder, Trust trust);

    /**
     * A published chart.
     *
     * @param repository its address; empty if the input does not say
     * @param version a version or a range; empty for the latest
     */
    Chart named(String repository, String name, String version);
}
