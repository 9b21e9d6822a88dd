package dev.secperm.source.kustomize;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.source.Disk;
import dev.secperm.source.Document;
import dev.secperm.source.Draft;
import dev.secperm.source.RenderException;
import dev.secperm.source.text.SourceFile;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers every file that a build will read, and refuses what a repository may not refer to. */
final class Inputs {
    private static final List<String> NAMES = List.of("kustomization.yaml", "kustomization.yml", "Kustomization");
    private static final Set<String> OBJECTS = Set.of("resources", "bases", "components");
    private static final Set<String> PATCHES = Set.of("patches", "patchesjson6902", "patchesstrategicmerge");
    private static final Set<String> PLUGINS = Set.of("generators", "transformers", "validators");
    private static final Set<String> FILE_FIELDS =
            Set.of("path", "paths", "files", "envs", "env", "crds", "configurations", "targetfilepath");
    private static final int DEEPEST = 50;

    private final Map<String, byte[]> files = new TreeMap<>();
    private final Map<String, Supplier<String>> marked = new HashMap<>();
    private final List<Part> parts = new ArrayList<>();
    private final Map<String, String> dataFiles = new HashMap<>();
    private final Set<String> folders = new HashSet<>();
    private final Draft draft;
    private final Trust trust;

    Inputs(Draft draft, Trust trust) {
        this.draft = draft;
        this.trust = trust;
    }

    /** The kustomization file of a folder; null if it has none. */
    static @Nullable String fileIn(String folder, Draft draft) {
        return NAMES.stream()
                .map(name -> Disk.below(folder, name))
                .filter(name -> draft.bytes(name) != null)
                .findFirst()
                .orElse(null);
    }

    Map<String, byte[]> files() {
        return files;
    }

    Map<String, byte[]> markedFiles() {
        Map<String, byte[]> all = new TreeMap<>(files);
        marked.forEach((name, text) -> all.put(name, text.get().getBytes(UTF_8)));
        return all;
    }

    List<Part> parts() {
        return parts;
    }

    /** The file that a generator has read this text from; null if there is none. */
    @Nullable
    String fileWith(String text) {
        return dataFiles.get(text);
    }

    /** Kustomize is given the tree that was checked here, and not the text, which its parser might read otherwise. */
    void addKustomization(String file, Document kustomization, int depth) {
        String folder = Disk.folderOf(file);
        Mapping tree = Pointer.ROOT.mappingIn(kustomization.tree());
        List<Map.Entry<Pointer, Supplier<String>>> inline = new ArrayList<>();
        for (String field : tree.fields().keySet().stream()
                .sorted(Comparator.comparingInt(Inputs::order))
                .toList()) {
            Document value = kustomization.part(Pointer.of(field));
            String name = folded(field);
            if (OBJECTS.contains(name)) {
                texts(value.tree()).forEach(entry -> addObjects(folder, entry, depth));
            } else if (PLUGINS.contains(name)) {
                texts(value.tree()).forEach(entry -> addPlugin(folder, entry));
            } else if (name.startsWith("helm") && trust.root() != null) {
                throw new RenderException(
                        file + " inflates a chart, and secperm runs no generator that a repository names");
            } else {
                addNamedFiles(folder, Nodes.mapping(field, value.tree()));
                if (PATCHES.contains(name) && value.tree() instanceof Node.Sequence list) {
                    IntStream.range(0, list.items().size())
                            .forEach(i -> addPatch(
                                    file, kustomization, Pointer.of(field).child(i), depth, inline));
                }
            }
        }
        files.put(file, YamlWriter.block(tree).getBytes(UTF_8));
        marked.put(file, () -> {
            Mapping result = tree;
            for (Map.Entry<Pointer, Supplier<String>> patch : inline) {
                result = patch.getKey().set(result, Nodes.of(patch.getValue().get()));
            }
            return YamlWriter.block(result);
        });
    }

    private static int order(String field) {
        return List.of("bases", "resources", "components", "patchesstrategicmerge", "patches", "patchesjson6902")
                .indexOf(folded(field));
    }

    private void addObjects(String folder, String entry, int depth) {
        String name = trust.resolve(draft.disk(), folder, entry);
        if (name == null) {
            return;
        } else if (!draft.disk().isFolder(name)) {
            addParts(name, false, depth);
            return;
        }
        String file = fileIn(name, draft);
        if (depth > DEEPEST) {
            throw new RenderException("kustomizations are nested more than " + DEEPEST + " deep at " + name);
        } else if (file != null && folders.add(name)) {
            addKustomization(file, read(file, draft, trust), depth + 1);
        }
    }

