package dev.secperm.plugin.render;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.source.RenderException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** A private folder for what helm and kustomize must be given as files. It is made when first needed, and removed at the end. */
public final class Scratch implements AutoCloseable {
    private final Host host;
    private final Thread onSignal = new Thread(this::remove);
    private @Nullable Path root;

    public Scratch(Host host) {
        this.host = host;
    }

    /** A new folder with these files. */
    Path folder(Map<String, byte[]> files) {
        try {
            Path folder = Files.createTempDirectory(root(), "d");
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                Path target = folder.resolve(file.getKey());
                Files.createDirectories(Objects.requireNonNull(target.getParent()));
                Files.write(target, file.getValue());
            }
            return folder;
        } catch (IOException e) {
            throw new RenderException("cannot write a temporary file: " + Failure.reason(e));
        }
    }

    private synchronized Path root() throws IOException {
        if (root == null) {
            String chosen = host.variable("TMPDIR");
            root = (chosen.isEmpty()
                            ? Files.createTempDirectory("secperm")
                            : Files.createTempDirectory(host.path(chosen), "secperm"))
                    .toRealPath();
            Runtime.getRuntime().addShutdownHook(onSignal);
        }
        return root;
    }

    @Override
    public synchronized void close() {
        if (root != null) {
            remove();
            Runtime.getRuntime().removeShutdownHook(onSignal);
            root = null;
        }
    }

    private void remove() {
        FileUtils.deleteQuietly(root == null ? null : root.toFile());
    }
}
