package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Some fields may stand in the pod's securityContext or in a container's. A chart often has a key for only one of them. */
public final class OtherLevel {
    private static final List<String> FIELDS = List.of("runAsUser", "runAsGroup", "runAsNonRoot", "seccompProfile");

    private OtherLevel() {}

    /** Further edits that move the newly set fields from the pod's securityContext to the containers', or the other way. */
    public static List<Edit> after(Edit last, Mapping original, Pointer template) {
        Mapping was = template.mappingIn(original);
        Mapping pod = template.mappingIn(last.body());
        List<Pods.Slot> all = Lists.filter(Pods.containers(pod), slot -> !slot.ephemeral());
        List<Pods.Slot> regular = Lists.filter(all, slot -> slot.path().steps().contains("containers"));
        return Stream.of(
                        Map.entry("pod's", toPod(was, pod)),
                        Map.entry("containers'", toContainers(was, pod, regular)),
                        Map.entry("containers'", toContainers(was, pod, all)))
                .filter(moved -> !Nodes.same(moved.getValue(), pod))
                .map(moved -> {
                    Mapping body = template.set(last.body(), moved.getValue());
                    return new Edit(
                            last.method(),
                            "move that to the " + moved.getKey() + " securityContext, which the chart has a key for",
                            List.of(),
                            Difference.between(last.body(), body),
                            body);
                })
                .toList();
    }

    private static Mapping toPod(Mapping was, Mapping pod) {
        Mapping result = pod;
        for (Pods.Slot now : Pods.containers(pod)) {
            for (Pods.Slot old :
                    Lists.filter(Pods.containers(was), slot -> slot.name().equals(now.name()))) {
                for (String field : changed(old.context(), now.context())) {
                    result = Pods.CONTEXT.child(field).set(result, now.context().get(field));
                    result = restored(result, now.path().child("securityContext"), field, old.context());
                }
            }
        }
        return result;
    }

    private static Mapping toContainers(Mapping was, Mapping pod, List<Pods.Slot> containers) {
        Mapping result = pod;
        for (String field : changed(Pods.context(was), Pods.context(pod))) {
            result = restored(result, Pods.CONTEXT, field, Pods.context(was));
            for (Pods.Slot container :
                    Lists.filter(containers, slot -> !slot.context().has(field))) {
                result = container.field(field).set(result, Pods.context(pod).get(field));
            }
        }
        return result;
    }

    private static Mapping restored(Mapping pod, Pointer context, String field, Mapping old) {
        Mapping fields = context.mappingIn(pod).with(field, old.get(field));
        return context.set(pod, fields.fields().isEmpty() && old == Mapping.EMPTY ? null : fields);
    }

    private static List<String> changed(Mapping old, Mapping now) {
        return Lists.filter(FIELDS, field -> now.has(field) && !Nodes.same(old.get(field), now.get(field)));
    }
}
