package dev.secperm.source.gitops;

import dev.secperm.source.helm.Helm;
import dev.secperm.source.kustomize.Kustomize;
import java.util.List;

/**
 * What a repository is rendered with.
 *
 * @param helmFlags those for the cluster's version and APIs
 * @param pull whether remote bases may be fetched
 */
public record Tools(Helm helm, Kustomize kustomize, Charts charts, List<String> helmFlags, boolean pull) {}
