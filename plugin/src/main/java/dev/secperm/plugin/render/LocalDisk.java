package dev.secperm.plugin.render;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.input.InputFiles;
import dev.secperm.source.Disk;
import dev.secperm.source.RenderException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's files. Each is read once, so that a write can tell whether it has changed since. */
public final class LocalDisk implements Disk {
    private final Host host;
    private final Map<String, Optional<byte[]>> read = new ConcurrentHashMap<>();

    public LocalDisk(Host host) {
        this.host = host;
    }

    @Override
    public byte @Nullable [] read(String name) {
        return read.computeIfAbsent(Disk.clean(name), key -> {
                    Path file = path(name);
                    // What the shell gives for <(command) is a pipe.
                    if (!Files.isRegularFile(file)
                            && !(name.matches("/dev/.*|/proc/self/fd/.*") && Files.exists(file))) {
                        return Optional.empty();
                    }
                    try (InputStream in = Files.newInputStream(file)) {
                        return Optional.of(InputFiles.bytes(in));
                    } catch (IOException e) {
                        throw unreadable(name, e);
                    }
                })
                .orElse(null);
    }

    @Override
    public boolean isFolder(String name) {
        return Files.isDirectory(path(name));
    }

    @Override
    public List<String> list(String folder) {
        try (Stream<Path> entries = Files.list(path(folder))) {
            return entries.filter(entry -> !(Files.isSymbolicLink(entry) && Files.isDirectory(entry)))
                    .map(entry -> String.valueOf(entry.getFileName()))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw unreadable(folder, e);
        }
    }

    @Override
    public boolean within(String folder, String name) {
        Path existing = path(name);
        while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = existing.getParent();
        }
        try {
            return existing != null
                    && existing.toRealPath().startsWith(path(folder).toRealPath());
        } catch (IOException e) {
            return false;
        }
    }

    Path path(String name) {
        try {
            return host.path(name);
        } catch (InvalidPathException e) {
            throw new RenderException(name + " is not a path that this system can name");
        }
    }

    static RenderException unreadable(String name, IOException e) {
        return new RenderException("cannot read " + name + ": " + Failure.reason(e));
    }
}
