package dev.secperm.plugin.delivery;

import dev.secperm.admission.request.IdRules;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.live.CrashLogs;
import dev.secperm.plugin.live.WorkloadPods;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The kubectl commands that make a new template take effect, where the controller will not see to that. */
final class Rollout {
    private Rollout() {}

    static List<List<String>> steps(ApiClient api, Resource workload, Mapping after) {
        return workload.kind() == null
                ? List.of()
                : Lists.join(replacing(api, workload), remounting(api, workload, after));
    }

    /** The kubelet gives a local volume no fsGroup while another pod has it mounted, as the old one has in a rolling update. */
    private static List<List<String>> remounting(ApiClient api, Resource workload, Mapping after) {
        Pointer template = Pods.templatePath(Kind.DEPLOYMENT);
        Mapping pod = template.mappingIn(after);
        Node fsGroup = IdRules.FS_GROUP.in(pod);
        String replicas = Nodes.display(workload.spec().get("replicas"));
        boolean overlaps = workload.kind() == Kind.DEPLOYMENT
                && !"Recreate".equals(workload.spec().mapping("strategy").text("type"))
                && !replicas.equals("0")
                && fsGroup != null
                && !Nodes.same(fsGroup, IdRules.FS_GROUP.in(template.mappingIn(workload.body())));
        if (!overlaps || !Lists.any(pod.mapping("spec").mappings("volumes"), volume -> local(api, workload, volume))) {
            return List.of();
        }
        String target = "deployment/" + workload.ref().name();
        return List.of(
                List.of("scale", target, "--replicas=0"),
                List.of("wait", "--for=delete", "pod", "-l", WorkloadPods.selector(workload), "--timeout=5m"),
                List.of("scale", target, "--replicas=" + replicas));
    }

    private static boolean local(ApiClient api, Resource workload, Mapping volume) {
        String claim = volume.mapping("persistentVolumeClaim").text("claimName", "");
        String bound = spec(api, Query.one(Kind.CLAIM, workload.ref().namespace(), claim))
                .text("volumeName", "");
        return spec(api, Query.one(Kind.PERSISTENT_VOLUME, "", bound)).has("local");
    }

    private static Mapping spec(ApiClient api, Query object) {
        return object.name().isEmpty() || !ApiPath.canName(object.name())
                ? Mapping.EMPTY
                : api.await(api.start(ApiPath.of(object), ApiClient.OBJECTS))
                        .body()
                        .mapping("spec");
    }

    /** Under Forbid, a Job that keeps failing holds up all later ones. */
    private static List<List<String>> unblocking(ApiClient api, Resource cronJob) {
        List<String> stuck = cronJob.status().mappings("active").stream()
                .map(job -> job.text("name", ""))
                .filter(job -> "Forbid".equals(cronJob.spec().text("concurrencyPolicy"))
                        && Lists.any(WorkloadPods.ofJob(api, cronJob.ref().namespace(), job), CrashLogs::fails))
                .toList();
        return stuck.isEmpty() ? List.of() : List.of(Lists.join(List.of("delete", "job"), stuck));
    }

    private static List<List<String>> replacing(ApiClient api, Resource workload) {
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
            return kind == Kind.CRON_JOB ? unblocking(api, workload) : List.of();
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
