package dev.secperm.workload;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One container of a pod. */
public record Container(String name, Role role, String image, List<VolumeMount> mounts, Mapping node) {
    public enum Role {
        INIT("init container", "initContainerStatuses"),
        SIDECAR("sidecar", "initContainerStatuses"),
        REGULAR("container", "containerStatuses"),
        EPHEMERAL("ephemeral container", "ephemeralContainerStatuses");

        private final String label;
        private final String statusList;

        Role(String label, String statusList) {
            this.label = label;
            this.statusList = statusList;
        }

        public String label() {
            return label;
        }

        String statusList() {
            return statusList;
        }
    }

    static Container of(Mapping node, Role role) {
        List<VolumeMount> mounts = Lists.map(node.mappings("volumeMounts"), VolumeMount::of);
        return new Container(
                node.requiredText("name", "a container").value(), role, node.name("image", ""), mounts, node);
    }

    public String display() {
        return role.label() + " " + name;
    }

    public Mapping securityContext() {
        return node.mapping("securityContext");
    }

    public @Nullable Field<Long> runAsUser(PodSecurity pod) {
        Field<Long> own = PodSecurity.id(securityContext(), "runAsUser");
        return own == null ? pod.runAsUser() : own;
    }

    public @Nullable Field<Long> runAsGroup(PodSecurity pod) {
        Field<Long> own = PodSecurity.id(securityContext(), "runAsGroup");
        return own == null ? pod.runAsGroup() : own;
    }

    /** The field that forbids root, or null if root is allowed. */
    public @Nullable Field<Boolean> forbidsRoot(PodSecurity pod) {
        Field<Boolean> own = securityContext().flag("runAsNonRoot");
        Field<Boolean> effective = own == null ? pod.runAsNonRoot() : own;
        return effective != null && effective.value() ? effective : null;
    }

    public boolean readOnlyRootFilesystem() {
        return securityContext().isTrue("readOnlyRootFilesystem");
    }
}
