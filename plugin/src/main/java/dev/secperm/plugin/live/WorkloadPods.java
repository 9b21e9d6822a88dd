package dev.secperm.plugin.live;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Selector;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a pod to observe in place of a workload's template. */
public final class WorkloadPods {
    private WorkloadPods() {}

    /** The workload itself if it has no pod. */
    public static Resource toObserve(ApiClient api, Resource workload, Host host) {
        Resource pod = representative(api, workload);
        if (pod == null) {
            host.tell(
                    "note",
                    workload.ref().display() + " has no pod to observe; this is the prediction for its template");
        } else if (pod != workload) {
            host.tell(
                    "note",
                    "observing " + pod.ref().display() + " for "
                            + workload.ref().display());
        }
        return pod == null ? workload : pod;
    }

    /** A pod stands for itself. Of a workload's pods the newest running one is taken; null if it has none. */
    private static @Nullable Resource representative(ApiClient api, Resource workload) {
        if (workload.kind() == Kind.POD) {
            return workload;
        }
        return of(api, workload).stream()
                .max(Comparator.comparing(
                                (Resource pod) -> "Running".equals(pod.status().text("phase")))
                        .thenComparing(pod -> pod.metadata().text("creationTimestamp", "")))
                .orElse(null);
    }

    /** None where the caller may not list them. A CronJob's are those of its newest Job. */
    static List<Resource> readable(ApiClient api, Resource workload) {
        String namespace = workload.ref().namespace();
        if (workload.kind() != Kind.CRON_JOB) {
            return list(api, namespace, selector(workload), refusal -> {});
        }
        List<Resource> jobs = new ArrayList<>();
        api.list(
                ApiPath.of(Query.all(Kind.JOB, namespace)),
                ApiClient.OBJECTS,
                body -> jobs.add(Resource.of(body, Kind.JOB.apiVersion(), Kind.JOB.title(), namespace)));
        return jobs.stream()
                .filter(job -> workload.ref().equals(job.controller()))
                .max(Comparator.comparing(job -> job.metadata().text("creationTimestamp", "")))
                .map(job -> readable(api, job))
                .orElse(List.of());
    }

    /** None where the caller may not list them. */
    public static List<Resource> ofJob(ApiClient api, String namespace, String job) {
        return list(api, namespace, "job-name=" + job, refusal -> {});
    }

    public static List<Resource> of(ApiClient api, Resource workload) {
        return list(api, workload.ref().namespace(), selector(workload), refusal -> {
            throw Failure.cluster(refusal.message());
        });
    }

    private static List<Resource> list(ApiClient api, String namespace, String selector, Consumer<Reply> refused) {
        if (selector.isEmpty()) {
            return List.of();
        }
        List<Resource> pods = new ArrayList<>();
        Reply reply = api.list(
                ApiPath.of(Query.all(Kind.POD, namespace)).with("labelSelector", selector),
                ApiClient.OBJECTS,
                body -> pods.add(Resource.of(body, "v1", Kind.POD.title(), namespace)));
        if (!reply.ok()) {
            refused.accept(reply);
        }
        return pods;
    }

    public static String selector(Resource workload) {
        if (workload.kind() == null) {
            return Workload.in(workload).stream()
                    .limit(1)
                    .map(template -> Selector.of(Nodes.mapping(
                                    "matchLabels",
                                    workload.ref().kind().equals("Service")
                                            ? Nodes.mapping(
                                                    "serving.knative.dev/service",
                                                    workload.ref().name())
                                            : template.pod().mapping("metadata").mapping("labels")))
                            .toString())
                    .collect(Collectors.joining());
        }
        Mapping selector = workload.spec().mapping("selector");
        boolean plain = workload.kind() == Kind.REPLICATION_CONTROLLER || workload.kind() == Kind.DEPLOYMENT_CONFIG;
        return Selector.of(plain ? Nodes.mapping("matchLabels", selector) : selector)
                .toString();
    }
}
