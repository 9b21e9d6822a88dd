package dev.secperm.plugin.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.plugin.host.Host;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Builds a kustomization with the user's own kubectl. */
public final class Kustomize {
    private static final String NAME_START = "<kustomize ";

    private Kustomize() {}

    /** What positions give as the file of the objects that are built. */
    static String outputName(String folder) {
        return NAME_START + folder + ">";
    }

    /** Null if the name is that of a real file. */
    public static @Nullable String folderOf(String name) {
        return name.startsWith(NAME_START) ? name.substring(NAME_START.length(), name.length() - 1) : null;
    }

    static byte[] build(String folder, Host host) throws IOException {
        if (!Files.isDirectory(host.path(folder))) {
            throw new IOException("-k takes a folder with a kustomization.yaml");
        }
        Process kubectl;
        try {
            kubectl = host.process(
                            List.of("kubectl", "kustomize", host.path(folder).toString()))
                    .start();
        } catch (IOException e) {
            throw new IOException("-k needs kubectl on the path", e);
        }
        kubectl.getOutputStream().close();
        CompletableFuture<List<String>> said = CompletableFuture.supplyAsync(
                () -> kubectl.errorReader(UTF_8).lines().toList());
        try (InputStream built = kubectl.getInputStream()) {
            byte[] bytes = InputFiles.bytes(built);
            int exit = kubectl.onExit().join().exitValue();
            said.join().forEach(line -> host.tell("kustomize", line));
            if (exit != 0) {
                throw new IOException("kubectl kustomize failed");
            }
            return bytes;
        }
    }
}
