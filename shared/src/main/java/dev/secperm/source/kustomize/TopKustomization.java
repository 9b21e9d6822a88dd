package dev.secperm.source.kustomize;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Disk;
import dev.secperm.source.Document;
import dev.secperm.source.Draft;
import dev.secperm.source.Rebase;
import dev.secperm.source.text.Edited;
import dev.secperm.source.text.SourceFile;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kustomization at the top of a build: the folder's own, or one that is made as Flux makes it, with the site's settings. */
final class TopKustomization {
    private static final List<String> REPLACING = List.of("namespace", "namePrefix", "nameSuffix");
    private static final List<String> APPENDING = List.of("components", "images", "patches");

    private final Site site;
    private final String file;
    private final Document own;

    TopKustomization(Site site, Draft draft) {
        String found = Inputs.fileIn(site.folder(), draft);
        this.site = site;
        this.file = found == null ? Disk.below(site.folder(), "kustomization.yaml") : found;
        this.own = found == null
                ? Document.fixed(Nodes.mapping(
                        "resources", manifests(site.folder(), "", draft).toList()))
                : Inputs.read(found, draft, site.trust());
    }

    String file() {
        return file;
    }

    /** The patches of the settings come last, and an edit of one goes to the settings. */
    Document merged() {
        Mapping settings = Pointer.ROOT.mappingIn(site.settings().tree());
        Mapping tree = Pointer.ROOT.mappingIn(own.tree());
        for (String name : Lists.filter(Lists.join(REPLACING, APPENDING), settings::has)) {
            tree = tree.with(
                    name,
                    REPLACING.contains(name)
                            ? settings.get(name)
                            : Nodes.of(Lists.join(tree.list(name), settings.list(name))));
        }
        Mapping merged = tree;
        return new Document(merged, (wanted, draft) -> {
            List<Node> patches = ((Mapping) wanted).list("patches");
            int split = patches.size() - settings.list("patches").size();
            Node theirs = Nodes.of(patches.subList(split, patches.size()));
            return Nodes.same(theirs, Nodes.of(settings.list("patches")))
                    ? own.edit(Rebase.onto(own.tree(), merged, wanted), draft)
                    : site.settings().edit(settings.with("patches", theirs), draft);
        });
    }

    /** Adds files beside the kustomization, and lists them in it. */
    List<Draft> withFiles(List<NewPatch> patches, List<Mapping> objects, Draft draft) {
        Mapping tree = Pointer.ROOT.mappingIn(own.tree());
        Draft more = draft;
        for (NewPatch patch : patches) {
            String name = more.freeName(Disk.below(site.folder(), patch.fileStem()));
            more = more.with(created(name, patch.text()));
            tree = appended(
                    tree, "patches", Nodes.mapping("path", UnixPaths.name("/" + name), "target", patch.target()));
        }
        if (!objects.isEmpty()) {
            String name = more.freeName(Disk.below(site.folder(), "secperm-objects"));
            more = more.with(Edited.created(name, objects));
            tree = appended(tree, "resources", Nodes.of(UnixPaths.name("/" + name)));
        }
        return own.edit(tree, more);
    }

    List<Draft> withSettingsPatches(List<NewPatch> patches, Draft draft) {
        Mapping settings = Pointer.ROOT.mappingIn(site.settings().tree());
        for (NewPatch patch : patches) {
            settings = appended(settings, "patches", Nodes.mapping("target", patch.target(), "patch", patch.text()));
        }
        return site.settings().edit(settings, draft);
    }

    /** A patch is applied before this kustomization gives the object its prefix, suffix and namespace. */
    ObjectRef asPatchesSee(ObjectRef built) {
        Node tree = merged().tree();
        String prefix = Pattern.quote(Pointer.of("namePrefix").textIn(tree));
        String suffix = Pattern.quote(Pointer.of("nameSuffix").textIn(tree));
        return new ObjectRef(
                built.kind(),
                Pointer.of("namespace").textIn(tree).isEmpty() ? built.namespace() : "",
                built.name().replaceFirst("^" + prefix + "(.+)" + suffix + "$", "$1"));
    }

    private static Edited created(String name, String text) {
        return new Edited(SourceFile.of(name, ""), SourceFile.of(name, text), true);
    }

    private static Mapping appended(Mapping tree, String list, Node item) {
        return tree.with(list, Nodes.of(Lists.plus(tree.list(list), item)));
    }

    /** A folder with a kustomization stands for all that is in it. */
    private Stream<String> manifests(String folder, String prefix, Draft draft) {
        return draft.disk().list(folder).stream()
                .filter(entry -> !entry.startsWith("."))
                .flatMap(entry -> {
                    String name = Objects.requireNonNullElse(
                            site.trust().resolve(draft.disk(), folder, "./" + entry), folder);
                    if (draft.disk().isFolder(name)) {
                        return Inputs.fileIn(name, draft) != null
                                ? Stream.of("./" + prefix + entry)
                                : draft.bytes(Disk.below(name, "Chart.yaml")) != null
                                        ? Stream.of()
                                        : manifests(name, prefix + entry + "/", draft);
                    }
                    byte[] bytes = entry.matches(".*\\.ya?ml") ? draft.bytes(name) : null;
                    return bytes == null
                                    || !new Manifests("", false)
                                            .addFound(name, bytes)
                                            .otherFiles()
                                            .isEmpty()
                            ? Stream.of()
                            : Stream.of("./" + prefix + entry);
                });
    }
}
