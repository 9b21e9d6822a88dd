package dev.secperm.plugin.cli;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.images.ImageSettings;
import dev.secperm.plugin.images.content.Platform;
import dev.secperm.plugin.images.registry.Mirrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where images may be read from. */
final class ImageFlags {
    @Option(
            names = "--pull",
            arity = "0..1",
            paramLabel = "BOOL",
            fallbackValue = "true",
            description = "Read images from their registries. Also SECPERM_PULL=true.")
    @Nullable
    Boolean pull;

    @Option(
            names = "--images",
            paramLabel = "[IMAGE=]PATH",
            description = "Read images from an OCI layout or a `docker save` archive. Repeatable.")
    List<String> paths = new ArrayList<>();

    @Option(
            names = "--platform",
            paramLabel = "linux/ARCH",
            description = "Which build of an image to read. Default: the node's, or linux/amd64.")
    @Nullable
    String platform;

    @Option(
            names = "--registry-mirror",
            paramLabel = "[PREFIX=]HOST",
            description = "Pull what starts with PREFIX (default docker.io) from there. Repeatable.")
    List<String> mirrors = new ArrayList<>();

    @Option(names = "--pull-secrets", description = "With --pull: log in with the pods' imagePullSecrets too.")
    boolean pullSecrets;

    ImageSettings settings(Host host) {
        String variable = host.variable("SECPERM_PULL").strip().toLowerCase(Locale.ROOT);
        if (!variable.matches("|true|false|1|0")) {
            throw Failure.usage("SECPERM_PULL takes true or false");
        }
        boolean pulls = pull != null ? pull : variable.matches("true|1");
        Platform chosen = platform == null ? null : Platform.parse(platform);
        if (platform != null && chosen == null) {
            throw Failure.usage("--platform takes a Linux platform, such as linux/arm64 or linux/arm/v7");
        } else if (!pulls && (pullSecrets || !mirrors.isEmpty())) {
            throw Failure.usage((pullSecrets ? "--pull-secrets" : "--registry-mirror") + " needs --pull");
        }
        return new ImageSettings(paths, pulls, Mirrors.parse(mirrors), chosen, pullSecrets);
    }

    /** The flags that another command needs to see the same images. */
    List<String> context() {
        List<String> words = new ArrayList<>(pull == null ? List.of() : List.of(pull ? "--pull" : "--pull=false"));
        paths.forEach(path -> words.addAll(List.of("--images", path)));
        words.addAll(platform == null ? List.of() : List.of("--platform", platform));
        mirrors.forEach(mirror -> words.addAll(List.of("--registry-mirror", mirror)));
        words.addAll(pullSecrets ? List.of("--pull-secrets") : List.of());
        return words;
    }
}
