package dev.secperm.files.uses;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Stat;
import dev.secperm.files.commands.Commands;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The mounted files that any command runs, names or writes, whatever the program. */
final class CommandUses {
    private static final Set<String> NOT_READERS = Set.of(
            "[",
            "[[",
            "test",
            "ls",
            "stat",
            "echo",
            "printf",
            "rm",
            "mkdir",
            "touch",
            "ln",
            "chmod",
            "chown",
            "chgrp",
            "export",
            "local",
            "readonly",
            "declare",
            "cd",
            "find",
            "tee");

    /** Programs do without a directory of templates or plugins that is not there. */
    private static final Pattern OPTIONAL_DIRECTORY =
            Pattern.compile("(?i)-[\\w.-]*(dir|dirs|directory|folder|templates|libraries|plugins)=.*/[^./]*");

    private final ContainerContext context;
    private final List<FileUse> uses = new ArrayList<>();

    private CommandUses(ContainerContext context) {
        this.context = context;
    }

    static List<FileUse> of(ContainerContext context) {
        CommandUses finder = new CommandUses(context);
        context.commands().forEach(finder::addCommand);
        context.environment().all().forEach(finder::addVariable);
        finder.addEntrypointReads();
        finder.addImageHabits();
        return finder.uses;
    }

    private void addCommand(Invocation command) {
        String name = command.name();
        if (command.executable().contains("/")) {
            add(command, command.executable(), FileUse.Need.EXECUTE, "runs");
        }
        command.outputs().forEach(output -> add(command, output, FileUse.Need.WRITE, "writes"));
        List<String> operands = command.operands();
        List<String> written = switch (name) {
            case "mkdir", "touch", "tee", "rm" -> operands;
            case "cp", "mv", "install", "ln" ->
                operands.isEmpty() ? operands : operands.subList(operands.size() - 1, operands.size());
            case "sed" -> command.hasOption("i") ? operands.stream().skip(1).toList() : List.of();
            default -> List.of();
        };
        written.forEach(word -> add(command, word, FileUse.Need.WRITE, "runs " + name + " on"));
        if (command.heeded() && List.of("chmod", "chown", "chgrp").contains(name)) {
            operands.stream().skip(1).forEach(word -> add(command, word, FileUse.Need.ALTER, "runs " + name + " on"));
        }
        if (!NOT_READERS.contains(name) && !(Commands.isShell(command) && command.hasOption("c"))) {
            for (String word : command.arguments()) {
                String value = word.startsWith("/") ? word : word.substring(word.lastIndexOf('=') + 1);
                if (!written.contains(word)
                        && (value.startsWith("/") || value.startsWith("./"))
                        && !OPTIONAL_DIRECTORY.matcher(word).matches()) {
                    add(command, value, FileUse.Need.READ, "names");
                }
            }
        }
    }

    private void add(Invocation command, String word, FileUse.Need need, String verb) {
        String path = command.path(word);
        FileEntry file = path == null ? null : context.mounts().resolve(path);
        if (path != null && file == null) {
            addInImage(command, path, need, verb);
        }
        if (path == null
                || file == null
                || (need == FileUse.Need.READ
                        && (!holdsInput(file) || UnixPaths.name(path).contains("%")))) {
            return;
        }
        if (command.name().equals("mkdir") && file.mountPoint()) {
            return;
        }
        // The mode that a script leaves on a file does not tell whether it could write that file. The directory does.
        if (need != FileUse.Need.WRITE || !ownWork(file)) {
            uses.add(use(command, path, need, verb + " " + path));
        } else if (!ownWork(context.mounts().top(file.mount()))) {
            uses.add(use(command, file.mount().path(), need, verb + " " + path));
        }
    }

    /** What a script may skip, and what {@code rm} may find gone already, is left aside. */
    private void addInImage(Invocation command, String path, FileUse.Need need, String verb) {
        if (!context.judgesImage()
                || !context.mounts().inImage(path)
                || command.conditional()
                || command.name().equals("rm")
                || path.equals("/")) {
            return;
        }
        List<Condition> doubts = Lists.join(
                Premise.SCRIPT_MINDS.unless(command.heeded()),
                Premise.NOT_IN_IMAGE.unless(!command.name().equals("mkdir") || !command.hasOption("p"), path));
        uses.add(new FileUse(
                path,
                need,
                null,
                context.identity(),
                doubts,
                Cause.written(
                                command.origin().label() + " " + verb + " " + path,
                                command.origin().at())
                        .graded(Evidence.DERIVED)));
    }

