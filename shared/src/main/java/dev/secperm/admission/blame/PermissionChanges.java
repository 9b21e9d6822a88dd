package dev.secperm.admission.blame;

import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.regex.Pattern;

/** The differences between a template and its pod that bear on permissions, less those that Kubernetes makes itself. */
final class PermissionChanges {
    private static final String TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";

    private PermissionChanges() {}

    static List<Difference> between(Mapping template, Mapping pod) {
        return Difference.between(Nodes.mapping("spec", template.get("spec")), Nodes.mapping("spec", pod.get("spec")))
                .stream()
                // Most differences are defaults and the token's volume, which are not worth taking apart.
                .filter(step -> !passedOver(step, template, pod))
                .flatMap(Difference::leaves)
                .filter(leaf -> bears(leaf.path(), leaf.value() == null ? template : pod, pod) && !defaulted(leaf))
                .toList();
    }

    /** Whether the path is long enough to tell that none of the difference's leaves {@link #bears}. */
    private static boolean passedOver(Difference step, Mapping template, Mapping pod) {
        List<String> steps = step.path().steps();
        String section = steps.size() > 1 ? steps.get(1) : "";
        int deciding = section.equals("volumes") ? 3 : Pods.CONTAINER_LISTS.contains(section) ? 5 : 2;
        return steps.size() >= deciding && !bears(step.path(), step.value() == null ? template : pod, pod);
    }

    static boolean bears(Pointer path, Mapping holder, Mapping pod) {
        List<String> steps = path.steps();
        String section = steps.size() > 1 ? steps.get(1) : "";
        if (section.equals("volumes")) {
            return steps.size() > 2 && !builtIn(new Pointer(steps.subList(0, 3)).mappingIn(holder), pod);
        } else if (section.equals("containers") || section.equals("initContainers")) {
            String field = steps.size() > 3 ? steps.get(3) : "";
            return field.equals("securityContext")
                    || field.equals("name")
                    || (field.equals("volumeMounts")
                            && steps.size() > 4
                            && !builtIn(new Pointer(steps.subList(0, 5)).mappingIn(holder), pod));
        }
        return section.equals("securityContext") || section.equals("hostUsers");
    }

    /** The token's volume or mount, or a claim that a StatefulSet made for this pod. */
    private static boolean builtIn(Mapping item, Mapping pod) {
        String name = item.text("name", "");
        return name.startsWith("kube-api-access-")
                || (name.contains("-token-") && mountedAsToken(name, pod))
                || (item.has("persistentVolumeClaim")
                        && pod.mapping("metadata").mapping("labels").has("statefulset.kubernetes.io/pod-name")
                        && item.mapping("persistentVolumeClaim")
                                .text("claimName", "")
                                .matches(Pattern.quote(name) + "-.*-[0-9]+"));
    }

    /** Old clusters name the token's volume ACCOUNT-token-SUFFIX. Injectors use such names too, but other paths. */
    private static boolean mountedAsToken(String volume, Mapping pod) {
        return Pods.containers(pod).stream()
                .flatMap(container -> container.node().mappings("volumeMounts").stream())
                .anyMatch(mount -> volume.equals(mount.text("name")) && TOKEN_PATH.equals(mount.text("mountPath")));
    }

    /** The API server fills in some defaults, and drops false, empty and unknown fields. */
    private static boolean defaulted(Difference leaf) {
        Node node = leaf.value() == null ? leaf.previous() : leaf.previous() == null ? leaf.value() : null;
        String text = node == null ? null : Nodes.display(node);
        String field = leaf.path().last();
        boolean inVolume = !leaf.path().steps().contains("securityContext");
        if (text == null) {
            return inVolume && List.of("sizeLimit", "storage", "divisor").contains(field);
        }
        return List.of("{}", "[]", "").contains(text)
                || (field.equals("defaultMode") && text.equals("420"))
                || (inVolume
                        && (text.equals("false")
                                || List.of("apiVersion", "volumeMode", "expirationSeconds", "divisor", "pullPolicy")
                                        .contains(field)));
    }
}
