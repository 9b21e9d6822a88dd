package dev.secperm.source.gitops;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Disk;
import dev.secperm.source.Draft;
import dev.secperm.source.ManifestFiles;
import dev.secperm.source.RenderException;
import dev.secperm.source.Rendering;
import dev.secperm.source.Source;
import dev.secperm.source.Together;
import dev.secperm.source.helm.Chart;
import dev.secperm.source.kustomize.Overlay;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What Argo CD syncs for an Application: each of its sources is a chart, a kustomization or a folder of manifests. */
record Application(Declaration declared) {
    static boolean is(Resource object) {
        return object.ref().kind().equals("Application") && object.apiVersion().startsWith("argoproj.io/");
    }

    /** The paths of an Application's sources: each item of {@code spec.sources}, or else {@code spec.source}. */
    static List<Pointer> sources(Resource object) {
        Pointer list = Pointer.of("spec", "sources");
        return list.in(object.body()) instanceof Node.Sequence several
                        && !several.items().isEmpty()
                ? IntStream.range(0, several.items().size())
                        .mapToObj(list::child)
                        .toList()
                : List.of(Pointer.of("spec", "source"));
    }

    Source source() {
        List<Pointer> paths =
                Lists.filter(sources(declared.object()), path -> at(path).has("path") || at(path).has("chart"));
        if (paths.isEmpty()) {
            throw new RenderException("it names no path and no chart");
        }
        List<Source> sources = Lists.map(
                paths, path -> source(path, declared.label() + (paths.size() == 1 ? "" : ", source " + path.last())));
        return sources.size() == 1 ? sources.get(0) : new Together(sources);
    }

    private Source source(Pointer path, String label) {
        Mapping source = at(path);
        Draft draft = declared.draft();
        String address = source.text("repoURL", "");
        if (source.has("plugin")) {
            throw new RenderException("it needs a plugin, and secperm runs none that a repository names");
        } else if (source.has("chart")) {
            Chart chart = declared.tools()
                    .charts()
                    .named(
                            address.contains("://") ? address : "oci://" + address,
                            source.text("chart", ""),
                            source.has("targetRevision")
                                    ? Nodes.display(source.get("targetRevision"))
                                            .replaceFirst("^HEAD$", "")
                                    : "");
            return new ArgoChart(declared, path, chart, null).source(label, namespace());
        }
        String folder = declared.checkout().folder(address, source.text("path", "."), draft.disk());
        if (!source.has("directory")
                && !source.has("kustomize")
                && draft.bytes(Disk.below(folder, "Chart.yaml")) != null) {
            return new ArgoChart(declared, path, declared.tools().charts().at(folder, declared.trust()), folder)
                    .source(label, namespace());
        } else if (!source.has("directory") && Overlay.isIn(folder, draft)) {
            Mapping settings = source.mapping("kustomize");
            return declared.overlay(
                    label,
                    folder,
                    settings.only(List.of("namePrefix", "nameSuffix", "namespace", "components", "patches"))
                            .with(
                                    "images",
                                    settings.has("images")
                                            ? Nodes.of(Lists.map(settings.texts("images"), Application::image))
                                            : null),
                    path.child("kustomize").child("patches"),
                    this::reader);
        }
        Manifests manifests = reader();
        addManifests(folder, "", source.mapping("directory"), manifests);
        return new ManifestFiles(Rendering.of(manifests));
    }

    private void addManifests(String folder, String prefix, Mapping settings, Manifests manifests) {
        Draft draft = declared.draft();
        for (String entry : draft.disk().list(folder)) {
            String name = Objects.requireNonNull(declared.trust().resolve(draft.disk(), folder, "./" + entry));
            boolean taken = matches(settings.text("include", "*"), prefix + entry)
                    && !matches(settings.text("exclude", ""), prefix + entry);
            if (draft.disk().isFolder(name)) {
                if (settings.isTrue("recurse") && !entry.equals(".git")) {
                    addManifests(name, prefix + entry + "/", settings, manifests);
                }
            } else if (taken && entry.endsWith(".jsonnet")) {
                throw new RenderException(name + " is Jsonnet, which secperm does not evaluate");
            } else if (taken && entry.matches(".*\\.(ya?ml|json)")) {
                Optional.ofNullable(draft.bytes(name)).ifPresent(bytes -> manifests.addFound(name, bytes));
            }
        }
    }

    private static boolean matches(String patterns, String name) {
        return Glob.any(List.of(patterns.replaceAll("^\\{|}$", "").split(",", -1)), name);
    }

    /** An entry of a kustomization's {@code images}, from {@code old=new:tag}, {@code name:tag} or {@code name@digest}. */
    private static Mapping image(String text) {
        Matcher parts = Pattern.compile("(?:([^=]*)=)?(.*?)(?::([^:/@]+))?(?:@(.*))?", Pattern.DOTALL)
                .matcher(text);
        return parts.matches()
                ? Nodes.mapping(
                        "name", Objects.requireNonNullElse(parts.group(1), parts.group(2)),
                        "newName", parts.group(2),
                        "newTag", parts.group(3),
                        "digest", parts.group(4))
                : Mapping.EMPTY;
    }

    private Manifests reader() {
        return new Manifests(
                namespace().isEmpty() ? "default" : namespace(), !namespace().isEmpty());
    }

    private String namespace() {
        return declared.object().spec().mapping("destination").text("namespace", "");
    }

    private Mapping at(Pointer path) {
        return path.mappingIn(declared.object().body());
    }
}
