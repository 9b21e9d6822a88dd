package dev.secperm.finding;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.Arrays;

/** The annotation by which a user silences findings on an object: their ids, separated by commas. */
public final class IgnoreAnnotation {
    public static final String ANNOTATION = "secperm.dev/ignore";

    private IgnoreAnnotation() {}

    /** It may stand on the object or on its pod template, from where pods inherit it. */
    public static boolean covers(Resource object, FindingType type) {
        Kind kind = object.kind();
        Mapping pod =
                kind != null && kind.runsPods() ? Pods.templatePath(kind).mappingIn(object.body()) : Mapping.EMPTY;
        String ids = Pods.annotations(object.body()).text(ANNOTATION, "") + ","
                + Pods.annotations(pod).text(ANNOTATION, "");
        return ids.length() > 1 && Arrays.asList(ids.split("[,\\s]+", -1)).contains(type.id());
    }
}
