package dev.secperm.plugin.kubeconfig;

import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.snapshot.NearMiss;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The merged kubeconfig files. If several define a cluster, user or context, the first one's entry is taken whole. */
public final class Kubeconfig {
    /** A cluster, user or context, and the folder against which its relative paths resolve. */
    record Entry(Mapping fields, Path folder) {
        static final Entry NONE = new Entry(Mapping.EMPTY, Path.of(""));

        @Nullable
        Path file(String field) {
            String name = fields.text(field, "");
            return name.isEmpty() ? null : folder.resolve(name);
        }
    }

    private final Map<String, Map<String, Entry>> sections =
            Map.of("cluster", new TreeMap<>(), "user", new TreeMap<>(), "context", new TreeMap<>());
    private String currentContext = "";

    private Kubeconfig() {}

    public static Kubeconfig load(ConnectionFlags flags, Host host) {
        Kubeconfig merged = new Kubeconfig();
        if (flags.kubeconfig != null && !flags.kubeconfig.isEmpty()) {
            merged.add(host.path(flags.kubeconfig));
            return merged;
        }
        String list = host.variable("KUBECONFIG");
        String home = host.variable("HOME").isEmpty() ? System.getProperty("user.home") : host.variable("HOME");
        Stream<Path> files = list.isEmpty()
                ? Stream.of(Path.of(home, ".kube", "config"))
                : Arrays.stream(list.split(File.pathSeparator, -1))
                        .filter(name -> !name.isEmpty())
                        .map(host::path);
        files.distinct().filter(Files::exists).forEach(merged::add);
        return merged;
    }

    public Set<String> names(String section) {
        return section(section).keySet();
    }

    String currentContext() {
        return currentContext;
    }

    /** An empty name chooses nothing. An unknown one is an error, so that a typo never reaches another cluster. */
    Entry entry(String section, String name) {
        Entry entry = name.isEmpty() ? Entry.NONE : section(section).get(name);
        if (entry == null) {
            String meant = NearMiss.among(names(section), name);
            throw Failure.usage("the kubeconfig has no " + section + " \"" + name + "\""
                    + (meant == null ? "" : "; did you mean \"" + meant + "\"?"));
        }
        return entry;
    }

    private Map<String, Entry> section(String name) {
        return Objects.requireNonNull(sections.get(name));
    }

    private void add(Path file) {
        Documents documents = Documents.read(file.toString(), read(file));
        if (documents.error() != null) {
            throw Failure.usage(documents.error().toString());
        }
        Node root = documents.nodes().isEmpty()
                ? new Node.Null(null)
                : documents.nodes().get(0);
        if (root instanceof Node.Null) {
            return;
        }
        if (!(root instanceof Mapping config)) {
            throw Failure.usage(file + " is not a kubeconfig");
        }
        if (currentContext.isEmpty()) {
            currentContext = config.text("current-context", "");
        }
        Path folder = file.toAbsolutePath().resolveSibling("");
        sections.forEach((section, entries) -> {
            for (Mapping named : config.mappings(section + "s")) {
                entries.putIfAbsent(named.text("name", ""), new Entry(named.mapping(section), folder));
            }
        });
    }

    static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw Failure.usage("cannot read " + file + ": " + Failure.reason(e));
        }
    }
}
