package dev.secperm.source.kustomize;

import java.util.Map;

/** The user's own {@code kubectl kustomize}. Each method raises {@link dev.secperm.source.RenderException} if it fails. */
public interface Kustomize {
    /** Builds a folder where it lies. */
    byte[] build(String folder);

    /** Builds a folder in a private place that has only these files. They may refer to files above their own folder. */
    byte[] build(String folder, Map<String, byte[]> files);
}
