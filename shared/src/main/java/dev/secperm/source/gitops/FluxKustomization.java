package dev.secperm.source.gitops;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Disk;
import dev.secperm.source.Source;
import dev.secperm.source.Transformed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What kustomize-controller applies: a build of a folder, with variables filled in. */
record FluxKustomization(Declaration declared) {
    Source source() {
        Mapping spec = declared.object().spec();
        String folder = new FluxSources(declared).folder(spec.mapping("sourceRef"), spec.text("path", "."));
        Mapping settings = spec.only(List.of("namePrefix", "nameSuffix", "images", "components", "patches"))
                .with(
                        "namespace",
                        spec.nameField("targetNamespace") == null ? null : Nodes.of(spec.name("targetNamespace", "")));
        if (spec.isTrue("ignoreMissingComponents")) {
            settings = settings.with(
                    "components",
                    Nodes.of(Lists.filter(
                            spec.texts("components"),
                            path -> declared.draft().disk().isFolder(Disk.below(folder, path)))));
        }
        Source built = declared.overlay(
                declared.label(),
                folder,
                settings,
                Pointer.of("spec", "patches"),
                () -> new Manifests("default", false));
        return spec.has("postBuild")
                ? new Transformed(built, new Substitutions(variables(spec.mapping("postBuild"))))
                : built;
    }

    /** A Secret's value is used only if it is a number, as an id or a mode is. Any other stays unknown, and so out of reports. */
    private Map<String, Node.Text> variables(Mapping postBuild) {
        Map<String, Node.Text> variables = new HashMap<>();
        for (Mapping reference : postBuild.mappings("substituteFrom")) {
            Resource holder = declared.find(reference.text("kind", ""), reference);
            if (holder != null) {
                Declaration.entries(holder)
                        .forEach((name, value) -> variables.put(
                                name,
                                Placeholders.in(value.value())
                                                || (holder.kind() == Kind.SECRET
                                                        && !value.value().matches("[0-9]+\\n?"))
                                        ? new Node.Text("${" + name + "}", null)
                                        : value));
            }
        }
        postBuild
                .mapping("substitute")
                .fields()
                .forEach((name, value) -> variables.put(name, new Node.Text(Nodes.display(value), value.at())));
        return variables;
    }
}
