package dev.secperm.plugin.render;

import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Disk;
import dev.secperm.source.RenderException;
import dev.secperm.source.gitops.Charts;
import dev.secperm.source.helm.Chart;
import dev.secperm.source.kustomize.Trust;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds charts: where the user says, in the folders of {@code --charts}, or with {@code --pull} where they are published. */
public final class ChartShelf implements Charts {
    private static final int DEEPEST = 4;

    private final LocalDisk disk;
    private final HelmProgram helm;
    private final Scratch scratch;
    private final boolean pull;
    private final Lazy<List<Entry>> shelved;
    private final Map<String, Chart> read = new ConcurrentHashMap<>();

    private record Entry(String place, String name, String version) {}

    public ChartShelf(List<String> folders, boolean pull, LocalDisk disk, HelmProgram helm, Scratch scratch) {
        this.disk = disk;
        this.helm = helm;
        this.scratch = scratch;
        this.pull = pull;
        this.shelved = new Lazy<>(() -> folders.stream()
                .flatMap(folder -> entries(Disk.clean(folder), 0))
                .sorted(Comparator.comparing(entry -> sortable(entry.version), Comparator.reverseOrder()))
                .toList());
    }

    /** What {@code --chart} names: a folder, an archive, or anything else that {@code helm pull} takes. */
    public Chart given(String chart, String version) {
        if (Files.exists(disk.path(chart))) {
            return disk.isFolder(chart) ? at(Disk.clean(chart), new Trust(null, pull)) : local(chart);
        } else if (!chart.matches("[a-z][a-z0-9+]*://.*|[\\w-]+/[\\w.-]+(?<!\\.tgz)")) {
            throw new RenderException("cannot read " + chart + ": no such file or folder");
        }
        return pulled("", chart, version);
    }

    @Override
    public Chart at(String folder, Trust trust) {
        checkLinks(folder, trust);
        Chart chart = local(folder);
        if (chart.missingDependencies().isEmpty()) {
            return chart;
        }
        String key = folder + "\n";
        if (!read.containsKey(key)) {
            read.putIfAbsent(key, ChartFiles.read(scratch.folder(withDependencies(folder, trust, 0)), folder));
        }
        return Objects.requireNonNull(read.get(key));
    }

    @Override
    public Chart named(String repository, String name, String version) {
        List<Entry> same = Lists.filter(shelved.get(), entry -> entry.name.equals(name));
        Optional<Entry> fitting = same.stream()
                .filter(entry -> entry.version
                        .replaceFirst("^v", "")
                        .equals(version.replaceFirst("^v", "").replace('_', '+')))
                .findFirst()
                .or(() -> same.stream()
                        .filter(entry -> version.isEmpty()
                                || (!version.matches("v?[0-9]+\\.[0-9]+\\.[0-9]+")
                                        && helm.satisfies(entry.version, version)))
                        .findFirst());
        if (fitting.isPresent()) {
            String place = fitting.get().place;
            return disk.isFolder(place) ? at(place, new Trust(null, pull)) : local(place);
        }
        String wanted = ("chart " + name + " " + version).strip();
        if (!repository.matches("(https?|oci)://.+") || !name.matches("\\w[\\w./-]*")) {
            throw new RenderException(
                    wanted + " is not in --charts, and the input names no HTTP or OCI repository for it");
        } else if (!pull) {
            throw new RenderException(
                    wanted + " is in " + Trust.address(repository) + "; --pull fetches it, or --charts gives it"
                            + (same.isEmpty() ? "" : " (--charts has version " + same.get(0).version + ")"));
        }
        return repository.startsWith("oci://")
                ? pulled("", repository.replaceFirst("/*$", "/") + name, version)
                : pulled(repository, name, version);
    }

    private Chart local(String place) {
        return read.computeIfAbsent(
                place, key -> ChartFiles.read(disk.path(place), disk.isFolder(place) ? place : "<" + place + ">"));
    }

    private Chart pulled(String repository, String chart, String version) {
        Path archive = helm.pull(repository, chart, version);
        return read.computeIfAbsent(
                archive.toString(), key -> ChartFiles.read(archive, "<" + archive.getFileName() + ">"));
    }

    /** The files of a copy of the chart that holds its dependencies. The chart itself is never changed. */
    private Map<String, byte[]> withDependencies(String folder, Trust trust, int depth) {
        checkLinks(folder, trust);
        Map<String, byte[]> files = ChartFiles.copy(disk.path(folder), folder);
        for (Mapping dependency :
                depth > DEEPEST ? List.<Mapping>of() : local(folder).missingDependencies()) {
            String name = Pointer.of("name").textIn(dependency);
            String repository = Pointer.of("repository").textIn(dependency);
            String target = "charts/" + name.replaceAll("[^\\w-]", "_");
            Map<String, byte[]> own;
            if (repository.startsWith("file://")) {
                String path = repository.substring("file://".length());
                own = withDependencies(
                        Objects.requireNonNull(trust.resolve(disk, folder, path.startsWith("/") ? path : "./" + path)),
                        trust,
                        depth + 1);
            } else {
                Chart found = named(
                        repository, name, dependency.has("version") ? Nodes.display(dependency.get("version")) : "");
                own = ChartFiles.copy(Path.of(found.location()), found.shown());
            }
            own.forEach(
                    (path, bytes) -> files.put(target + Disk.clean("/" + path).replace("/..", "/_"), bytes));
        }
        return files;
    }

    /** Helm follows links, so a chart must have none that leads outside the repository. */
    private void checkLinks(String folder, Trust trust) {
        String root = trust.root();
        if (root == null) {
            return;
        }
        try (Stream<Path> all = Files.walk(disk.path(folder), FileVisitOption.FOLLOW_LINKS)) {
            if (all.anyMatch(file -> Files.isSymbolicLink(file) && !disk.within(root, file.toString()))) {
                throw new RenderException(folder + " has a link that leads outside the repository");
            }
        } catch (IOException | UncheckedIOException e) {
            throw new RenderException("cannot read all of " + folder);
        }
    }

    private Stream<Entry> entries(String place, int depth) {
        if (place.endsWith(".tgz") || disk.read(Disk.below(place, "Chart.yaml")) != null) {
            try {
                Chart chart = place.endsWith(".tgz")
                        ? local(place)
                        : new Chart(
                                place,
                                place,
                                Map.of(
                                        "Chart.yaml",
                                        Objects.requireNonNull(disk.read(Disk.below(place, "Chart.yaml")))));
                return Stream.of(new Entry(place, chart.name(), chart.version()));
            } catch (RenderException e) {
                return Stream.of();
            }
        }
        return depth < DEEPEST && disk.isFolder(place)
                ? disk.list(place).stream()
                        .filter(name -> !name.startsWith("."))
                        .flatMap(name -> entries(Disk.below(place, name), depth + 1))
                : Stream.of();
    }

    /** A release sorts after its pre-releases. */
    private static String sortable(String version) {
        return Pattern.compile("[0-9]{1,9}")
                        .matcher(version.replaceFirst("^v", ""))
                        .replaceAll(number -> "0".repeat(9 - number.group().length()) + number.group())
                + "~";
    }
}
