package dev.secperm.plugin.cli;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.PastedText;
import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.image.ImageReader;
import dev.secperm.image.saved.SavedImages;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.FluxTargets;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.delivery.Sources;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.Progress;
import dev.secperm.plugin.images.ImageLibrary;
import dev.secperm.plugin.images.ImageSettings;
import dev.secperm.plugin.input.InputFiles;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.plugin.live.ClusterFetcher;
import dev.secperm.plugin.live.CrashLogs;
import dev.secperm.plugin.live.Discovery;
import dev.secperm.plugin.live.LiveCluster;
import dev.secperm.plugin.live.PodSurroundings;
import dev.secperm.plugin.live.Targets;
import dev.secperm.report.ReplicaGroups;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.usecase.Input;
import dev.secperm.usecase.PlaceText;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what one command works with: its files or targets, their context and, if it is live, the cluster. */
final class Workspace implements AutoCloseable {
    private final Host host;
    private final ReplicaGroups replicas = new ReplicaGroups();
    private final List<InputError> errors = new ArrayList<>();
    private final Map<String, byte[]> files = new LinkedHashMap<>();
    private final @Nullable LiveCluster cluster;
    private final @Nullable ImageLibrary library;
    private final Input input;
    private final Runner runner;
    private final boolean namespaceStated;

    Workspace(
            InputFlags flags, @Nullable Targets targets, ConnectionFlags connection, boolean needsCluster, Host host) {
        this(flags, targets, connection, needsCluster, true, host);
    }

    /** The subjects of an apply do not exist yet, so they stay out of the snapshot. */
    static Workspace ofApply(InputFlags flags, ConnectionFlags connection, Host host) {
        flags.actor = flags.actor == null ? flags.pasted.user() : flags.actor;
        return new Workspace(flags, null, connection, false, false, host);
    }

    private Workspace(
            InputFlags flags,
            @Nullable Targets targets,
            ConnectionFlags connection,
            boolean needsCluster,
            boolean subjectsExist,
            Host host) {
        this.host = host;
        Assumptions assumptions = flags.assumptions();
        ImageSettings images = flags.images.settings(host);
        KubernetesVersion stated = flags.version();
        ApiClient api = needsCluster || flags.live || targets != null
                ? new ApiClient(Connections.resolve(connection, host, false), host)
                : null;
        this.cluster = api == null ? null : new LiveCluster(api, new Discovery(api));
        CompletableFuture<Reply> served =
                api == null || stated != null ? null : api.start(ApiPath.VERSION, ApiClient.OBJECTS);
        String namespace = namespace(api, connection, targets == null && subjectsExist ? flags.pasted.account() : null);
        this.namespaceStated = !connection.namespaceOr("").isEmpty();
        Supplier<Manifests> reader = () -> new Manifests(namespace, namespaceStated);
        List<Resource> given = readGiven(flags, reader.get());
        List<Resource> subjects = targets == null
                ? FluxTargets.place(read(flags.files, flags.kustomizations, flags.recursive, reader.get()), given)
                : fetch(targets);
        noteEmptiness(subjects, flags, targets, namespace);
        List<Resource> existing = subjectsExist ? subjects : List.of();
        Snapshot.Builder known = indexAll(withShown(given, subjects, flags.pasted), existing, targets != null);
        Optional.ofNullable(
                        served == null
                                ? stated
                                : KubernetesVersion.parse(
                                        api().await(served).body().text("gitVersion", "")))
                .ifPresent(known::version);
        Snapshot snapshot = (cluster == null ? known : known.backedByCluster()).build();
        this.library = images.any()
                ? new ImageLibrary(
                        images, new PodSurroundings(Lists.join(subjects, given), workloads(subjects), api), host)
                : null;

        this.runner = new Runner(
                new Engine(
                        snapshot, assumptions.reading(reader(library, Lists.join(given, subjects))), Observations.NONE),
                cluster == null
                        ? Fetcher.NONE
                        : new ClusterFetcher(cluster.api(), cluster.discovery(), snapshot.version()));
        this.input = new Input(subjects, given, List.copyOf(errors), namespace);
        hear(new PlaceText(flags.pasted, flags.container), existing, targets);
    }

    /** Reads the logs of the targets, and adds what the user has pasted. */
    private void hear(PlaceText text, List<Resource> subjects, @Nullable Targets targets) {
        Map<ObjectRef, CrashEvidence> logs =
                targets == null ? Map.of() : CrashLogs.of(api(), subjects, targets.named());
        runner.observe(runner.run(engine -> text.among(subjects, logs, engine)));
    }

    private List<Resource> withShown(List<Resource> given, List<Resource> subjects, PastedText text) {
        return cluster != null || text.messages().isEmpty()
                ? given
                : Lists.join(text.namespacesShown(Lists.join(subjects, given)), given);
    }

