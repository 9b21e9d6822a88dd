package dev.secperm.files.uses;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.image.Image;
import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What an image's program reads and writes by default, according to the images table or to hints in an image that was read. */
final class ImageHabits {
    private static final List<String> WRITTEN_VARIABLES =
            List.of("TMPDIR", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME");

    /** An empty directory in these places is no sign of a write: it is part of a package, or of a home that may never be used. */
    private static final List<String> NO_HINTS = List.of(
            "*/node_modules/*", "*/site-packages/*", "*/.*", "/home/*", "/usr/share/*", "/usr/lib/*", "*/vendor/*");

    private final ContainerContext context;
    private final Identity program;
    private final String image;
    private final List<FileUse> uses = new ArrayList<>();

    private ImageHabits(ContainerContext context) {
        this.context = context;
        this.program = context.image().wasRead()
                ? Objects.requireNonNullElse(context.dropped(), context.identity())
                : context.identity();
        this.image = "image " + context.container().image();
    }

    static List<FileUse> of(ContainerContext context) {
        KnownImage known = context.image().usual();
        Image read = context.image().read();
        if (known == null && read == null) {
            return List.of();
        }
        ImageHabits habits = new ImageHabits(context);
        boolean serves = context.container().role() != Container.Role.INIT;
        if (known != null) {
            habits.addEntrypointReads(known);
            if (context.judgesImage()
                    && serves
                    && (context.entrypointRuns() || !known.rewrites().isEmpty())) {
                habits.addOwnDirectories(known);
            }
            if (read == null ? context.commands().get(0).executable().isEmpty() : context.entrypointRuns()) {
                context.dataDirectories().forEach(habits::addData);
            }
        } else if (read != null && serves && context.entrypointRuns()) {
            habits.addHints(read);
        }
        return habits.uses;
    }

    /** Root could read these, but the entrypoint opens them only after it has become another user. */
    private void addEntrypointReads(KnownImage known) {
        Identity dropped = context.dropped();
        for (String written :
                dropped == null ? List.<String>of() : known.entrypoint().reads()) {
            String pattern = context.expand(written);
            for (FileEntry file : pattern == null
                    ? List.<FileEntry>of()
                    : Lists.filter(context.mounts().matching(pattern), CommandUses::holdsInput)) {
                uses.add(new FileUse(
                        file.path(),
                        FileUse.Need.READ,
                        null,
                        Objects.requireNonNull(dropped),
                        List.of(),
                        Cause.derived("the entrypoint of " + context.container().image() + " reads " + written
                                + " to set up a new database")));
            }
        }
    }

    /** An entrypoint that starts as root hands the directory to its user, which only a read-only mount prevents. */
    private void addData(String path) {
        Mount mount = context.mounts().mountOf(path);
        if (mount == null && context.judgesImage()) {
            addInImage(path, Premise.USUAL_IMAGE.of(), Cause.assumed(image + " keeps its data in " + path));
        } else if (mount != null && (mount.readOnly() || context.image().wasRead() || context.dropped() == null)) {
            uses.add(new FileUse(
                    context.mounts().real(path),
                    FileUse.Need.WRITE,
                    null,
                    program,
                    List.of(),
                    Cause.derived(image + " keeps its data in " + path)));
        }
    }

    private void addOwnDirectories(KnownImage known) {
        Lists.filter(Lists.join(known.scratch(), known.rewrites()), this::leftToImage)
                .forEach(path -> addInImage(
                        path, Premise.USUAL_IMAGE.of(), Cause.assumed(image + " writes " + path + " when it starts")));
    }

    private void addHints(Image read) {
        Map<String, String> hints = new LinkedHashMap<>();
        read.config().volumes().forEach(path -> hints.put(path, image + " declares VOLUME " + path));
        for (String name : WRITTEN_VARIABLES) {
            Field<String> variable = context.environment().field(name);
            if (variable != null && variable.value().matches("/[^$]*")) {
                hints.putIfAbsent(
                        UnixPaths.absolute(variable.value()), name + " names " + UnixPaths.absolute(variable.value()));
            }
        }
        Long own = read.uid();
        if (own != null
                && own != 0
                && (!own.equals(program.uid()) || context.container().readOnlyRootFilesystem())) {
            Lists.filter(read.files().emptyDirectoriesOf(own), path -> !Glob.any(NO_HINTS, path))
                    .forEach(path ->
                            hints.putIfAbsent(path, image + " has an empty directory " + path + " for its own user"));
        }
        hints.forEach((path, why) -> {
            if (leftToImage(path)) {
                addInImage(path, Premise.WRITES_THERE.of(), Cause.of(why, Evidence.SUSPECTED));
            }
        });
    }

    /** False if the pod mounts something in the directory, since its author has then chosen where the program writes. */
    private boolean leftToImage(String path) {
        return !Lists.any(context.mounts().mounts(), mount -> UnixPaths.within(path, mount.path()));
    }

    private void addInImage(String path, Condition doubt, Cause cause) {
        if (context.mounts().inImage(path)) {
            uses.add(
                    new FileUse(context.mounts().real(path), FileUse.Need.WRITE, null, program, List.of(doubt), cause));
        }
    }
}
