package dev.secperm.admission.podsecurity;

import dev.secperm.admission.request.Violation;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Volume;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The checks that the restricted level adds. */
record Restricted(Mapping pod, int minor) {
    private static final Set<String> VOLUMES = Set.of(
            "configMap",
            "csi",
            "downwardAPI",
            "emptyDir",
            "ephemeral",
            "image",
            "persistentVolumeClaim",
            "projected",
            "secret");

    List<Violation> violations() {
        Set<Violation> found = new LinkedHashSet<>();
        List<Mapping> volumes = pod.mapping("spec").mappings("volumes");
        for (int i = 0; i < volumes.size(); i++) {
            String type = Volume.of(volumes.get(i)).type();
            if (!VOLUMES.contains(type)) {
                found.add(Violation.of(Pointer.of("spec", "volumes").child(i), type + " volumes are not allowed"));
            }
        }
        if (!Baseline.ownUsers(pod, minor)) {
            checkNonRoot(found);
        }
        if (minor < 25 || !Pods.windows(pod)) {
            Pods.containers(pod).forEach(container -> checkLinux(container, found));
        }
        return List.copyOf(found);
    }

    private void checkNonRoot(Set<Violation> found) {
        List<Pods.Slot> containers = Pods.containers(pod);
        for (Pointer context : Stream.concat(
                        Stream.of(Pods.CONTEXT), containers.stream().map(Pods.Slot::field))
                .toList()) {
            if (context.mappingIn(pod).isFalse("runAsNonRoot")) {
                found.add(notRoot(context));
            }
            Field<Long> uid = context.mappingIn(pod).number("runAsUser");
            if (minor >= 23 && uid != null && uid.value() == 0) {
                found.add(Violation.of(context.child("runAsUser"), "runAsUser must not be 0"));
            }
        }
        if (!Pods.context(pod).has("runAsNonRoot")
                && containers.stream()
                        .anyMatch(container -> !container.context().has("runAsNonRoot"))) {
            found.add(notRoot(Pods.CONTEXT));
        }
    }

    private static Violation notRoot(Pointer context) {
        return Violation.of(context.child("runAsNonRoot"), "runAsNonRoot must be true")
                .curedBy(true);
    }

    private void checkLinux(Pods.Slot container, Set<Violation> found) {
        Mapping context = container.context();
        if (minor >= 8 && !context.isFalse("allowPrivilegeEscalation")) {
            found.add(
                    Violation.of(container.field("allowPrivilegeEscalation"), "allowPrivilegeEscalation must be false")
                            .curedBy(false));
        }
        if (minor >= 19 && !context.has("seccompProfile") && !Pods.context(pod).has("seccompProfile")) {
            found.add(Violation.of(
                            Pods.CONTEXT.child("seccompProfile"), "seccompProfile must be RuntimeDefault or Localhost")
                    .curedBy(Nodes.mapping("type", "RuntimeDefault")));
        }
        if (minor >= 22) {
            Mapping capabilities = context.mapping("capabilities");
            if (!capabilities.texts("drop").contains("ALL")) {
                found.add(Violation.of(container.field("capabilities", "drop"), "capabilities must drop ALL")
                        .curedBy(List.of("ALL")));
            }
            capabilities.texts("add").stream()
                    .filter(name -> !name.equals("NET_BIND_SERVICE"))
                    .forEach(name -> found.add(Violation.of(
                            container.field("capabilities", "add"), "capability " + name + " may not be added")));
        }
    }
}