    /** Manifests that name no namespace are taken to be in that of the account which an error names. */
    private static String namespace(@Nullable ApiClient api, ConnectionFlags connection, @Nullable ObjectRef account) {
        return connection.namespaceOr(
                account != null ? account.namespace() : api == null ? "default" : api.namespace());
    }

    /** For a command that will judge the files of every subject. */
    Workspace withImagesRead() {
        if (library != null) {
            library.readAhead(runner.asFetched().assumptions().images(), workloads(input.subjects()));
        }
        return this;
    }

    /** Before a result is printed: clears the progress of images, and names those that could not be read. */
    void settle() {
        Optional.ofNullable(library).ifPresent(ImageLibrary::tell);
    }

    /** What a snapshot has saved counts only for an image that cannot be read now. */
    private static ImageReader reader(@Nullable ImageLibrary library, List<Resource> objects) {
        SavedImages saved = SavedImages.in(objects);
        ImageReader live = library == null ? ImageReader.NONE : library;
        return saved.byName().isEmpty() ? live : live.or(saved);
    }

    /** One that is malformed is reported when it is judged. */
    private static List<Workload> workloads(List<Resource> subjects) {
        return subjects.stream()
                .flatMap(subject -> {
                    try {
                        return Workload.in(subject).stream();
                    } catch (BadInputException e) {
                        return Stream.empty();
                    }
                })
                .toList();
    }

    Runner runner() {
        return runner;
    }

    Input input() {
        return input;
    }

    ReplicaGroups replicas() {
        return replicas;
    }

    /** The files that the subjects came from. */
    Sources sources() {
        return new Sources(files);
    }

    @Nullable
    LiveCluster cluster() {
        return cluster;
    }

    LiveCluster live() {
        return Objects.requireNonNull(cluster);
    }

    ApiClient api() {
        return live().api();
    }

    @Override
    public void close() {
        Optional.ofNullable(library).ifPresent(ImageLibrary::close);
        if (cluster != null) {
            cluster.api().close();
        }
    }

    private static String nothingFound(@Nullable Targets targets, boolean recursive, String namespace) {
        return targets == null
                ? "the input holds no Kubernetes object" + (recursive ? "" : "; -R reads folders within folders")
                : "nothing matches in " + (targets.allNamespaces() ? "any namespace" : "namespace " + namespace);
    }

    private List<Resource> fetch(Targets targets) {
        List<Resource> found = new ArrayList<>();
        Consumer<Resource> keep = targets.survey() ? replicas::add : found::add;
        try (Progress progress = new Progress(host)) {
            targets.fetch(
                    api(),
                    live().discovery(),
                    object -> {
                        progress.tick(targets.survey() ? "pods" : "objects");
                        keep.accept(object);
                    },
                    errors::add);
        }
        return Lists.join(found, replicas.representatives());
    }

    private List<Resource> read(
            List<String> arguments, List<String> kustomizations, boolean recursive, Manifests manifests) {
        InputFiles.read(arguments, kustomizations, recursive, manifests, host);
        errors.addAll(manifests.errors());
        files.putAll(manifests.files());
        Set<String> others = manifests.otherFiles();
        if (!others.isEmpty()) {
            host.tell(
                    "note",
                    "skipped " + (others.size() == 1 ? "1 file that holds" : others.size() + " files that hold")
                            + " no Kubernetes object" + (others.size() == 1 ? ": " : ", such as ")
                            + others.iterator().next());
        }
        return manifests.resources();
    }

    /** The objects outrank those beneath them, as they would after an apply. */
    private Snapshot.Builder index(Snapshot beneath, List<Resource> objects) {
        Snapshot.Builder builder = beneath.builder();
        for (Resource resource : objects) {
            try {
                builder.add(resource);
                if (SavedSnapshot.heads(resource) && cluster == null) {
                    SavedSnapshot.restore(resource, builder);
                }
            } catch (BadInputException e) {
                errors.add(e.error());
            }
        }
        return builder;
    }

    private List<Resource> readGiven(InputFlags flags, Manifests manifests) {
        List<Resource> given = read(flags.given, List.of(), flags.recursive, manifests);
        if (given.isEmpty() && errors.isEmpty() && !flags.given.isEmpty()) {
            host.tell("note", "--given holds no Kubernetes object");
        }
        files.clear();
        return given;
    }

    private void noteEmptiness(List<Resource> subjects, InputFlags flags, @Nullable Targets targets, String namespace) {
        if (subjects.isEmpty() && errors.isEmpty() && (targets != null || flags.any())) {
            errors.add(new InputError(null, nothingFound(targets, flags.recursive, namespace)));
        }
    }

    private Snapshot.Builder indexAll(List<Resource> given, List<Resource> subjects, boolean fetched) {
        Snapshot.Builder known = index(index(Snapshot.EMPTY, given).build(), fetched ? List.of() : subjects);
        Lists.filter(subjects, object -> fetched && object.kind() != Kind.POD).forEach(known::addBeneath);
        return known;
    }

    boolean namespaceStated() {
        return namespaceStated;
    }
}