    private boolean ownWork(FileEntry file) {
        FileEntry before = context.atStart().resolve(file.path());
        return file.presence() == FileEntry.Presence.PRESENT
                && file.predicted() == null
                && before != null
                && !before.inode().equals(file.inode());
    }

    private FileUse use(Invocation command, String path, FileUse.Need need, String deed) {
        Invocation.Origin origin = command.origin();
        List<Condition> doubts = Premise.SCRIPT_MINDS.unless(!command.conditional());
        if (need == FileUse.Need.EXECUTE && origin.viaEntrypoint()) {
            doubts = List.of(Premise.RUNS_FIRST_ARGUMENT.of());
        }
        Identity dropped = origin.viaEntrypoint() && need == FileUse.Need.READ && !Commands.isShell(command)
                ? context.dropped()
                : null;
        Cause cause = Cause.written(origin.label() + " " + deed, origin.at())
                .graded(doubts.isEmpty() ? Evidence.DERIVED : Evidence.SUSPECTED);
        return new FileUse(path, need, null, dropped == null ? context.identity() : dropped, doubts, cause);
    }

    private void addVariable(Field<String> variable) {
        String value = variable.value();
        FileEntry file = value.startsWith("/") && !value.contains("$")
                ? context.mounts().resolve(UnixPaths.absolute(value))
                : null;
        if (file != null && holdsInput(file) && file.presence() != FileEntry.Presence.MISSING) {
            Cause cause = Cause.written(variable.name() + " names " + file.path(), variable.at())
                    .graded(Evidence.DERIVED);
            uses.add(new FileUse(file.path(), FileUse.Need.READ, null, context.identity(), List.of(), cause));
        }
    }

    /** Root could read these, but the entrypoint opens them only after it has become another user. */
    private void addEntrypointReads() {
        KnownImage known = context.known();
        Identity dropped = context.dropped();
        if (known == null || dropped == null) {
            return;
        }
        for (String written : known.entrypoint().reads()) {
            String pattern = context.expand(written);
            for (FileEntry file :
                    pattern == null ? List.<FileEntry>of() : context.mounts().matching(pattern)) {
                if (holdsInput(file)) {
                    Cause cause = Cause.derived("the entrypoint of "
                            + context.container().image() + " reads " + written + " to set up a new database");
                    uses.add(new FileUse(file.path(), FileUse.Need.READ, null, dropped, List.of(), cause));
                }
            }
        }
    }

    private void addImageHabits() {
        KnownImage known = context.known();
        if (known != null
                && context.judgesImage()
                && context.container().role() != Container.Role.INIT
                && (context.entrypointRuns() || !known.rewrites().isEmpty())) {
            addOwnDirectories(known);
        }
        if (known == null || !context.commands().get(0).executable().isEmpty()) {
            return;
        }
        for (String path : context.dataDirectories()) {
            Mount mount = context.mounts().mountOf(path);
            // An entrypoint that starts as root hands the directory to its user, which only a read-only mount prevents.
            if (mount == null && context.judgesImage() && context.mounts().inImage(path)) {
                uses.add(new FileUse(
                        path,
                        FileUse.Need.WRITE,
                        null,
                        context.identity(),
                        List.of(Premise.USUAL_IMAGE.of()),
                        Cause.assumed("image " + context.container().image() + " keeps its data in " + path)));
            } else if (mount != null && (mount.readOnly() || context.dropped() == null)) {
                Cause cause = Cause.derived("image " + context.container().image() + " keeps its data in " + path);
                uses.add(new FileUse(path, FileUse.Need.WRITE, null, context.identity(), List.of(), cause));
            }
        }
    }

    /** A path that a command merely names may be an output, unless the file is there for it. */
    private static boolean holdsInput(FileEntry file) {
        if (file.mount().backing().projected()) {
            return file.stat().type() == Stat.Type.FILE || file.presence() == FileEntry.Presence.MISSING;
        }
        return file.presence() == FileEntry.Presence.PRESENT && file.stat().type() == Stat.Type.FILE;
    }

    /** Where the pod mounts something inside one, it has its own arrangement. */
    private void addOwnDirectories(KnownImage known) {
        for (String path : Lists.join(known.scratch(), known.rewrites())) {
            if (context.mounts().inImage(path)
                    && !Lists.any(context.mounts().mounts(), mount -> UnixPaths.within(path, mount.path()))) {
                uses.add(new FileUse(
                        path,
                        FileUse.Need.WRITE,
                        null,
                        context.identity(),
                        List.of(Premise.USUAL_IMAGE.of()),
                        Cause.assumed("image " + context.container().image() + " writes " + path + " when it starts")));
            }
        }
    }
}
