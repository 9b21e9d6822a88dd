package dev.secperm.workload;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a stored pod's status and events say of why it has not started. */
public final class PodStatus {
    private static final Set<String> STILL_STARTING = Set.of("ContainerCreating", "PodInitializing");
    private static final Set<String> BLOCKING_EVENTS =
            Set.of("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox");

    private PodStatus() {}

    /** Whether the container has ever run, so that its mounts are known to work. */
    public static boolean started(Workload pod, Container container) {
        Mapping status = pod.statusOf(container);
        return status.mapping("state").has("running")
                || hasEnded(status.mapping("state"))
                || hasEnded(status.mapping("lastState"));
    }

    private static boolean hasEnded(Mapping state) {
        Mapping end = state.mapping("terminated");
        return end.has("reason") && !end.text("reason", "").equals("StartError");
    }

    /** The warnings about a pod that no container has been made for yet. Only then are events worth a request. */
    public static List<Mapping> holdUps(Workload pod, Snapshot snapshot) {
        if (!pod.stored()
                || !Lists.any(
                        pod.containers(), container -> STILL_STARTING.contains(waitingReason(pod.statusOf(container))))
                || Lists.any(pod.containers(), container -> started(pod, container))) {
            return List.of();
        }
        return snapshot.list(Kind.EVENT, pod.namespace()).stream()
                .map(Resource::body)
                .filter(event -> BLOCKING_EVENTS.contains(event.text("reason", ""))
                        && event.mapping("involvedObject")
                                .text("uid", "")
                                .equals(pod.resource().metadata().text("uid")))
                .toList();
    }

    /** Why the pod is stuck, in Kubernetes' own word; null if it is not. The messages are left out, since they may quote a credential. */
    public static @Nullable String stuck(Workload pod, Snapshot snapshot) {
        if (!pod.stored()) {
            return null;
        }
        Mapping status = pod.resource().status();
        return Stream.of(
                        pod.containers().stream()
                                .map(container -> waitingReason(pod.statusOf(container)))
                                .filter(reason -> !STILL_STARTING.contains(reason)),
                        holdUps(pod, snapshot).stream().map(event -> event.text("reason", "")),
                        status.mappings("conditions").stream()
                                .filter(condition -> condition.text("type", "").equals("PodScheduled")
                                        && condition.text("status", "").equals("False"))
                                .map(condition -> condition.text("reason", "")),
                        pod.containers().stream()
                                .map(pod::statusOf)
                                .map(own -> own.mapping("state").mapping("terminated"))
                                .filter(end -> end.get("exitCode") instanceof Node.Int code && code.value() != 0)
                                .map(end -> end.text("reason", "Error")),
                        Stream.of(status.text("phase", "").equals("Failed") ? status.text("reason", "Failed") : ""))
                .flatMap(reasons -> reasons)
                .filter(reason -> !reason.isEmpty())
                .findFirst()
                .orElse(null);
    }

    /** Whether a container of this pod waits, so that it may be stuck. */
    public static boolean waits(Resource pod) {
        return Stream.of("initContainerStatuses", "containerStatuses")
                        .flatMap(list -> pod.status().mappings(list).stream())
                        .anyMatch(status -> !waitingReason(status).isEmpty())
                || pod.status().text("phase", "").equals("Pending");
    }

    public static String waitingReason(Mapping containerStatus) {
        return containerStatus.mapping("state").mapping("waiting").text("reason", "");
    }
}
