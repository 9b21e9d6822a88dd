package dev.secperm.plugin.render;

import dev.secperm.plugin.host.Host;
import dev.secperm.source.kustomize.Kustomize;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.FileUtils;

/** The kustomize in the kubectl on the user's PATH. It runs no plugin, since it is never given the flags for that. */
public final class KustomizeProgram implements Kustomize {
    private final Program kubectl;
    private final Host host;
    private final Scratch scratch;

    public KustomizeProgram(Host host, Scratch scratch, Duration limit) {
        this.kubectl = new Program("kubectl", "a kustomization needs kubectl, which is not on PATH", host, limit);
        this.host = host;
        this.scratch = scratch;
    }

    @Override
    public byte[] build(String folder) {
        return kubectl.once(
                folder, () -> kubectl.run(List.of("kustomize", host.path(folder).toString()), this::relative));
    }

    @Override
    public byte[] build(String folder, Map<String, byte[]> files) {
        Map<String, ByteBuffer> contents = new HashMap<>();
        files.forEach((name, bytes) -> contents.put(name, ByteBuffer.wrap(bytes)));
        return kubectl.once(List.of(folder, contents), () -> {
            Map<String, byte[]> mirrored = new HashMap<>();
            files.forEach((name, bytes) -> mirrored.put(fromRoot(name), bytes));
            Path copy = scratch.folder(mirrored);
            try {
                return kubectl.run(
                        List.of(
                                "kustomize",
                                "--load-restrictor=LoadRestrictionsNone",
                                copy.resolve(fromRoot(folder)).toString()),
                        said -> relative(said.replace(copy.toString(), "")));
            } finally {
                FileUtils.deleteQuietly(copy.toFile());
            }
        });
    }

    private String fromRoot(String name) {
        Path whole = host.path(name).normalize();
        return Objects.requireNonNull(whole.getRoot()).relativize(whole).toString();
    }

    private String relative(String said) {
        return host.folder().getParent() == null ? said : said.replace(host.folder() + File.separator, "");
    }
}
