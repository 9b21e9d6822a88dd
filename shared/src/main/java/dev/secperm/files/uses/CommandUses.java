package dev.secperm.files.uses;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Stat;
import dev.secperm.files.commands.Commands;
import dev.secperm.files.commands.FileWrite;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.manifest.Field;
import dev.secperm.workload.UnixPaths;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that any command runs, names or writes, whatever the program. */
final class CommandUses {
    private static final Set<String> NOT_READERS = Set.of(
            "test",
            "ls",
            "stat",
            "echo",
            "printf",
            "rm",
            "rmdir",
            "mkdir",
            "touch",
            "ln",
            "chmod",
            "chown",
            "chgrp",
            "find",
            "tee",
            "which",
            "dirname",
            "basename",
            "readlink",
            "realpath",
            "mountpoint");

    /** A flag such as {@code --plugins=/x} names a directory that the program can do without. */
    private static final Pattern OPTIONAL_DIRECTORY =
            Pattern.compile("(?i)-[\\w.-]*(dir|dirs|directory|folder|templates|libraries|plugins)=.*/[^./]*");

    private final ContainerContext context;
    private final Set<FileUse> uses = new LinkedHashSet<>();

    private CommandUses(ContainerContext context) {
        this.context = context;
    }

    static List<FileUse> of(ContainerContext context) {
        CommandUses finder = new CommandUses(context);
        context.commands().forEach(finder::addCommand);
        context.environment().all().forEach(finder::addVariable);
        return Lists.join(List.copyOf(finder.uses), ImageHabits.of(context));
    }

    private void addCommand(Invocation command) {
        FileEntry program = command.program();
        if (program != null
                && (!program.inImage() || (program.present() && command.heeded() && !command.conditional()))) {
            uses.add(use(command, program.path(), FileUse.Need.EXECUTE, "runs", null));
        }
        List<FileWrite> writes = FileWrite.of(command);
        writes.forEach(write -> addWrite(command, write));
        if (NOT_READERS.contains(command.name()) || (Commands.isShell(command) && command.hasOption("c"))) {
            return;
        }
        addNamed(command, writes);
    }

    private void addNamed(Invocation command, List<FileWrite> writes) {
        for (String word : command.arguments()) {
            String value = word.startsWith("/") ? word : word.substring(word.lastIndexOf('=') + 1);
            String path = (value.startsWith("/") || value.startsWith("./"))
                            && !OPTIONAL_DIRECTORY.matcher(word).matches()
                    ? command.path(value)
                    : null;
            FileEntry file = path == null ? null : context.find(path);
            if (file != null
                    && holdsInput(file)
                    && !UnixPaths.name(file.path()).contains("%")
                    && !Lists.any(writes, write -> write.path().equals(file.path()))) {
                uses.add(use(command, file.path(), FileUse.Need.READ, "names", null));
            }
        }
    }

    private void addWrite(Invocation command, FileWrite write) {
        FileUse.Need need = switch (write.way()) {
            case ATTRIBUTES -> FileUse.Need.ALTER;
            case REMOVAL -> FileUse.Need.REMOVE;
            case FILE -> FileUse.Need.WRITE;
            case DIRECTORY ->
                command.hasOption("pd") && context.image().wasRead() ? FileUse.Need.MKDIR : FileUse.Need.WRITE;
        };
        if (need == FileUse.Need.ALTER && !command.heeded()) {
            return;
        } else if (context.mounts().mountOf(write.path()) != null) {
            uses.add(use(command, write.path(), need, write.verb(), write.target()));
            return;
        }
        boolean read = context.image().wasRead();
        // Commands that a script may skip are not judged. Nor is `rm` in an unread image, where the file may not
        // exist.
        if (context.judgesImage()
                && context.mounts().inImage(write.path())
                && !command.conditional()
                && (read || !command.name().equals("rm"))
                && !write.path().equals("/")) {
            List<Condition> doubts = Lists.join(
                    Premise.SCRIPT_MINDS.unless(command.heeded()),
                    Premise.NOT_IN_IMAGE.unless(
                            read || write.way() != FileWrite.Way.DIRECTORY || !command.hasOption("p"), write.path()));
            uses.add(new FileUse(
                    write.path(),
                    need,
                    null,
                    command.by(),
                    Lists.join(command.course().doubts(), doubts),
                    cause(command, write.verb(), write.path(), Evidence.DERIVED),
                    read ? write.target() : null));
        }
    }

    private FileUse use(Invocation command, String path, FileUse.Need need, String verb, @Nullable FileEntry target) {
        Invocation.Origin origin = command.origin();
        List<Condition> doubts = need == FileUse.Need.EXECUTE && origin.viaEntrypoint()
                ? List.of(Premise.RUNS_FIRST_ARGUMENT.of())
                : Premise.SCRIPT_MINDS.unless(!command.conditional());
        Identity dropped = origin.viaEntrypoint() && need == FileUse.Need.READ && !Commands.isShell(command)
                ? context.dropped()
                : null;
        return new FileUse(
                path,
                need,
                null,
                dropped == null ? command.by() : dropped,
                Lists.join(command.course().doubts(), doubts),
                cause(command, verb, path, doubts.isEmpty() ? Evidence.DERIVED : Evidence.SUSPECTED),
                target);
    }

    private static Cause cause(Invocation command, String verb, String path, Evidence grade) {
        return Cause.written(
                        command.origin().label() + " " + verb + " " + path,
                        command.origin().at())
                .graded(grade);
    }

    private void addVariable(Field<String> variable) {
        String value = variable.value();
        FileEntry file = value.startsWith("/") && !value.contains("$")
                ? context.mounts().resolve(UnixPaths.absolute(value))
                : null;
        if (file != null && holdsInput(file) && file.presence() != FileEntry.Presence.MISSING) {
            uses.add(new FileUse(
                    file.path(),
                    FileUse.Need.READ,
                    null,
                    context.identity(),
                    List.of(),
                    Cause.written(variable.name() + " names " + file.path(), variable.at())
                            .graded(Evidence.DERIVED)));
        }
    }

    /**
     * Whether a path that a command names is taken for an input. It may be an output, unless the file exists or a
     * projected volume should hold it.
     */
    static boolean holdsInput(FileEntry file) {
        if (file.mount().backing().projected()) {
            return file.stat().type() == Stat.Type.FILE || file.presence() == FileEntry.Presence.MISSING;
        }
        return file.present() && file.stat().type() == Stat.Type.FILE;
    }
}
