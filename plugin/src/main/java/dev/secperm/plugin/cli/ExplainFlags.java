package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.files.identity.ImageUsers;
import dev.secperm.plugin.host.Failure;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What to explain, and what to assume of it. */
final class ExplainFlags {
    @Parameters(paramLabel = "TARGET", hidden = true)
    List<String> targets = new ArrayList<>();

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "A file or folder to judge, or - for standard input. Repeatable.")
    List<String> files = new ArrayList<>();

    @Option(
            names = {"-R", "--recursive"},
            description = "Read folders within folders too.")
    boolean recursive;

    @Option(
            names = "--given",
            paramLabel = "FILE",
            description = "Objects that already exist. They are context and get no findings. Repeatable.")
    List<String> given = new ArrayList<>();

    @Option(names = "--live", description = "With -f: read the context from the cluster.")
    boolean live;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Explain the objects with these labels.")
    @Nullable
    String selector;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Look in every namespace.")
    boolean allNamespaces;

    @Option(
            names = {"-c", "--container"},
            paramLabel = "NAME",
            description = "Explain only this container.")
    @Nullable
    String container;

    @Option(
            names = "--path",
            paramLabel = "PATH",
            description = "Explain only this path in the container, with its causes.")
    @Nullable
    String path;

    @Option(names = "--observe", description = "Run id, ls and stat in the containers, and use what they show.")
    boolean observe;

    @Option(names = "--image-user", paramLabel = "IMAGE=UID[:GID]", description = "What an image runs as. Repeatable.")
    List<String> imageUsers = new ArrayList<>();

    @Option(
            names = "--kubernetes-version",
            paramLabel = "1.N",
            description = "Default: the server's, or 1.34 without one.")
    @Nullable
    String kubernetesVersion;

    void validate() {
        if (targets.isEmpty() == files.isEmpty()) {
            throw Failure.usage(
                    files.isEmpty()
                            ? "say what to explain, as in `kubectl secperm explain pod NAME` or `kubectl secperm explain -f FILE`"
                            : "give either -f or a TYPE and NAME; each further file needs its own -f");
        }
        if (!files.isEmpty() && (observe || selector != null || allNamespaces)) {
            throw Failure.usage("--observe, -l and -A are for objects in a cluster, not for -f");
        }
        if (Collections.frequency(Lists.join(files, given), "-") > 1) {
            throw Failure.usage("standard input can be read only once");
        }
        if (path != null && !path.startsWith("/")) {
            throw Failure.usage("--path takes an absolute path in the container");
        }
    }

    boolean usesCluster() {
        return live || !targets.isEmpty();
    }

    @Nullable
    String cleanPath() {
        return path == null ? null : UnixPaths.absolute(path);
    }

    ImageUsers imageUsers() {
        try {
            return ImageUsers.parse(imageUsers);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--image-user: " + e.getMessage());
        }
    }

    @Nullable
    KubernetesVersion version() {
        KubernetesVersion version = kubernetesVersion == null ? null : KubernetesVersion.parse(kubernetesVersion);
        if (kubernetesVersion != null && version == null) {
            throw Failure.usage("--kubernetes-version takes a version such as 1.33");
        }
        return version;
    }
}
