package dev.secperm.webhook;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A finding, for the Events of the workload that has it. A pod's go to its controller, which outlives it. */
public record WorkloadEvent(ObjectRef workload, String apiVersion, String uid, String reason, String message) {

    /** None for an object that has no uid yet, since {@code kubectl describe} finds Events by that. */
    static List<WorkloadEvent> of(Resource object, List<Noticed> findings) {
        Mapping target = object.metadata().mappings("ownerReferences").stream()
                .filter(owner -> object.kind() == Kind.POD && owner.isTrue("controller"))
                .findFirst()
                .orElse(object.metadata()
                        .with("kind", Nodes.of(object.ref().kind()))
                        .with("apiVersion", Nodes.of(object.apiVersion())));
        ObjectRef workload = new ObjectRef(target.text("kind", ""), object.ref().namespace(), target.text("name", ""));
        return target.text("uid", "").isEmpty()
                        || workload.name().isEmpty()
                        || workload.namespace().isEmpty()
                ? List.of()
                : Lists.map(
                        findings,
                        finding -> new WorkloadEvent(
                                workload,
                                target.text("apiVersion", ""),
                                target.text("uid", ""),
                                reason(finding.id()),
                                finding.text("")));
    }

    /** {@code mode-widened} becomes {@code ModeWidened}. */
    private static String reason(String id) {
        return Stream.of(id.split("-", -1))
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining());
    }
}
