package dev.secperm.files;

import dev.secperm.evidence.Condition;
import dev.secperm.files.volumes.MissingSource;
import dev.secperm.workload.Container;
import dev.secperm.workload.Volume;
import dev.secperm.workload.VolumeMount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reason why the kubelet cannot create one container, or the whole pod. */
public sealed interface StartFailure {
    /** The container is null for the pod's service account. */
    record Missing(@Nullable Container container, MissingSource source) implements StartFailure {}

    record UnsetVariable(Container container, VolumeMount mount, String name, List<Condition> conditions)
            implements StartFailure {}

    /** An event says that the volume could not be set up, since what it names is not there. */
    record Unmountable(Volume volume) implements StartFailure {}
}
