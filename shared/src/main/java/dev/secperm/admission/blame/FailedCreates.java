package dev.secperm.admission.blame;

import dev.secperm.admission.Controllers;
import dev.secperm.admission.request.Refusal;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds a controller's FailedCreate event or ReplicaFailure condition to what the replay found. */
public final class FailedCreates {
    private static final String WITNESS = "the controller's FailedCreate event says";

    private FailedCreates() {}

    /** Events outlive their cause by an hour, so they count only while the workload is short of pods. */
    public static boolean bearOn(Resource workload) {
        return workload.stored() && workload.kind() != null && shortOfPods(workload);
    }

    /** Call this only if {@link #bearOn} is true of the workload. The function replays its pod in another world. */
    public static Remarks addTo(
            Remarks remarks, Resource workload, Snapshot snapshot, Function<Snapshot, Remarks> replay) {
        Stream<String> events = snapshot.list(Kind.EVENT, workload.ref().namespace()).stream()
                .filter(event -> event.body().text("reason", "").equals("FailedCreate")
                        && concerns(event.body().mapping("involvedObject"), workload))
                .sorted(Comparator.comparing((Resource event) -> event.body().text("lastTimestamp", ""))
                        .reversed())
                .limit(1)
                .filter(event -> !overtaken(event, workload, snapshot))
                .map(event -> event.body().text("message", ""));
        return Stream.concat(events, failures(workload).map(condition -> condition.text("message", "")))
                .findFirst()
                .map(message -> add(
                        remarks,
                        message,
                        NamedRefuser.in(message, workload.ref().namespace(), remarks, snapshot, replay),
                        snapshot))
                .orElse(remarks);
    }

    /** A StatefulSet stays short of pods while its first one is not ready, long after the refusal has ended. */
    private static boolean overtaken(Resource event, Resource workload, Snapshot snapshot) {
        String refused = event.body().text("lastTimestamp", "");
        return !refused.isEmpty()
                && failures(workload).findAny().isEmpty()
                && Lists.any(
                        snapshot.list(Kind.POD, workload.ref().namespace()),
                        pod -> pod.metadata().text("creationTimestamp", "").compareTo(refused) > 0
                                && Lists.any(
                                        pod.metadata().mappings("ownerReferences"),
                                        owner -> concerns(owner, workload)));
    }

    private static Remarks add(Remarks remarks, String message, @Nullable NamedRefuser refuser, Snapshot snapshot) {
        if (refuser == null) {
            if (!ServerAnswer.byPolicy(message)) {
                return remarks.plus(Cause.of(WITNESS + ": " + message, Evidence.OBSERVED));
            }
            Remarks confirmed = ServerAnswer.confirm(remarks, message, WITNESS);
            return remarks.refusals().isEmpty() ? confirmed.plus(ServerAnswer.MAY_BE_OLD) : confirmed;
        }
        // The server has not seen a version that is only in a file, so it cannot confirm that one's refusal.
        Refusal again = snapshot.isPending(refuser.policy()) ? null : refuser.refusalIn(remarks);
        if (again != null) {
            return ServerAnswer.confirm(remarks, again, message, WITNESS);
        }
        String since = refuser.gone() ? " is no longer in force" : " is judged by its present rules";
        return remarks.plus(Cause.of(
                refuser.policy().display() + since + "; an earlier FailedCreate event says: " + message,
                Evidence.OBSERVED));
    }

    private static boolean shortOfPods(Resource workload) {
        Mapping status = workload.status();
        return switch (Objects.requireNonNull(workload.kind())) {
            case STATEFUL_SET -> count(status, "replicas") < count(workload.spec(), "replicas");
            case DAEMON_SET -> count(status, "currentNumberScheduled") < count(status, "desiredNumberScheduled");
            case JOB -> count(status, "active") + count(status, "succeeded") + count(status, "failed") == 0;
            case CRON_JOB -> !status.list("active").isEmpty();
            default -> failures(workload).findAny().isPresent();
        };
    }

    private static Stream<Mapping> failures(Resource workload) {
        return workload.status().mappings("conditions").stream()
                .filter(condition -> condition.text("type", "").equals("ReplicaFailure")
                        && condition.text("status", "").equals("True"));
    }

    private static boolean concerns(Mapping involved, Resource workload) {
        Request child = Controllers.childOf(workload);
        String name = involved.text("name", "");
        return involved.text("uid", "").equals(workload.metadata().text("uid"))
                || (child != null
                        && child.kind().equals(involved.text("kind"))
                        && name.matches(Pattern.quote(workload.ref().name()) + "-[a-z0-9]+"));
    }

    private static long count(Mapping holder, String field) {
        return holder.get(field) instanceof Node.Int number ? number.value() : 0;
    }
}
