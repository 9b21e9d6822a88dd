package dev.secperm.plugin.delivery;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.fix.Undo;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.SafeText;
import dev.secperm.plugin.live.Discovery;
import dev.secperm.plugin.live.DryRuns;
import dev.secperm.plugin.live.Targets;
import dev.secperm.snapshot.Query;
import dev.secperm.source.Replacement;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Patches a live object, and says how to undo that and what is still to be done. */
public record ClusterPatch(ApiClient api, Discovery discovery, Host host) {
    private static final String JSON_PATCH = "application/json-patch+json";
    private static final int CONFLICT = 409;
    private static final int TRIES = 3;

    /** False if it was left as it is: its pods would be refused, or it is immutable and its replacement was printed. */
    public boolean apply(Resource object, Mapping after) {
        Kind kind = object.kind();
        String target = Targets.wordFor(object);
        if (kind == Kind.POD || kind == Kind.JOB || !Nodes.same(object.body().get("roleRef"), after.get("roleRef"))) {
            host.out().print("---\n" + YamlWriter.block(Replacement.of(object.withBody(after))));
            host.out().flush();
            host.tell(
                    "note",
                    object.ref().display()
                            + " cannot be changed in place. Nothing was deleted; save the replacement above, and run `kubectl replace --force -f FILE`");
            return false;
        }
        String refusal = Workload.in(object).stream()
                .map(present -> new DryRuns(api, discovery).newRefusal(present, present.withBody(after)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (refusal != null) {
            host.tell(
                    "note",
                    object.ref().display() + " was not patched, since the server would refuse its new pods: "
                            + refusal);
            return false;
        }
        Node undo = Undo.patch(object.body(), after, patch(object, Difference.between(object.body(), after)));
        host.out().print(SafeText.of(target) + " patched\n");
        host.out().flush();
        host.tell(
                "undo",
                undo == null
                        ? "reverse the fix above in `" + kubectl(object, "edit", target)
                                + "`; a patch would quote text that may hold a credential"
                        : kubectl(object, "patch", target, "--type=json", "-p", JsonWriter.text(undo)));
        tellNextSteps(object, after);
        if (kind == Kind.STATEFUL_SET) {
            host.tell(
                    "note",
                    "after an undo, too, delete any pod that crash-loops: a StatefulSet does not replace a pod that is not Ready");
        }
        return true;
    }

    /** What it takes for the workload's pods to be as {@code after} has them. */
    public void tellNextSteps(Resource workload, Mapping after) {
        Rollout.steps(api, workload, after)
                .forEach(step -> host.tell("next", kubectl(workload, step.toArray(String[]::new))));
    }

    public void create(Resource object) {
        ApiPath path = ApiPath.of(
                Query.all(Objects.requireNonNull(object.kind()), object.ref().namespace()));
        Reply reply = api.write("POST", path, ApiClient.OBJECTS, object.body());
        if (!reply.ok()) {
            throw Failure.cluster("the server refused to create " + object.ref().display() + ": " + reply.message());
        }
        String target = object.ref().kind().toLowerCase(Locale.ROOT) + "/"
                + object.ref().name();
        host.out().print(SafeText.of(target) + " created\n");
        host.out().flush();
        host.tell("undo", kubectl(object, "delete", target));
    }

    /**
     * Returns the object as it was stored. A controller's status updates change the version too, so a conflict is tried again while the
     * spec is as it was.
     */
    private Mapping patch(Resource object, List<Difference> changes) {
        ApiPath path = Objects.requireNonNull(discovery.collection(object))
                .child(object.ref().name());
        Mapping current = object.body();
        for (int attempt = 1; ; attempt++) {
            Node version = current.mapping("metadata").get("resourceVersion");
            Node patch = Difference.patch(
                    Lists.plus(changes, new Difference(Pointer.of("metadata", "resourceVersion"), version, version)));
            Reply trial = api.dryRun("PATCH", path, JSON_PATCH, patch);
            if (trial.ok() && object.kind() == null) {
                requireKept(object, changes, trial.body());
            }
            Reply reply = trial.ok() ? api.write("PATCH", path, JSON_PATCH, patch) : trial;
            if (reply.ok()) {
                return reply.body();
            }
            if (trial.ok() || reply.code() == CONFLICT) {
                current = api.await(api.start(path, ApiClient.OBJECTS)).body();
            }
            // A request whose reply is lost is sent again, and is then refused because of its own first success.
            if (trial.ok()
                    && hasTheChanges(current, trial.body(), changes)
                    && !hasTheChanges(object.body(), trial.body(), changes)) {
                return current;
            } else if (reply.code() != CONFLICT) {
                throw Failure.cluster(
                        "the server refused the patch of " + object.ref().display() + ": " + reply.message());
            } else if (attempt == TRIES
                    || !current.has("spec")
                    || !Nodes.same(current.get("spec"), object.body().get("spec"))) {
                throw Failure.cluster(
                        object.ref().display() + " changed meanwhile, and was not patched; run the command again");
            }
        }
    }

    private static boolean hasTheChanges(Mapping stored, Mapping patched, List<Difference> changes) {
        return !Lists.any(
                changes,
                change -> !Nodes.same(
                        change.path().parent().in(stored),
                        change.path().parent().in(patched)));
    }

    private String kubectl(Resource object, String... words) {
        String namespace = object.ref().namespace();
        return ShellWords.line(Stream.of(
                        List.of("kubectl"),
                        api.identityFlags(),
                        namespace.isEmpty() ? List.<String>of() : List.of("-n", namespace),
                        List.of(words))
                .flatMap(List::stream)
                .toList());
    }

    /** A custom resource's schema drops, without a word, the fields that it does not list. */
    private static void requireKept(Resource object, List<Difference> changes, Mapping stored) {
        Difference.between(stored, Difference.apply(changes, object.body())).stream()
                .flatMap(Difference::leaves)
                .filter(leaf -> leaf.previous() == null
                        && leaf.value() != null
                        && !leaf.path().startsWith(Pointer.of("metadata"))
                        && !leaf.path().startsWith(Pointer.of("status")))
                .findFirst()
                .ifPresent(lost -> {
                    throw Failure.cluster(object.ref().display() + " was not patched: its API drops the field "
                            + lost.path().display(stored));
                });
    }
}
