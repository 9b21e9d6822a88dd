package dev.secperm.plugin.delivery;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.live.WorkloadPods;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The kubectl commands that make a new template take effect, where the controller will not see to that. */
final class Rollout {
    private Rollout() {}

    static List<List<String>> steps(ApiClient api, Resource workload) {
        Kind kind = Objects.requireNonNull(workload.kind());
        String target = kind.singular() + "/" + workload.ref().name();
        Mapping strategy = workload.spec().mapping("updateStrategy");
        if (workload.spec().isTrue("paused")) {
            return List.of(List.of("rollout", "resume", target));
        } else if (kind == Kind.REPLICA_SET
                || kind == Kind.REPLICATION_CONTROLLER
                || strategy.text("type", "").equals("OnDelete")) {
            return delete(WorkloadPods.of(api, workload).stream());
        } else if (kind != Kind.STATEFUL_SET) {
            return List.of();
        }
        boolean partitioned = strategy.mapping("rollingUpdate").get("partition") instanceof Node.Int partition
                && partition.value() > 0;
        List<List<String>> unlock = partitioned
                ? List.of(List.of(
                        "patch", target, "-p", "{\"spec\":{\"updateStrategy\":{\"rollingUpdate\":{\"partition\":0}}}}"))
                : List.of();
        // A StatefulSet waits for a pod to be ready before it replaces it.
        return Lists.join(
                unlock,
                delete(WorkloadPods.of(api, workload).stream()
                        .filter(pod -> pod.status().mappings("conditions").stream()
                                        .noneMatch(condition -> condition
                                                        .text("type", "")
                                                        .equals("Ready")
                                                && condition.text("status", "").equals("True"))
                                || restarted(pod))));
    }

    /** A container with no probe counts as ready for the moment between its start and its crash. */
    private static boolean restarted(Resource pod) {
        return pod.status().mappings("containerStatuses").stream()
                .anyMatch(status -> status.mapping("lastState").has("terminated"));
    }

    private static List<List<String>> delete(Stream<Resource> pods) {
        List<String> names = pods.map(pod -> pod.ref().name()).toList();
        return names.isEmpty() ? List.of() : List.of(Lists.join(List.of("delete", "pod"), names));
    }
}
