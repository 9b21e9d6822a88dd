package dev.secperm.source.gitops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.FluxTargets;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Disk;
import dev.secperm.source.Document;
import dev.secperm.source.Draft;
import dev.secperm.source.RenderException;
import dev.secperm.source.Source;
import dev.secperm.source.helm.Chart;
import dev.secperm.source.kustomize.Overlay;
import dev.secperm.source.kustomize.Site;
import dev.secperm.source.kustomize.Trust;
import dev.secperm.source.text.SourceFile;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A Flux or Argo CD object, with all that it takes to render what it deploys.
 *
 * @param parent the source that the object comes from
 * @param near the objects that it may refer to, the likeliest group first
 * @param builders for each file, the folders whose builds read it
 */
record Declaration(
        Resource object,
        Source parent,
        List<List<Resource>> near,
        Checkout checkout,
        Map<String, Set<String>> builders,
        Tools tools,
        Draft draft) {

    static boolean is(Resource object) {
        return FluxTargets.isKustomization(object) || HelmRelease.is(object) || Application.is(object);
    }

    Source source() {
        try {
            return HelmRelease.is(object)
                    ? new HelmRelease(this).source()
                    : Application.is(object) ? new Application(this).source() : new FluxKustomization(this).source();
        } catch (BadInputException e) {
            throw new RenderException(e.error().toString());
        }
    }

    Document document() {
        return Document.of(parent, object);
    }

    @Nullable
    Position position() {
        return Provenance.positionOf(object.body().at());
    }

    /** Two clusters may have objects of one name, so the label ends with the file that the chain starts in. */
    String label() {
        return object.ref().display() + " via "
                + Disk.clean(
                        object.deployedBy().isEmpty()
                                ? object.file()
                                : object.deployedBy().replaceFirst("^.*? via ", ""));
    }

    Trust trust() {
        return checkout.trust(tools.pull());
    }

    /**
     * Builds a folder with the object's settings. Only their patches can be edited; {@code patches} is where the object
     * has them.
     */
    Source overlay(String label, String folder, Mapping settings, Pointer patches, Supplier<Manifests> reader) {
        Document document = new Document(
                settings,
                (wanted, current) ->
                        document().part(patches).edit(Nodes.of(((Mapping) wanted).list("patches")), current));
        Predicate<String> shared =
                file -> Lists.any(List.copyOf(builders.getOrDefault(file, Set.of())), other -> !other.equals(folder));
        Overlay overlay =
                new Overlay(tools.kustomize(), new Site(label, folder, document, trust(), shared, reader), draft);
        overlay.files()
                .forEach(file -> builders.computeIfAbsent(file, key -> ConcurrentHashMap.newKeySet())
                        .add(folder));
        return overlay;
    }

    /** The flags for a chart that the repository has chosen, and so is not trusted. */
    List<String> helmFlags(Chart chart) {
        return Lists.join(
                tools.helmFlags(),
                chart.schemaLeadsOutside()
                        ? List.of("--skip-tests", "--skip-schema-validation")
                        : List.of("--skip-tests"));
    }

    /** A file of the repository; null if there is none. */
    @Nullable
    SourceFile file(String folder, String path) {
        String name = trust().resolve(draft.disk(), folder, path);
        if (name == null) {
            throw new RenderException("its values at " + Trust.address(path) + " are not in the repository");
        }
        SourceFile file = draft.file(name);
        if (file != null && file.encrypted()) {
            throw new RenderException("its values in " + name + " are encrypted");
        }
        return file;
    }

    /**
     * The object that a reference such as {@code sourceRef} names. Null if there is none, or if several different ones
     * are equally near.
     */
    @Nullable
    Resource find(String kind, Mapping reference) {
        String name = reference.text("name", "");
        String namespace = reference.text("namespace", object.ref().namespace());
        for (List<Resource> group : near) {
            List<Resource> found = Lists.filter(
                    group,
                    other -> other.ref().kind().equals(kind)
                            && other.ref().name().equals(name)
                            && (other.ref().namespace().equals(namespace)
                                    || other.namespaceAssumed()
                                    || object.namespaceAssumed()));
            if (!found.isEmpty()) {
                return nearest(found);
            }
        }
        return null;
    }

    List<Resource> all(String kind) {
        return near.stream()
                .flatMap(List::stream)
                .filter(other -> other.ref().kind().equals(kind))
                .toList();
    }

    private @Nullable Resource nearest(List<Resource> found) {
        int most = found.stream().mapToInt(this::nearness).max().orElseThrow();
        List<Resource> best = Lists.filter(found, other -> nearness(other) == most);
        return best.stream()
                        .allMatch(other -> Nodes.same(other.body(), best.get(0).body()))
                ? best.get(0)
                : null;
    }

    private int nearness(Resource other) {
        int steps = Arrays.mismatch(stepsOf(object), stepsOf(other));
        return steps < 0 ? Integer.MAX_VALUE : steps;
    }

    private static String[] stepsOf(Resource resource) {
        Position at = Provenance.positionOf(resource.body().at());
        return Disk.clean(at == null ? "" : at.file()).split("/", -1);
    }

    /** The entries of a ConfigMap or Secret, decoded. One that is encrypted stays so. */
    static Map<String, Node.Text> entries(Resource holder) {
        Map<String, Node.Text> entries = new LinkedHashMap<>();
        for (String field : List.of("data", "stringData")) {
            boolean encoded = field.equals("data") && holder.kind() == Kind.SECRET;
            holder.body().mapping(field).fields().forEach((name, value) -> {
                String text = value instanceof Node.Null ? "" : Nodes.display(value);
                entries.put(
                        name,
                        new Node.Text(encoded && !Placeholders.in(text) ? decoded(text, holder) : text, value.at()));
            });
        }
        return entries;
    }

    private static String decoded(String base64, Resource holder) {
        try {
            return new String(Base64.getMimeDecoder().decode(base64), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new RenderException("the data of " + holder.ref().display() + " is not base64");
        }
    }
}
