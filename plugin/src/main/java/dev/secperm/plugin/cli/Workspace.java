package dev.secperm.plugin.cli;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.Messages;
import dev.secperm.crash.PastedText;
import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.Progress;
import dev.secperm.plugin.images.ImageSettings;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.plugin.live.ClusterFetcher;
import dev.secperm.plugin.live.CrashLogs;
import dev.secperm.plugin.live.Discovery;
import dev.secperm.plugin.live.DryRuns;
import dev.secperm.plugin.live.LiveCluster;
import dev.secperm.plugin.live.Targets;
import dev.secperm.rbac.ApiResources;
import dev.secperm.rbac.Permission;
import dev.secperm.report.ReplicaGroups;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.source.ClusterObjects;
import dev.secperm.source.Draft;
import dev.secperm.source.ManifestFiles;
import dev.secperm.source.Rendering;
import dev.secperm.source.Source;
import dev.secperm.source.World;
import dev.secperm.source.gitops.Followed;
import dev.secperm.usecase.Explain;
import dev.secperm.usecase.ExplainInTurn;
import dev.secperm.usecase.Input;
import dev.secperm.usecase.PlaceText;
import dev.secperm.usecase.Worlds;
import dev.secperm.workload.Pods;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what one command works with: its files or targets, their context and, if it is live, the cluster. */
final class Workspace implements AutoCloseable {
    private final Host host;
    private final ReplicaGroups replicas = new ReplicaGroups();
    private final List<InputError> errors = new ArrayList<>();
    private final Map<Source, Worlds.Reading> readings = new IdentityHashMap<>();
    private final Map<World, Followed.Branch> branches = new IdentityHashMap<>();
    private final @Nullable LiveCluster cluster;
    private final Renderers renderers;
    private final @Nullable FileInput files;
    private final ImageReading images;
    private final List<Resource> given;
    private final Snapshot context;
    private final Assumptions assumptions;
    private final Snapshots snapshots;
    private final Worlds worlds;
    private final String namespace;
    private final boolean namespaceStated;
    private final boolean subjectsExist;
    private Observations observed = Observations.NONE;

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
        this.subjectsExist = subjectsExist;
        flags.charts.validate(host);
        Assumptions assumed = flags.assumptions();
        ImageSettings settings = flags.images.settings(host);
        KubernetesVersion stated = flags.version();
        ApiClient api = needsCluster || flags.live || flags.dryRuns || targets != null
                ? new ApiClient(Connections.resolve(connection, host, false), host)
                : null;
        this.cluster = api == null ? null : new LiveCluster(api, new Discovery(api).started());
        this.snapshots = new Snapshots(stated, api);
        this.namespace = namespace(api, connection, targets == null && subjectsExist ? flags.pasted.account() : null);
        this.namespaceStated = !connection.namespaceOr("").isEmpty();
        this.given = FileInput.readGiven(flags, new Manifests(namespace, namespaceStated), errors, host);
        this.renderers = new Renderers(
                flags,
                connection,
                () -> new Engine(snapshots.ofGiven(given), assumed, Observations.NONE),
                cluster == null ? null : cluster.discovery(),
                host);
        try {
            this.files =
                    targets == null ? new FileInput(flags, given, renderers, namespace, namespaceStated, host) : null;
            this.worlds = new Worlds(everyWorld(targets), this::reading);
            List<Resource> subjects = subjects();
            reportEmptyInput(subjects, flags, targets);
            Snapshot.Builder known =
                    snapshots.index(Snapshot.EMPTY, givenWithPastedNamespaces(subjects, flags.pasted), errors);
            definitionsOf(flags.asked).forEach(known::addBeneath);
            this.context = known.build();
            this.images = new ImageReading(settings, subjects, given, api, host);
            this.assumptions = assumed.reading(images.reader())
                    .asking(renderers.kyverno, flags.dryRuns ? new DryRuns(api(), live().discovery()).once() : null);
            readErrors(flags, subjectsExist ? subjects : List.of(), targets);
        } catch (RuntimeException e) {
            renderers.close();
            throw e;
        }
    }

    private List<World> everyWorld(@Nullable Targets targets) {
        if (files == null) {
            Source stored = new ClusterObjects(Rendering.NOTHING.withObjects(fetch(Objects.requireNonNull(targets))));
            return List.of(new World(draft(), Set.of(), draft -> stored));
        }
        files.followed().branches().forEach(branch -> branches.put(branch.world(), branch));
        return Lists.join(List.of(files.own()), Lists.map(files.followed().branches(), Followed.Branch::world));
    }

    /** The objects to judge, from every world. */
    List<Resource> subjects() {
        return worlds.all().stream()
                .flatMap(world -> world.source().render().objects().stream())
                .toList();
    }

    /**
     * The context of a world that Flux or Argo CD deploys includes the input's plain files, and what is deployed
     * before that world.
     */
    private Worlds.Reading reading(World world, Source source) {
        if (!readings.containsKey(source)) {
            Followed.Branch branch = branches.get(world);
            Rendering rendering = source.render();
            List<InputError> all = new ArrayList<>(Lists.join(branch == null ? errors : List.of(), rendering.errors()));
            List<Resource> before = branch == null
                    ? List.of()
                    : Lists.filter(
                            Lists.join(worlds.all().get(0).source().render().objects(), branch.context()),
                            object -> !Pods.areRunBy(object));
            Snapshot beneath = before.isEmpty()
                    ? context
                    : snapshots.index(context, before, new ArrayList<>()).build();
            Runner runner = runner(beneath, subjectsExist ? rendering.objects() : List.of(), all);
            runner.observe(branch == null ? observed : observed.withUnplaced(Messages.NONE));
            Input input = new Input(rendering.objects(), Lists.join(given, before), List.copyOf(all), namespace);
            readings.put(
                    source,
                    new Worlds.Reading(
                            runner,
                            files == null
                                    ? input
                                    : input.following(
                                            branch == null ? files.followed().top() : branch.outcomes(),
                                            branch == null ? files.written() : rendering.objects())));
        }
        return Objects.requireNonNull(readings.get(source));
    }

    private Runner runner(Snapshot beneath, List<Resource> subjects, List<InputError> problems) {
        Snapshot snapshot = files == null
                ? snapshots.withFetched(beneath, subjects)
                : snapshots.withWritten(beneath, subjects, problems);
        return new Runner(
                new Engine(snapshot, assumptions, Observations.NONE),
                cluster == null ? Fetcher.NONE : new ClusterFetcher(cluster.api(), cluster.discovery()));
    }

    /** Reads the logs of the targets, and adds what the user has pasted. A text may be about a workload of any world. */
    private void readErrors(InputFlags flags, List<Resource> subjects, @Nullable Targets targets) {
        Supplier<Map<ObjectRef, CrashEvidence>> pending =
                targets == null ? Map::of : CrashLogs.start(api(), subjects, targets.named());
        if (targets != null && flags.explains && !images.fetches()) {
            new Explain(runner()).fetchAhead(subjects);
        }
        Map<ObjectRef, CrashEvidence> logs = pending.get();
        PlaceText text =
                new PlaceText(flags.pasted.resolvedIn(runner().asFetched().snapshot()), flags.container);
        Runner all = branches.isEmpty() || flags.pasted.messages().isEmpty()
                ? runner()
                : runner(context, subjects, new ArrayList<>());
        observed = all.run(engine -> text.among(subjects, logs, engine));
        runner().observe(observed);
    }

    /** The names and scopes that the cluster has for the resources of these requests. */
    private List<Resource> definitionsOf(List<Permission> asked) {
        return asked.stream()
                .map(ApiResources::unlisted)
                .filter(word -> word != null && cluster != null)
                .distinct()
                .flatMap(word -> live().discovery().definition(word).stream())
                .toList();
    }

    private List<Resource> givenWithPastedNamespaces(List<Resource> subjects, PastedText text) {
        return cluster != null || text.messages().isEmpty()
                ? given
                : Lists.join(text.namespacesShown(Lists.join(subjects, given)), given);
    }

    /** The namespace of manifests that name none: -n, else that of the service account in a pasted error, else the default. */
    private static String namespace(@Nullable ApiClient api, ConnectionFlags connection, @Nullable ObjectRef account) {
        return connection.namespaceOr(
                account != null ? account.namespace() : api == null ? "default" : api.namespace());
    }

    /** For a command that will judge the files of every subject. */
    Workspace withImagesRead() {
        images.readAhead(assumptions.images());
        return this;
    }

    /** Whether it has many workloads, and needs no cluster, image or renderer for them. Then each can be printed as it is judged. */
    boolean canPrintInTurn() {
        return cluster == null
                && !images.fetches()
                && worlds.all().size() == 1
                && source().exact()
                && ExplainInTurn.suits(runner().asFetched(), input().subjects());
    }

    /** Before a result is printed: clears the progress of images, and names those that could not be read. */
    void settle() {
        images.tell();
    }

    Worlds worlds() {
        return worlds;
    }

    /** The files as they are. */
    Draft draft() {
        return Draft.of(renderers.disk);
    }

    /** The source of the input's own world, as opposed to those that Flux or Argo CD deploy. */
    Source source() {
        return worlds.all().get(0).source();
    }

    Runner runner() {
        return reading(worlds.all().get(0), source()).runner();
    }

    Input input() {
        return reading(worlds.all().get(0), source()).input();
    }

    /** The texts that the subjects were read from. */
    ManifestFiles texts() {
        return new ManifestFiles(source().render());
    }

    /** The values file that a fix makes if the chart was given none to edit; null without a chart. */
    @Nullable
    String spareValues() {
        return files == null ? null : files.spareValues();
    }

    ReplicaGroups replicas() {
        return replicas;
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

    boolean namespaceStated() {
        return namespaceStated;
    }

    @Override
    public void close() {
        images.close();
        renderers.close();
        if (cluster != null) {
            cluster.api().close();
        }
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

    private void reportEmptyInput(List<Resource> subjects, InputFlags flags, @Nullable Targets targets) {
        if (!subjects.isEmpty()
                || !errors.isEmpty()
                || !source().render().errors().isEmpty()) {
            return;
        } else if (targets != null) {
            errors.add(new InputError(
                    null,
                    "nothing matches in " + (targets.allNamespaces() ? "any namespace" : "namespace " + namespace)));
        } else if (flags.any()) {
            boolean folder = Lists.any(flags.files, name -> !name.equals("-") && Files.isDirectory(host.path(name)));
            errors.add(new InputError(
                    null,
                    "the input holds no Kubernetes object"
                            + (folder && !flags.recursive ? "; -R reads folders within folders" : "")));
        }
    }
}
