package dev.secperm.plugin.cli;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.Progress;
import dev.secperm.plugin.input.InputFiles;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.plugin.live.CrashLogs;
import dev.secperm.plugin.live.LiveContext;
import dev.secperm.plugin.live.Targets;
import dev.secperm.report.ReplicaGroups;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Owners;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one command works with: its subjects, their context, the engine and, if it is live, the cluster. */
final class Workspace implements AutoCloseable {
    private final Host host;
    private final Snapshot snapshot = new Snapshot();
    private final Engine engine;
    private final ReplicaGroups survey = new ReplicaGroups();
    private final List<InputError> errors = new ArrayList<>();
    private final @Nullable ApiClient api;
    private final @Nullable LiveContext live;
    private final Map<String, byte[]> files = new LinkedHashMap<>();
    private final String namespace;
    private final List<Resource> given;
    private final List<Resource> subjects;

    Workspace(
            InputFlags input, @Nullable Targets targets, ConnectionFlags connection, boolean needsCluster, Host host) {
        this(input, targets, connection, needsCluster, true, host);
    }

    /** The subjects of an apply do not exist yet, so they stay out of the snapshot. */
    static Workspace ofApply(InputFlags input, ConnectionFlags connection, Host host) {
        return new Workspace(input, null, connection, false, false, host);
    }

    private Workspace(
            InputFlags input,
            @Nullable Targets targets,
            ConnectionFlags connection,
            boolean needsCluster,
            boolean subjectsExist,
            Host host) {
        this.host = host;
        this.engine = new Engine(snapshot, input.assumptions());
        Optional.ofNullable(input.version()).ifPresent(snapshot::setVersion);
        this.api = needsCluster || input.live || targets != null
                ? new ApiClient(Connections.resolve(connection, host, false))
                : null;
        this.live = api == null ? null : new LiveContext(api, snapshot);
        this.namespace = api == null ? connection.namespaceOr("default") : api.namespace();
        this.given = readGiven(input);
        this.subjects = targets == null
                ? read(input.files, input.kustomizations, input.recursive, subjectsExist)
                : fetch(targets);
        if (subjects.isEmpty() && errors.isEmpty() && (targets != null || input.any())) {
            errors.add(new InputError(
                    null,
                    targets == null
                            ? "the input holds no Kubernetes object"
                                    + (input.recursive ? "" : "; -R reads folders within folders")
                            : "nothing matches in "
                                    + (targets.allNamespaces() ? "any namespace" : "namespace " + namespace)));
        }
    }

    Engine engine() {
        return engine;
    }

    List<Resource> subjects() {
        return subjects;
    }

    String namespace() {
        return namespace;
    }

    ReplicaGroups survey() {
        return survey;
    }

    List<Resource> given() {
        return given;
    }

    /** The files that the subjects came from. */
    Map<String, byte[]> files() {
        return files;
    }

    List<InputError> errors() {
        return errors;
    }

    boolean hasCluster() {
        return api != null;
    }

    ApiClient api() {
        return Objects.requireNonNull(api);
    }

    /** The result once the engine has everything that it asks the cluster for. The work may run several times. */
    <T> T complete(Supplier<T> work) {
        return live == null ? work.get() : live.complete(work);
    }

    @Override
    public void close() {
        if (api != null) {
            api.close();
        }
    }

    private List<Resource> fetch(Targets targets) {
        List<Resource> found = new ArrayList<>();
        Consumer<Resource> keep = targets.survey() ? survey::add : found::add;
        try (Progress progress = new Progress(host)) {
            targets.fetch(
                    api(),
                    object -> {
                        progress.tick(targets.survey() ? "pods" : "objects");
                        keep.accept(object);
                    },
                    errors::add);
        }
        List<Resource> fetched = Lists.join(found, survey.representatives());
        fetched.stream().filter(object -> object.kind() != Kind.POD).forEach(snapshot::addBeneath);
        // A pod's complaints also tell what its workload's template needs.
        Map<ObjectRef, CrashEvidence> heard = CrashLogs.of(api(), fetched);
        List<Resource> failing = fetched.stream()
                .filter(object -> heard.containsKey(object.ref()))
                .toList();
        if (!failing.isEmpty()) {
            complete(() -> Owners.of(failing, snapshot));
            failing.forEach(object -> Stream.of(Owners.of(object, snapshot), object)
                    .forEach(each -> engine.hear(each.ref(), Objects.requireNonNull(heard.get(object.ref())))));
        }
        return fetched;
    }

    private List<Resource> readGiven(InputFlags input) {
        List<Resource> objects = read(input.given, List.of(), input.recursive, true);
        if (objects.isEmpty() && errors.isEmpty() && !input.given.isEmpty()) {
            host.tell("note", "--given holds no Kubernetes object");
        }
        files.clear();
        return objects;
    }

    /** Of two objects with one name, the one that is read later counts. */
    private List<Resource> read(List<String> arguments, List<String> kustomizations, boolean recursive, boolean exist) {
        Manifests manifests = InputFiles.read(arguments, kustomizations, recursive, namespace, host);
        errors.addAll(manifests.errors());
        files.putAll(manifests.files());
        manifests.otherFiles().forEach(file -> host.tell("note", "skipped what is not a Kubernetes object in " + file));
        for (Resource resource : exist ? manifests.resources() : List.<Resource>of()) {
            try {
                snapshot.add(resource);
                if (SavedSnapshot.heads(resource) && live == null) {
                    SavedSnapshot.restore(resource, snapshot);
                }
            } catch (BadInputException e) {
                errors.add(e.error());
            }
        }
        return manifests.resources();
    }
}
