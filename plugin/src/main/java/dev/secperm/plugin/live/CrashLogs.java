package dev.secperm.plugin.live;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.FileErrors;
import dev.secperm.crash.Messages;
import dev.secperm.evidence.Lists;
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
import dev.secperm.workload.Pods;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the end of containers' logs, and keeps only the errors that it recognises. */
public final class CrashLogs {
    private static final int MOST_PODS = 200;
    private static final int MOST_WORKLOADS = 5;

    /** A pod whose logs are on their way, by container. */
    private record PendingLogs(Resource pod, Map<String, CompletableFuture<Messages>> logs) {
        CrashEvidence await() {
            CrashEvidence evidence = new CrashEvidence(troubled(pod) ? pod : null, Map.of(), false);
            for (Map.Entry<String, CompletableFuture<Messages>> log : logs.entrySet()) {
                evidence = evidence.plus(log.getKey(), log.getValue().join(), false);
            }
            return evidence;
        }
    }

    private CrashLogs() {}

    /**
     * Sends the requests, and returns what waits for the evidence, by subject. For a workload, the log of its newest failing pod is read.
     * The log of an object that the user named is read even if it is healthy.
     */
    public static Supplier<Map<ObjectRef, CrashEvidence>> start(ApiClient api, List<Resource> subjects, boolean named) {
        Map<ObjectRef, PendingLogs> pending = new HashMap<>();
        for (Resource subject : Lists.filter(subjects, each -> each.kind() == null || Pods.areRunBy(each))) {
            List<Resource> pods = subject.kind() == Kind.POD
                    ? List.of(subject)
                    : subjects.size() <= MOST_WORKLOADS && (named || unready(subject))
                            ? WorkloadPods.readable(api, subject)
                            : List.of();
            Resource pod = pods.stream()
                    .filter(each -> named || fails(each) || (each != subject && PodStatus.waits(each)))
                    .max(Comparator.comparing(CrashLogs::fails)
                            .thenComparing(CrashLogs::troubled)
                            .thenComparing(each -> each.metadata().text("creationTimestamp", "")))
                    .orElse(null);
            if (pod != null && pending.size() < MOST_PODS) {
                pending.put(
                        subject.ref(),
                        new PendingLogs(
                                pod,
                                statuses(pod)
                                        .filter(status -> FileErrors.failing(status)
                                                || (named
                                                        && status.mapping("state")
                                                                .has("running")))
                                        .collect(Collectors.toMap(
                                                status -> status.text("name", ""),
                                                status -> read(api, pod, status),
                                                (a, b) -> a))));
            }
        }
        return () -> pending.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().await()));
    }

    public static boolean fails(Resource pod) {
        return statuses(pod).anyMatch(FileErrors::failing);
    }

    private static boolean troubled(Resource pod) {
        return fails(pod) || PodStatus.waits(pod);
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

    private static Stream<Mapping> statuses(Resource pod) {
        return Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(list -> pod.status().mappings(list).stream());
    }

    /** A container that has ended and not yet been restarted still has its log as the current one. */
    private static CompletableFuture<Messages> read(ApiClient api, Resource pod, Mapping status) {
        boolean failing = FileErrors.failing(status);
        ApiPath log = ApiPath.of(
                        Query.one(Kind.POD, pod.ref().namespace(), pod.ref().name()))
                .child("log")
                .with("container", status.text("name", ""))
                .with(
                        "previous",
                        String.valueOf(failing && status.mapping("state").has("running")))
                .with("tailLines", "200")
                .with("limitBytes", "1048576");
        ObjectRef account =
                new ObjectRef(Kind.SERVICE_ACCOUNT.title(), pod.ref().namespace(), Pods.account(pod.body()));
        return api.text(log).thenApply(text -> Messages.inLog(text, "its log").ofOwnPod(account, failing));
    }
}
