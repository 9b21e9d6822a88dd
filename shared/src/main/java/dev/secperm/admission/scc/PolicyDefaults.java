package dev.secperm.admission.scc;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a constraint fills into a pod. It never changes a field that is set, but adds to the lists of capabilities. */
record PolicyDefaults(PodPolicy constraint) {
    Mapping fill(Mapping pod) {
        Mapping filled =
                ifUnset(constraint.ids().fill(pod), Pods.CONTEXT.child("seLinuxOptions"), constraint.seLinux());
        String seccomp =
                PodPolicy.seccompOfPod(pod).isEmpty() ? constraint.seccomp().byDefault() : PodPolicy.seccompOfPod(pod);
        if (!seccomp.isEmpty()) {
            filled = ifUnset(
                    ifUnset(filled, Pods.annotation(PodPolicy.SECCOMP_POD), Nodes.of(seccomp)),
                    Pods.CONTEXT.child("seccompProfile"),
                    seccompField(seccomp));
        }
        filled = ifUnset(
                filled,
                Pointer.of("spec", "runtimeClassName"),
                constraint.options().mapping("runtimeClass").get("defaultRuntimeClassName"));
        for (Pods.Slot container : Pods.containers(filled)) {
            filled = capabilities(flags(filled, container), container);
            if (!constraint.appArmor().byDefault().isEmpty()) {
                filled = ifUnset(
                        filled,
                        Pods.annotation(PodPolicy.APP_ARMOR_CONTAINER + container.name()),
                        Nodes.of(constraint.appArmor().byDefault()));
            }
        }
        return filled;
    }

    private Mapping flags(Mapping pod, Pods.Slot container) {
        Mapping options = constraint.options();
        Mapping filled = pod;
        if (constraint.scc()
                && container.deciding("runAsUser", pod).in(pod) instanceof Node.Int uid
                && uid.value() > 0) {
            filled = ifUnset(filled, container.deciding("runAsNonRoot", pod), Nodes.of(true));
        }
        if (options.isTrue("readOnlyRootFilesystem")) {
            filled = ifUnset(filled, container.field("readOnlyRootFilesystem"), Nodes.of(true));
        }
        boolean mustEscalate = container.context().isTrue("privileged")
                || container.context().mapping("capabilities").texts("add").contains("CAP_SYS_ADMIN");
        Pointer escalation = container.field("allowPrivilegeEscalation");
        filled = ifUnset(
                filled,
                escalation,
                constraint.scc() && mustEscalate ? null : options.get("defaultAllowPrivilegeEscalation"));
        return constraint.allowsEscalation() ? filled : ifUnset(filled, escalation, Nodes.of(false));
    }

    private Mapping capabilities(Mapping pod, Pods.Slot container) {
        Mapping own = container.context().mapping("capabilities");
        Set<String> add = new TreeSet<>(constraint.options().texts("defaultAddCapabilities"));
        own.texts("drop").forEach(add::remove);
        add.addAll(own.texts("add"));
        Set<String> drop = new TreeSet<>(constraint.options().texts("requiredDropCapabilities"));
        drop.addAll(own.texts("drop"));
        if (own.texts("add").containsAll(add) && own.texts("drop").containsAll(drop)) {
            return pod;
        }
        return container
                .field("capabilities")
                .set(pod, Nodes.mapping("add", add.isEmpty() ? null : add, "drop", drop.isEmpty() ? null : drop));
    }

    private static Node seccompField(String profile) {
        if (profile.startsWith("localhost/")) {
            return Nodes.mapping("type", "Localhost", "localhostProfile", profile.substring("localhost/".length()));
        }
        return Nodes.mapping("type", profile.equals("unconfined") ? "Unconfined" : "RuntimeDefault");
    }

    private static Mapping ifUnset(Mapping pod, Pointer path, @Nullable Node value) {
        return value == null || path.in(pod) != null ? pod : path.set(pod, value);
    }
}
