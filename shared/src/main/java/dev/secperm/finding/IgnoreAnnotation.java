package dev.secperm.finding;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.Arrays;

/** The annotation by which a user silences findings on an object: their ids, separated by commas. */
public final class IgnoreAnnotation {
    public static final String ANNOTATION = "secperm.dev/ignore";

    private IgnoreAnnotation() {}

    /** It may stand on the object or on its pod template, from where pods inherit it. */
    public static boolean covers(Resource object, FindingType type) {
        return Lists.any(
                Lists.plus(Pods.templates(object), Pointer.ROOT),
                holder -> Pods.annotation(ANNOTATION).in(holder.mappingIn(object.body())) instanceof Node.Text ids
                        && Arrays.asList(ids.value().split("[,\\s]+", -1)).contains(type.id()));
    }
}