    static Document read(String file, Draft draft, Trust trust) {
        trust.resolve(draft.disk(), Disk.folderOf(file), UnixPaths.name("/" + file));
        return Document.in(Objects.requireNonNull(draft.file(file))).get(0);
    }

    private void addPatch(
            String file,
            Document kustomization,
            Pointer at,
            int depth,
            List<Map.Entry<Pointer, Supplier<String>>> inline) {
        Node entry = kustomization.part(at).tree();
        String path = entry instanceof Node.Text text
                ? text.value()
                : Pointer.of("path").textIn(entry);
        if (path.isEmpty() || (entry instanceof Node.Text && isObject(path))) {
            Pointer text = entry instanceof Node.Text ? at : at.child("patch");
            inline.add(Map.entry(text, marking(kustomization.part(text).embedded(), true, file, depth)));
        } else {
            Optional.ofNullable(trust.resolve(draft.disk(), Disk.folderOf(file), path))
                    .ifPresent(name -> addParts(name, true, depth));
        }
    }

    /** Kustomize takes an entry for a file's name unless it reads as an object. */
    private static boolean isObject(String entry) {
        Documents read = Documents.read("", entry);
        return read.error() == null
                && !read.nodes().isEmpty()
                && read.nodes().stream()
                        .allMatch(node -> Stream.of(Pointer.of("kind"), Pointer.of("metadata", "name"))
                                .noneMatch(field -> field.textIn(node).isEmpty()));
    }

    /** A file that is missing or does not parse is not reported here, since Kustomize will report it. */
    private void addParts(String name, boolean patch, int depth) {
        byte[] bytes = draft.bytes(name);
        if (bytes != null && !marked.containsKey(name)) {
            files.put(name, bytes);
            try {
                marked.put(name, marking(Document.in(SourceFile.of(name, bytes)), patch, name, depth));
            } catch (RenderException | BadInputException e) {
                marked.put(name, () -> new String(bytes, UTF_8));
            }
        }
    }

    private Supplier<String> marking(List<Document> documents, boolean patch, String file, int depth) {
        int first = parts.size();
        documents.forEach(document -> parts.add(new Part(document, patch, file, depth == 0)));
        return () -> YamlWriter.documents(IntStream.range(first, first + documents.size())
                .mapToObj(i -> parts.get(i).marked(i))
                .toList());
    }

    /** The settings of Kustomize's own transformers may name further files. */
    private void addPlugin(String folder, String entry) {
        boolean inline = isObject(entry);
        String name = trust.resolve(draft.disk(), folder, inline ? "." : entry);
        SourceFile text = inline ? SourceFile.of(folder, entry) : name == null ? null : draft.file(name);
        List<Node> settings = text == null ? List.of() : Lists.map(Document.in(text), Document::tree);
        if (trust.root() != null
                && (text == null
                        || Lists.any(
                                settings,
                                plugin ->
                                        !Pointer.of("apiVersion").textIn(plugin).equals("builtin")))) {
            throw new RenderException(folder + " needs a plugin, and secperm runs none that a repository names");
        } else if (name != null && text == null) {
            addObjects(folder, entry, 1);
        } else if (name != null && !inline) {
            files.put(name, YamlWriter.documents(settings).getBytes(UTF_8));
        }
        settings.forEach(plugin -> addNamedFiles(folder, plugin));
    }

    private void addNamedFiles(String folder, Node tree) {
        Nodes.walk(tree, Pointer.ROOT, (path, value) -> {
            List<String> keys = path.steps().stream()
                    .filter(step -> !step.matches("[0-9]+"))
                    .map(Inputs::folded)
                    .toList();
            String key = keys.isEmpty() ? "" : keys.get(keys.size() - 1);
            if (value instanceof Node.Text text
                    && FILE_FIELDS.contains(key)
                    && !Lists.any(keys, step -> step.matches(".*(fieldspecs|labels|annotations|pairs|fields)"))) {
                addFile(folder, key.equals("files") ? text.value().replaceFirst("^[^=]*=", "") : text.value());
            }
        });
    }

    private void addFile(String folder, String reference) {
        String name = trust.resolve(draft.disk(), folder, reference);
        byte[] bytes = name == null ? null : draft.bytes(name);
        if (name != null && bytes != null) {
            files.put(name, bytes);
            dataFiles.put(new String(bytes, UTF_8), name);
        }
    }

    private static List<String> texts(Node list) {
        return list instanceof Node.Sequence entries
                ? Lists.map(Lists.filter(entries.items(), entry -> !(entry instanceof Node.Null)), Nodes::display)
                : List.of();
    }

    /** Go reads a field under any case of its name. */
    private static String folded(String name) {
        return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
}
