package dev.secperm.plugin.cli;

import dev.secperm.crash.PastedText;
import dev.secperm.crash.Sign;
import dev.secperm.engine.Assumptions;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.ProvedHelp;
import dev.secperm.image.ImageReader;
import dev.secperm.image.ImageUsers;
import dev.secperm.image.Images;
import dev.secperm.manifest.Nodes;
import dev.secperm.plugin.host.Failure;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.KubernetesVersion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The files to judge, their context, and what to assume of the cluster. */
final class InputFlags {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "A file or folder to judge, or - for standard input. Repeatable.")
    List<String> files = new ArrayList<>();

    @Option(
            names = {"-k", "--kustomize"},
            paramLabel = "DIR",
            description = "Judge what `kubectl kustomize DIR` builds.")
    List<String> kustomizations = new ArrayList<>();

    @Mixin
    ChartFlags charts = new ChartFlags();

    @Option(
            names = {"-R", "--recursive"},
            description = "Read folders within folders too. explain and fix then follow Flux and Argo CD objects.")
    boolean recursive;

    @Option(
            names = "--given",
            paramLabel = "FILE",
            description = "Objects that already exist. They are context and get no findings. Repeatable.")
    List<String> given = new ArrayList<>();

    @Option(names = "--live", description = "With -f: read the context from the cluster.")
    boolean live;

    @Option(names = "--openshift", description = "Assume OpenShift's default SCCs, and a typical id range.")
    boolean openshift;

    @Option(
            names = "--actor",
            paramLabel = "USER",
            description = "Whose request is studied. Default: you, or without a cluster an ordinary user.")
    @Nullable
    String actor;

    @Option(names = "--actor-group", paramLabel = "GROUP", description = "A group of the actor. Repeatable.")
    List<String> actorGroups = new ArrayList<>();

    @Mixin
    ImageFlags images = new ImageFlags();

    @Option(names = "--image-user", paramLabel = "IMAGE=UID[:GID]", description = "What an image runs as. Repeatable.")
    List<String> imageUsers = new ArrayList<>();

    @Option(
            names = "--kubernetes-version",
            paramLabel = "1.N",
            description = "Default: the server's, or 1.34 without one.")
    @Nullable
    String kubernetesVersion;

    /** What the command has read of --error. */
    PastedText pasted = PastedText.NONE;

    /** The requests of {@code --can}. */
    List<Permission> asked = List.of();

    /** The container that the error is about, if the user says. */
    @Nullable
    String container;

    /** Whether the API server is asked about each pod, beside the replay. */
    boolean dryRuns;

    /** Whether the command can judge several worlds. */
    boolean mayFollow;

    /** Whether the subjects will be explained, so that what they need may be fetched early. */
    boolean explains;

    boolean any() {
        return !files.isEmpty() || renders();
    }

    boolean renders() {
        return !kustomizations.isEmpty() || charts.chart != null;
    }

    /** Whether Flux and Argo CD objects are followed to what they deploy. */
    boolean follows() {
        return mayFollow && (recursive || !charts.shelves.isEmpty());
    }

    /** Whether all that is judged stands in files. */
    boolean editable() {
        return !files.contains("-") && !renders();
    }

    void requireFiles(String command) {
        if (!any()) {
            throw Failure.usage("say what to read, as in `kubectl secperm " + command + " -f FILE`");
        }
    }

    /** The flags that another command needs to see the same context. */
    List<String> context() {
        List<String> words = new ArrayList<>();
        Nodes.mapping("-R", recursive, "--live", live, "--openshift", openshift, ProvedHelp.DRY_RUN, dryRuns)
                .fields()
                .forEach((flag, on) -> words.addAll(Boolean.TRUE.equals(Nodes.scalar(on)) ? List.of(flag) : List.of()));
        BiConsumer<String, Stream<String>> add =
                (flag, values) -> values.forEach(value -> words.addAll(List.of(flag, value)));
        add.accept("-k", kustomizations.stream());
        words.addAll(charts.context());
        add.accept("--given", given.stream());
        add.accept("--actor", Stream.ofNullable(actor));
        add.accept("--actor-group", actorGroups.stream());
        add.accept("--image-user", imageUsers.stream());
        add.accept("--kubernetes-version", Stream.ofNullable(kubernetesVersion));
        return Lists.join(words, images.context());
    }

    /** The {@code others} are the files that the command's other flags name. */
    void requireOneStandardInput(List<String> others) {
        if (Collections.frequency(Lists.join(Lists.join(files, given), Lists.join(charts.values, others)), "-") > 1) {
            throw Failure.usage("standard input can be read only once");
        }
    }

    Assumptions assumptions() {
        requireOneStandardInput(List.of());
        try {
            return new Assumptions(
                    new Images(ImageUsers.parse(imageUsers), ImageReader.NONE),
                    openshift
                            || (!live
                                    && any()
                                    && Lists.any(pasted.messages().signs(), sign -> sign.type() == Sign.Type.SCC)),
                    actor == null && actorGroups.isEmpty()
                            ? null
                            : User.authenticated(Objects.toString(actor, ""), actorGroups));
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
