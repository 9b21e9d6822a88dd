package dev.secperm.files.commands;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.image.Accounts;
import dev.secperm.knowledge.Glob;
import dev.secperm.shell.run.Texts;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers the commands that only ask: {@code test}, {@code id}, {@code stat} and their kin.
 *
 * @param untouched whether only known programs have run so far. An unknown one might have made any file
 * @param firstRun whether lasting storage is taken to be empty
 */
record FileQueries(Invocation command, boolean untouched, boolean firstRun) {
    static final Set<String> NAMES = Set.of(
            "test",
            "id",
            "whoami",
            "stat",
            "dirname",
            "basename",
            "readlink",
            "realpath",
            "mountpoint",
            "getent",
            "which");
    private static final int MOST_MATCHES = 200;

    record Answer(Truth success, String output) {
        static final Answer UNKNOWN = new Answer(Truth.UNKNOWN, Texts.UNKNOWN);

        static Answer of(@Nullable Object output) {
            return output == null || output.toString().contains("$") ? UNKNOWN : new Answer(Truth.YES, output + "\n");
        }
    }

    Answer answer() {
        List<String> operands = command.operands();
        String last = operands.isEmpty() ? "" : operands.get(operands.size() - 1);
        FileEntry file = file(last);
        return switch (command.name()) {
            case "test" ->
                new Answer(
                        file == null ? Truth.UNKNOWN : test(command.arguments().get(0), file), "");
            case "id", "whoami" -> Answer.of(id(last));
            case "stat" ->
                Answer.of(
                        file == null || !file.present()
                                ? null
                                : stat(file.inode().readings().get(0).value()));
            case "dirname" ->
                Answer.of(
                        last.contains("/")
                                ? UnixPaths.parent(last.replaceFirst("(?<=.)/+$", ""))
                                : last.contains("$") ? null : ".");
            case "basename" ->
                Answer.of(operands.size() == 1 ? UnixPaths.name(last.replaceFirst("(?<=.)/+$", "")) : null);
            case "readlink", "realpath" ->
                Answer.of(
                        file != null
                                        && command.accounts() != null
                                        && file.inImage()
                                        && (command.name().equals("realpath") || command.hasOption("fem"))
                                ? file.path()
                                : null);
            case "mountpoint" -> new Answer(file == null ? Truth.UNKNOWN : mounted(file), Texts.UNKNOWN);
            case "getent" ->
                new Answer(
                        operands.size() == 2 && operands.get(0).equals("passwd") ? listed(last) : Truth.UNKNOWN,
                        Texts.UNKNOWN);
            default -> Answer.UNKNOWN;
        };
    }

    @Nullable
    FileEntry file(String word) {
        String path = command.path(word);
        return path == null || path.contains("*") ? null : command.mounts().locate(path);
    }

    private Truth test(String operator, FileEntry file) {
        Truth exists = exists(file);
        Stat stat = file.inode().readings().get(0).value();
        Credentials process = command.by().readings().get(0).value();
        return exists.and(
                switch (operator) {
                    case "-e", "-a" -> Truth.YES;
                    case "-d" -> is(stat, Stat.Type.DIRECTORY);
                    case "-f" -> is(stat, Stat.Type.FILE);
                    case "-s" ->
                        Lists.any(
                                        command.mounts().texts(file),
                                        text -> !text.value().isEmpty())
                                ? Truth.YES
                                : Truth.UNKNOWN;
                    case "-r" -> may(Access.READ, file);
                    case "-w" -> may(Access.WRITE, file);
                    case "-x" -> may(Access.EXECUTE, file);
                    case "-k" -> stat.mode().hasAll(Mode.STICKY);
                    case "-O" -> Truth.same(process.uid(), stat.uid());
                    default -> Truth.UNKNOWN;
                });
    }

    /** An optional source's file may be absent, whatever its items say. */
    private Truth exists(FileEntry file) {
        if (file.present()) {
            return file.projection() != null
                            && file.mount().volume().volume().source().isTrue("optional")
                    ? Truth.UNKNOWN
                    : Truth.YES;
        } else if (file.presence() == FileEntry.Presence.MISSING) {
            return !file.inImage()
                            || untouched
                            || firstRun
                            || may(Access.WRITE, command.mounts().toWrite(file.path())) == Truth.NO
                    ? Truth.NO
                    : Truth.UNKNOWN;
        }
        boolean unlisted =
                !file.inImage() && !command.mounts().toWrite(file.path()).path().equals(file.path());
        return firstRun
                        && unlisted
                        && !file.mount().backing().projected()
                        && file.mount().volume().writer() == null
                ? Truth.NO
                : Truth.UNKNOWN;
    }

    private static Truth is(Stat stat, Stat.Type type) {
        return stat.type() == Stat.Type.UNKNOWN ? Truth.UNKNOWN : Truth.of(stat.type() == type);
    }

    private Truth may(Access access, FileEntry file) {
        return FileTools.sure(command.mounts().judge(command.by(), access, file));
    }

    private Truth mounted(FileEntry file) {
        return file.mountPoint()
                ? Truth.YES
                : command.accounts() == null || command.mounts().image().overlaid(file.path())
                        ? Truth.UNKNOWN
                        : Truth.NO;
    }

    /** CRI-O adds a line for a uid that has none, so only a line that is there is certain. */
    private Truth listed(String user) {
        Accounts accounts = command.accounts();
        return accounts != null && accounts.user(user) != null ? Truth.YES : Truth.UNKNOWN;
    }

    private @Nullable Object id(String user) {
        Credentials process = command.by().readings().get(0).value();
        Accounts accounts = command.accounts();
        Accounts.Account account =
                accounts == null ? null : user.isEmpty() ? accounts.withUid(process.uid()) : accounts.user(user);
        if (command.name().equals("whoami") || (command.hasOption("n") && command.hasOption("u"))) {
            return account == null ? null : account.name();
        } else if (command.hasOption("n") || !command.hasOption("ug")) {
            return null;
        } else if (user.isEmpty()) {
            return Stat.known(command.hasOption("u") ? process.uid() : process.gid());
        }
        return account == null ? null : command.hasOption("u") ? account.uid() : account.gid();
    }

    private @Nullable Object stat(Stat stat) {
        String format = command.arguments().stream()
                .filter(word -> word.contains("%"))
                .map(word -> word.substring(word.indexOf('%')))
                .findFirst()
                .orElse("");
        Integer mode = stat.mode().exact();
        return switch (format) {
            case "%u" -> Stat.known(stat.uid());
            case "%g" -> Stat.known(stat.gid());
            case "%u:%g" -> stat.owner().contains("?") ? null : stat.owner();
            case "%a" -> mode == null ? null : Integer.toOctalString(mode);
            case "%U" ->
                Optional.ofNullable(command.accounts())
                        .map(accounts -> accounts.withUid(stat.uid()))
                        .map(Accounts.Account::name)
                        .orElse(null);
            default -> null;
        };
    }

    /** The paths that match a pattern in its last part; null unless all the names in that directory are known. */
    static @Nullable List<String> matches(MountTable mounts, String pattern) {
        String directory = UnixPaths.parent(pattern);
        List<String> names = directory.contains("*") || pattern.contains("?") ? null : mounts.names(directory);
        List<String> paths = names == null
                ? null
                : names.stream()
                        .filter(name -> !name.startsWith(".") && Glob.matches(UnixPaths.name(pattern), name))
                        .map(name -> UnixPaths.join(directory, name))
                        .toList();
        return paths == null || paths.size() > MOST_MATCHES ? null : paths;
    }
}
