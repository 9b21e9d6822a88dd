package dev.secperm.admission.kubewarden;

import dev.secperm.admission.request.Violation;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import org.jspecify.annotations.Nullable;

/** What a policy's WebAssembly module does with a pod or template. */
public sealed interface PolicyModule permits AllowedFsGroups, UserGroup {
    /** The pod as the module would leave it, or the first thing that it rejects. */
    record Answer(Mapping pod, @Nullable Violation violation) {}

    boolean judges(Kind kind);

    Answer judge(Mapping pod);
}
