package dev.secperm.plugin.live;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.FileError;
import dev.secperm.crash.FileErrors;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.PodStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the end of each failing container's log, and keeps only the complaints in it. */
public final class CrashLogs {
    private static final int MOST_PODS = 200;
    private static final int MOST_WORKLOADS = 5;

    /** A pod whose logs are on their way, by container. */
    private record Hearing(Resource pod, Map<String, CompletableFuture<List<FileError>>> logs) {
        CrashEvidence await() {
            return new CrashEvidence(
                    pod,
                    logs.entrySet().stream()
                            .collect(Collectors.toMap(
                                    Map.Entry::getKey, log -> log.getValue().join())));
        }
    }

    private CrashLogs() {}

    /** By subject. A named workload that is short of ready pods is heard through the newest that fails. */
    public static Map<ObjectRef, CrashEvidence> of(ApiClient api, List<Resource> subjects) {
        Map<ObjectRef, Hearing> pending = new HashMap<>();
        for (Resource subject : subjects) {
            List<Resource> pods = subject.kind() == Kind.POD
                    ? List.of(subject)
                    : subjects.size() <= MOST_WORKLOADS && unready(subject)
                            ? WorkloadPods.readable(api, subject)
                            : List.of();
            Resource pod = pods.stream()
                    .filter(each -> fails(each) || (each != subject && PodStatus.waits(each)))
                    .max(Comparator.comparing(CrashLogs::fails)
                            .thenComparing(each -> each.metadata().text("creationTimestamp", "")))
                    .orElse(null);
            if (pod != null && pending.size() < MOST_PODS) {
                pending.put(
                        subject.ref(),
                        new Hearing(
                                pod,
                                failing(pod)
                                        .collect(Collectors.toMap(
                                                status -> status.text("name", ""),
                                                status -> read(api, pod, status),
                                                (a, b) -> a))));
            }
        }
        return pending.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().await()));
    }

    public static boolean fails(Resource pod) {
        return failing(pod).findAny().isPresent();
    }

    private static boolean unready(Resource workload) {
        Mapping status = workload.status();
        return workload.kind() == Kind.CRON_JOB
                || workload.kind() == null
                || (workload.kind() == Kind.JOB && status.has("active"))
                || status.has("numberUnavailable")
                || status.has("failed")
                || (status.get("replicas") instanceof Node.Int wanted
                        && wanted.value() > 0
                        && !Nodes.same(wanted, status.get("readyReplicas")));
    }

    private static Stream<Mapping> failing(Resource pod) {
        return Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(list -> pod.status().mappings(list).stream())
                .filter(FileErrors::failing);
    }

    /** A container that has ended and not yet been restarted still has its log as the current one. */
    private static CompletableFuture<List<FileError>> read(ApiClient api, Resource pod, Mapping status) {
        ApiPath log = ApiPath.of(
                        Query.one(Kind.POD, pod.ref().namespace(), pod.ref().name()))
                .child("log")
                .with("container", status.text("name", ""))
                .with("previous", String.valueOf(status.mapping("state").has("running")))
                .with("tailLines", "200")
                .with("limitBytes", "1048576");
        return api.text(log).thenApply(text -> FileErrors.in(text, "its log"));
    }
}
