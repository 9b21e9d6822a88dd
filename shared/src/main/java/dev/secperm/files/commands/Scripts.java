package dev.secperm.files.commands;

import dev.secperm.evidence.Lists;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.image.Shebang;
import dev.secperm.manifest.Field;
import dev.secperm.shell.run.Call;
import dev.secperm.shell.run.Interpreter;
import dev.secperm.shell.run.Invoked;
import dev.secperm.shell.run.Outcome;
import dev.secperm.shell.run.Texts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the script that a command runs, in its own words, a ConfigMap or the image, and has it followed. */
record Scripts(Run run, Invocation command, Call call, boolean tested) {
    /** Null if it runs no script that is known. The number is the command's own. */
    @Nullable
    Outcome follow(int number) {
        ShellLine line = ShellLine.of(call.words());
        if (line != null && line.operands().isEmpty()) {
            return null;
        } else if (line != null && line.inline()) {
            List<String> operands = line.operands();
            Invocation.Origin outer = command.origin();
            return interpret(
                    line,
                    operands.size() > 1 ? operands.get(1) : "sh",
                    operands.get(0),
                    operands.subList(Math.min(2, operands.size()), operands.size()),
                    new Invocation.Origin(outer.label(), outer.at(), outer.main(), false, outer.inImage()));
        }
        String named =
                line == null ? null : command.path(line.operands().get(0).replace(Texts.UNKNOWN, Invocation.UNKNOWN));
        FileEntry file = line == null
                ? command.program()
                : named == null ? null : command.mounts().locate(named);
        Field<String> text = file == null ? null : textOf(file, command.mounts());
        return file == null || text == null ? null : followFile(line, file, text, number);
    }

    private @Nullable Outcome followFile(@Nullable ShellLine line, FileEntry file, Field<String> text, int number) {
        Shebang shebang = Shebang.of(text.value());
        FileEntry interpreter = line != null || shebang.words().isEmpty()
                ? null
                : Executables.find(command, shebang.interpreter(), null);
        if (interpreter != null && interpreter.inImage() && interpreter.presence() == FileEntry.Presence.MISSING) {
            run.fail(number, whole -> new FailedCommand.NotFound(whole, shebang.interpreter()));
        }
        // Of a program, only the options that it was built with are kept.
        boolean bare =
                shebang.words().isEmpty() && (!file.inImage() || file.path().endsWith("sh"));
        ShellLine options = line != null ? line : ShellLine.of(bare ? List.of("sh") : shebang.words());
        List<String> words = line == null ? call.words() : line.operands();
        return options == null
                ? null
                : interpret(
                        options,
                        words.get(0).contains("/") ? words.get(0) : file.path(),
                        text.value(),
                        words.subList(1, words.size()),
                        originOf(file, text, command.origin()));
    }

    private Outcome interpret(
            ShellLine line, String name, String script, List<String> arguments, Invocation.Origin origin) {
        Long uid = Stat.known(command.by().readings().get(0).value().uid());
        return Interpreter.run(
                new Invoked(
                        name,
                        script,
                        Lists.map(arguments, Environment::withUnknowns),
                        call.environment().get(),
                        call.directory(),
                        line.exitsOnError(),
                        line.bash(),
                        uid == null ? Texts.UNKNOWN : uid.toString(),
                        call.conditional()),
                new ContainerProcess(run, command.by(), origin, tested, false),
                run.steps);
    }

    static @Nullable Field<String> textOf(FileEntry file, MountTable mounts) {
        List<Field<String>> texts = mounts.texts(file);
        return texts.size() == 1 ? texts.get(0) : null;
    }

    static Invocation.Origin originOf(FileEntry file, Field<String> text, Invocation.Origin caller) {
        return new Invocation.Origin(
                file.path(), file.inImage() ? caller.at() : text.at(), caller.main(), false, file.inImage());
    }
}
