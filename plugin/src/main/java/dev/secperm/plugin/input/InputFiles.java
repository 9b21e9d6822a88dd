package dev.secperm.plugin.input;

import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Limits;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Position;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads {@code -f} and {@code --given} arguments as kubectl reads {@code -f}. */
public final class InputFiles {
    private static final String STDIN = "<stdin>";
    private static final List<String> EXTENSIONS = List.of(".yaml", ".yml", ".json");

    private final Host host;
    private final boolean recursive;
    private final Manifests manifests;
    private final Map<Path, String> scaffolding = new HashMap<>();
    private final Set<Path> seen = new HashSet<>();
    private final Map<String, String> skipped = new LinkedHashMap<>();

    private InputFiles(Host host, boolean recursive, Manifests manifests) {
        this.host = host;
        this.recursive = recursive;
        this.manifests = manifests;
    }

    /** Returns the files and folders that were passed over, each with what it is. */
    public static Map<String, String> read(List<String> arguments, boolean recursive, Manifests manifests, Host host) {
        InputFiles files = new InputFiles(host, recursive, manifests);
        arguments.forEach(files::add);
        return files.skipped;
    }

    private void add(String argument) {
        try {
            if (argument.equals("-")) {
                manifests.add(STDIN, bytes(host.in()));
            } else if (argument.matches("https?://.*")) {
                fail(argument, "secperm fetches no URL; download it, or pipe it to -f -");
            } else if (Files.isDirectory(host.path(argument))) {
                List<String> roots = GitRoot.of(argument, host).roots();
                addFolder(
                        Path.of(argument),
                        host.path(roots.get(roots.size() - 1)).toRealPath());
            } else {
                addFile(Path.of(argument), false);
            }
        } catch (IOException e) {
            fail(argument.equals("-") ? STDIN : argument, Failure.reason(e));
        } catch (InvalidPathException e) {
            fail(argument, "not a path that this system can name; is the locale's encoding UTF-8?");
        }
    }

    private void addFolder(Path folder, Path repository) {
        List<Path> children;
        try (Stream<Path> listing = Files.list(host.folder().resolve(folder))) {
            children = listing.map(child -> folder.resolve(child.getFileName()))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            fail(folder.toString(), Failure.reason(e));
            return;
        }
        scaffolding.putAll(Scaffolding.among(children, host.folder()));
        for (Path child : children) {
            String what = scaffolding.get(child.normalize());
            Path real = host.folder().resolve(child);
            if (what != null && (recursive || !Files.isDirectory(real))) {
                skipped.put(child.toString(), what);
            } else if (!Files.isDirectory(real)) {
                if (EXTENSIONS.stream().anyMatch(child.toString()::endsWith)) {
                    addFound(child, repository);
                }
            } else if (recursive && !Files.isSymbolicLink(real) && !child.endsWith(".git")) {
                addFolder(child, repository);
            }
        }
    }

    /** A whole repository is not trusted, so its links are not followed out of it. */
    private void addFound(Path file, Path repository) {
        Path real = host.folder().resolve(file);
        try {
            if (recursive && Files.isSymbolicLink(real) && !real.toRealPath().startsWith(repository)) {
                skipped.put(
                        file.toString(), "a link to a file outside the repository; name it with -f to have it read");
            } else {
                addFile(file, true);
            }
        } catch (IOException e) {
            fail(file.toString(), Failure.reason(e));
        }
    }

    private void addFile(Path file, boolean found) {
        if (!seen.add(host.folder().resolve(file).normalize())) {
            return;
        }
        try (InputStream in = Files.newInputStream(host.folder().resolve(file))) {
            if (found) {
                manifests.addFound(file.toString(), bytes(in));
            } else {
                manifests.add(file.toString(), bytes(in));
            }
        } catch (IOException e) {
            fail(file.toString(), Failure.reason(e));
        }
    }

    public static byte[] bytes(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(Limits.MAX_BYTES + 1);
        if (bytes.length > Limits.MAX_BYTES) {
            throw new IOException("it is over " + (Limits.MAX_BYTES >> 20) + " megabytes; split it");
        }
        return bytes;
    }

    private void fail(String file, String reason) {
        manifests.addError(new InputError(new Position(file, 1, 1), "cannot read it: " + reason));
    }
}
