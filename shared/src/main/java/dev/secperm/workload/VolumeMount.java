package dev.secperm.workload;

import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import org.jspecify.annotations.Nullable;

/** An item of {@code volumeMounts}. The path is absolute and clean; the subPath may be a {@code subPathExpr}. */
public record VolumeMount(
        String volume, String path, @Nullable Field<String> subPath, boolean readOnly, Mapping node) {
    static VolumeMount of(Mapping node) {
        Field<String> subPath = node.nameField(node.text("subPath", "").isEmpty() ? "subPathExpr" : "subPath");
        if (subPath != null) {
            UnixPaths.checkRelative(subPath);
        }
        return new VolumeMount(
                node.requiredText("name", "a volume mount").value(),
                UnixPaths.absolute(
                        node.requiredText("mountPath", "a volume mount").value()),
                subPath == null || UnixPaths.relative(subPath.value()).isEmpty() ? null : subPath,
                node.isTrue("readOnly"),
                node);
    }
}
