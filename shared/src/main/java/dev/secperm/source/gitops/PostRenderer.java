package dev.secperm.source.gitops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.source.Counterparts;
import dev.secperm.source.Document;
import dev.secperm.source.Origins;
import dev.secperm.source.helm.Install;
import dev.secperm.source.kustomize.Kustomize;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of a HelmRelease's {@code postRenderers}. */
record PostRenderer(Kustomize kustomize, Mapping settings, Install install) implements UnaryOperator<List<Resource>> {
    @Override
    public List<Resource> apply(List<Resource> objects) {
        if (objects.isEmpty()) {
            return objects;
        }
        List<Mapping> patches = patches();
        Mapping kustomization =
                Nodes.mapping("resources", List.of("chart.yaml"), "patches", patches, "images", settings.get("images"));
        List<Resource> built = install.read(kustomize.build(
                        ".",
                        Map.of(
                                "kustomization.yaml",
                                        YamlWriter.block(kustomization).getBytes(UTF_8),
                                "chart.yaml",
                                        YamlWriter.documents(Lists.map(objects, Resource::body))
                                                .getBytes(UTF_8))))
                .objects();
        List<Node> written = patches.stream()
                .flatMap(patch -> Document.fixed(patch).part(Pointer.of("patch")).embedded().stream())
                .map(Document::tree)
                .toList();
        List<@Nullable Resource> before = Counterparts.of(built, objects);
        return IntStream.range(0, built.size())
                .mapToObj(i -> built.get(i).withBody(tied(built.get(i).body(), written, before.get(i))))
                .toList();
    }

    /** Only these fields are passed on, since others could name files. */
    private List<Mapping> patches() {
        return Stream.of(
                        Lists.map(settings.mappings("patches"), patch -> patch.only(List.of("patch", "target"))),
                        Lists.map(
                                settings.list("patchesStrategicMerge"),
                                patch -> Nodes.mapping("patch", YamlWriter.block(patch))),
                        Lists.map(
                                settings.mappings("patchesJson6902"),
                                patch -> Nodes.mapping(
                                        "patch",
                                        YamlWriter.block(Nodes.of(patch.list("patch"))),
                                        "target",
                                        patch.get("target"))))
                .flatMap(List::stream)
                .toList();
    }

    private static Mapping tied(Mapping built, List<Node> patches, @Nullable Resource before) {
        Node tied = built;
        for (Node patch : patches) {
            tied = Origins.tieAll(tied, patch);
        }
        return (Mapping) (before == null ? tied : Origins.tieAll(tied, before.body()));
    }
}
