package dev.secperm.plugin.images;

import dev.secperm.manifest.Mapping;
import java.util.List;

/** What the input and the cluster say about how pods get their images. */
public interface Surroundings {
    /** The architecture of a node or, for an empty name, of all nodes; empty if it is not known. */
    String architecture(String node);

    /** The Secrets of these names, without those that cannot be read. */
    List<Mapping> secrets(String namespace, List<String> names);

    /** Whether the workloads use no more than one image. */
    boolean oneImage();
}
