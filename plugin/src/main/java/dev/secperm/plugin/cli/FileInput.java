package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.FluxTargets;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.Progress;
import dev.secperm.plugin.input.GitRoot;
import dev.secperm.plugin.input.InputFiles;
import dev.secperm.source.Disk;
import dev.secperm.source.Draft;
import dev.secperm.source.ManifestFiles;
import dev.secperm.source.RenderException;
import dev.secperm.source.Rendering;
import dev.secperm.source.Source;
import dev.secperm.source.Together;
import dev.secperm.source.World;
import dev.secperm.source.gitops.Followed;
import dev.secperm.source.gitops.Repository;
import dev.secperm.source.kustomize.Overlay;
import dev.secperm.source.kustomize.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@code -f}, {@code -k} and {@code --chart} name: the input's own world, and those that its Flux and Argo CD objects deploy. */
final class FileInput {
    private final InputFlags flags;
    private final Renderers renderers;
    private final String namespace;
    private final boolean namespaceStated;
    private final Host host;
    private final @Nullable NamedChart chart;
    private final Followed followed;
    private final List<Resource> written;
    private final World own;

    FileInput(
            InputFlags flags,
            List<Resource> given,
            Renderers renderers,
            String namespace,
            boolean namespaceStated,
            Host host) {
        this.flags = flags;
        this.renderers = renderers;
        this.namespace = namespace;
        this.namespaceStated = namespaceStated;
        this.host = host;
        this.chart =
                flags.charts.chart == null ? null : new NamedChart(flags.charts, flags.charts.chart, renderers, host);
        Manifests manifests = reader();
        Map<String, String> skipped = InputFiles.read(flags.files, flags.recursive, manifests, host);
        ManifestFiles all = new ManifestFiles(Rendering.of(manifests));
        Draft start = Draft.of(renderers.disk);
        this.written = manifests.resources();
        this.followed = flags.follows() && Lists.any(written, Repository::declares)
                ? follow(all, given, start)
                : Followed.NOTHING;
        tellSkipped(skipped, manifests.otherFiles(), this::isBuilt, host);
        ManifestFiles loose = followed.built().isEmpty() ? all : withoutBuilt(all.render());
        this.own = new World(start, Set.of(), draft -> sourceIn(draft, placed(loose.in(draft, this::reader), given)));
    }

    World own() {
        return own;
    }

    Followed followed() {
        return followed;
    }

    /** Every object of the files, as it stands there. */
    List<Resource> written() {
        return written;
    }

    /** The values file that a fix makes if the chart was given none to edit; null without a chart. */
    @Nullable
    String spareValues() {
        return chart == null ? null : chart.spareFile();
    }

    /** Reads {@code --given}, and adds what is wrong with it to {@code errors}. */
    static List<Resource> readGiven(InputFlags flags, Manifests manifests, List<InputError> errors, Host host) {
        tellSkipped(
                InputFiles.read(flags.given, flags.recursive, manifests, host),
                manifests.otherFiles(),
                file -> false,
                host);
        errors.addAll(manifests.errors());
        if (manifests.resources().isEmpty() && errors.isEmpty() && !flags.given.isEmpty()) {
            host.tell("note", "--given holds no Kubernetes object");
        }
        return manifests.resources();
    }

    private static void tellSkipped(
            Map<String, String> skipped, Set<String> otherFiles, Predicate<String> built, Host host) {
        skipped.forEach((name, what) -> {
            if (!built.test(name)) {
                host.tell("note", "skipped " + name + ", which is " + what);
            }
        });
        List<String> others = Lists.filter(List.copyOf(otherFiles), built.negate());
        if (!others.isEmpty()) {
            host.tell(
                    "note",
                    "skipped " + (others.size() == 1 ? "1 file that holds" : others.size() + " files that hold")
                            + " no Kubernetes object" + (others.size() == 1 ? ": " : ", such as ") + others.get(0));
        }
    }

    private Manifests reader() {
        return new Manifests(namespace, namespaceStated);
    }

    private Followed follow(ManifestFiles all, List<Resource> given, Draft start) {
        World files = new World(start, Set.of(), draft -> all.in(draft, this::reader));
        Map<String, Repository.Home> homes = new HashMap<>();
        try (Progress progress = new Progress(host)) {
            return new Repository(files, given, renderers.tools(), start, progress::rendered)
                    .follow(file -> homes.computeIfAbsent(argumentFor(file), folder -> GitRoot.of(folder, host)));
        }
    }

    /** The folder that was named and holds this file, or else the file's own. */
    private String argumentFor(String file) {
        return flags.files.stream()
                .map(Disk::clean)
                .filter(argument -> renderers.disk.isFolder(argument) && Disk.holds(argument, Disk.clean(file)))
                .findFirst()
                .orElse(Disk.folderOf(file));
    }

    private boolean isBuilt(String file) {
        String name = Disk.clean(file);
        return followed.built().contains(name)
                || (name.matches("(.*/)?(templates|charts|ci|values[^/]*)")
                        && followed.built().contains(Disk.below(name, "../Chart.yaml")));
    }

    /**
     * Leaves out the files that a followed object builds, since they are judged in its world. That includes a Flux
     * Kustomization that builds its own file.
     */
    private ManifestFiles withoutBuilt(Rendering all) {
        Map<String, byte[]> texts = new LinkedHashMap<>(all.texts());
        texts.keySet().removeIf(this::isBuilt);
        return new ManifestFiles(new Rendering(
                texts,
                Lists.filter(all.objects(), object -> texts.containsKey(object.file())),
                Lists.filter(
                        all.errors(),
                        error -> error.at() == null || !isBuilt(error.at().file()))));
    }

    private static ManifestFiles placed(ManifestFiles files, List<Resource> given) {
        return new ManifestFiles(files.render().withObjects(FluxTargets.place(files.objects(), given)));
    }

    private Source sourceIn(Draft draft, ManifestFiles files) {
        if (!flags.renders()) {
            return files;
        }
        List<Source> sources = new ArrayList<>(List.of(files));
        flags.kustomizations.forEach(folder -> sources.add(orItsError(() -> overlay(folder, draft))));
        if (chart != null) {
            sources.add(orItsError(() -> chart.in(draft, namespace, namespaceStated)));
        }
        return new Together(sources);
    }

    private Source overlay(String folder, Draft draft) {
        if (!renderers.disk.isFolder(folder) || !Overlay.isIn(folder, draft)) {
            throw new RenderException("cannot read " + folder + ": -k takes a folder with a kustomization.yaml");
        }
        Source overlay = new Overlay(renderers.kustomize, Site.named(folder, this::reader), draft);
        overlay.files();
        return overlay;
    }

    private static Source orItsError(Supplier<Source> source) {
        try {
            return source.get();
        } catch (RenderException e) {
            return new ManifestFiles(Rendering.failed(e));
        }
    }
}
