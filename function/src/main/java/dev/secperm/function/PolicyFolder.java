package dev.secperm.function;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Resource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Policies and namespaces from the YAML and JSON files of a folder. A file that turns bad keeps its last good content. */
final class PolicyFolder {
    private static final Logger LOG = Logger.getLogger(PolicyFolder.class);

    private record Loaded(ByteBuffer bytes, List<Resource> objects) {}

    private final Path folder;
    private final PolicyStore store;
    private Map<Path, Loaded> files = Map.of();
    private boolean failing;

    PolicyFolder(Path folder, PolicyStore store) {
        this.folder = folder;
        this.store = store;
    }

    void read() {
        Map<Path, Loaded> next = new TreeMap<>();
        try (Stream<Path> listing = Files.list(folder)) {
            for (Path file : listing.filter(
                            path -> String.valueOf(path.getFileName()).matches("[^.].*\\.(ya?ml|json)")
                                    && Files.isRegularFile(path))
                    .toList()) {
                next.put(file, load(file, Files.readAllBytes(file)));
            }
        } catch (IOException | UncheckedIOException e) {
            if (!failing) {
                LOG.warn("cannot read " + folder + ", so the policies stay as they are: " + e);
            }
            failing = true;
            return;
        }
        failing = false;
        if (!next.equals(files) || !store.loaded()) {
            files = next;
            List<Resource> objects = next.values().stream()
                    .flatMap(file -> file.objects.stream())
                    .toList();
            Map<String, Resource> namespaces = objects.stream()
                    .filter(object -> object.kind() == Kind.NAMESPACE)
                    .collect(Collectors.toMap(object -> object.ref().name(), object -> object, (first, last) -> last));
            store.namespaces().putAll(namespaces);
            store.namespaces().keySet().retainAll(namespaces.keySet());
            store.replace(
                    objects.stream()
                            .filter(object -> object.kind() == Kind.MUTATION || object.kind() == Kind.IDENTITY_POLICY)
                            .toList(),
                    false);
        }
    }

    private Loaded load(Path file, byte[] bytes) {
        Loaded earlier = files.get(file);
        if (earlier != null && earlier.bytes.equals(ByteBuffer.wrap(bytes))) {
            return earlier;
        }
        Manifests manifests = new Manifests("default", false).add(file.toString(), bytes);
        manifests.errors().forEach(error -> LOG.warn(error.toString()));
        return new Loaded(
                ByteBuffer.wrap(bytes),
                manifests.errors().isEmpty() || earlier == null ? manifests.resources() : earlier.objects);
    }
}
