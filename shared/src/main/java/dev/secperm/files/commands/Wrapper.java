package dev.secperm.files.commands;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.files.identity.Identity;
import dev.secperm.image.Accounts;
import dev.secperm.manifest.Placeholders;
import dev.secperm.shell.run.Texts;
import dev.secperm.shell.run.Variables;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A program that only starts another, such as {@code env}, {@code tini} or {@code gosu}.
 *
 * @param passesOn what it leaves of its variables, before it makes its assignments
 * @param user {@code USER[:GROUP]} that it switches to; empty if it does not
 * @param directory the one that it changes to; empty if it does not
 * @param rest the command that it starts
 */
record Wrapper(
        UnaryOperator<Variables> passesOn, List<String> assignments, String user, String directory, List<String> rest) {
    private static final Set<String> PLAIN = Set.of(
            "exec",
            "env",
            "tini",
            "tini-static",
            "dumb-init",
            "catatonit",
            "nice",
            "nohup",
            "timeout",
            "stdbuf",
            "numactl",
            "busybox",
            "with-contenv");
    private static final Set<String> USER_FIRST = Set.of("gosu", "su-exec", "s6-setuidgid", "setuidgid");
    private static final Set<String> OF_A_LOGIN = Set.of("HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER");
    private static final Pattern ARGUMENT = Pattern.compile("(?s)-.*|[0-9.]+[smh]?|[A-Za-z_]\\w*=.*");
    private static final Pattern CHDIR = Pattern.compile("(?s)(?:-[iv]*C|--chdir=?)(.*)");
    private static final Pattern UNSET = Pattern.compile("(?s)(?:-[iv]*u|--unset=?)(.*)");
    private static final Pattern CLEAR = Pattern.compile("(?s)-|-v*i.*|--ignore-environment");

    /** By wrapper, the options that take the next word as their value, as in {@code timeout -s KILL}. */
    private static final Map<String, String> VALUED = Map.of(
            "env", "-[iv]*[uC]|--unset|--chdir",
            "tini", "-p",
            "tini-static", "-p",
            "dumb-init", "-r|--rewrite",
            "timeout", "-s|--signal",
            "stdbuf", "-[ioe]|--(input|output|error)",
            "numactl", "-[imNCp]|--(interleave|membind|cpunodebind|physcpubind|preferred)");

    private Wrapper(String user, String directory, List<String> rest) {
        this(UnaryOperator.identity(), List.of(), user, directory, rest);
    }

    /** As it starts a new session, which has only the variables that a login sets. */
    private Wrapper inNewSession(boolean readsProfile) {
        return new Wrapper(
                variables -> {
                    Variables left = variables.without(name -> !OF_A_LOGIN.contains(name));
                    if (readsProfile) {
                        left.loseTrack();
                    }
                    return left;
                },
                assignments,
                user,
                directory,
                rest);
    }

    /** Null for any other command. */
    static @Nullable Wrapper of(List<String> words) {
        String name = words.isEmpty() ? "" : UnixPaths.name(words.get(0));
        List<String> arguments = words.isEmpty() ? words : words.subList(1, words.size());
        if (PLAIN.contains(name)) {
            return plain(name, arguments);
        } else if (USER_FIRST.contains(name) && arguments.size() > 1) {
            return new Wrapper(arguments.get(0), "", arguments.subList(1, arguments.size()));
        }
        return switch (name) {
            case "setpriv" -> setpriv(arguments);
            case "chroot" -> arguments.contains("/") ? chroot(arguments) : null;
            case "clickhouse" ->
                arguments.size() > 2 && arguments.get(0).equals("su")
                        ? of(Lists.join(List.of("gosu"), arguments.subList(1, arguments.size())))
                        : null;
            case "chpst" -> withOptions(arguments, Set.of("-u"), "-u", 0);
            case "su", "runuser" ->
                arguments.contains("-u") ? withOptions(arguments, Set.of("-u", "-g"), "-u", 0) : su(arguments);
            default -> null;
        };
    }

    private static @Nullable Wrapper plain(String name, List<String> arguments) {
        List<String> assignments = new ArrayList<>();
        List<String> options = new ArrayList<>();
        int at = 0;
        while (at < arguments.size() && ARGUMENT.matcher(arguments.get(at)).matches()) {
            String word = arguments.get(at++);
            String value =
                    at < arguments.size() && word.matches(VALUED.getOrDefault(name, "")) ? arguments.get(at++) : "";
            if (word.startsWith("-")) {
                options.add(word + value);
            } else if (word.contains("=")) {
                assignments.add(word);
            }
        }
        return withEnvOptions(
                name.equals("env") ? options : List.of(), assignments, arguments.subList(at, arguments.size()));
    }

    /** Each option is joined with its value. Null for {@code env -S}, which splits the command by rules of its own. */
    private static @Nullable Wrapper withEnvOptions(List<String> options, List<String> assignments, List<String> rest) {
        if (Lists.any(options, option -> option.matches("(?s)-[iv]*S.*|--split-string.*"))) {
            return null;
        }
        boolean clears = Lists.any(options, CLEAR.asMatchPredicate());
        List<String> unset = values(UNSET, options);
        List<String> directories = values(CHDIR, options);
        return new Wrapper(
                variables -> variables.without(name -> clears || unset.contains(name)),
                assignments,
                "",
                directories.isEmpty() ? "" : directories.get(directories.size() - 1),
                rest);
    }

    private static List<String> values(Pattern option, List<String> options) {
        return options.stream()
                .map(option::matcher)
                .filter(Matcher::matches)
                .map(match -> match.group(1))
                .toList();
    }

    private static Wrapper setpriv(List<String> words) {
        Wrapper plain = withOptions(
                words,
                Set.of("--reuid", "--regid", "--groups", "--inh-caps", "--ambient-caps", "--bounding-set"),
                "--reuid",
                0);
        return words.subList(0, words.size() - plain.rest.size()).contains("--reset-env")
                ? plain.inNewSession(false)
                : plain;
    }

    private static Wrapper chroot(List<String> words) {
        Wrapper plain = withOptions(words, Set.of("--userspec"), "--userspec", 1);
        return words.contains("--skip-chdir") ? plain : new Wrapper(plain.user, "/", plain.rest);
    }

    private static Wrapper withOptions(List<String> words, Set<String> valued, String userOption, int operands) {
        Map<String, String> options = new HashMap<>();
        int at = 0;
        while (at < words.size() && words.get(at).startsWith("-")) {
            String[] parts = words.get(at++).split("=", 2);
            options.put(
                    parts[0],
                    parts.length == 2
                            ? parts[1]
                            : valued.contains(parts[0]) && at < words.size() ? words.get(at++) : "");
        }
        String group = options.getOrDefault("--regid", options.getOrDefault("-g", ""));
        String user = options.getOrDefault(userOption, "");
        return new Wrapper(
                user.isEmpty() || group.isEmpty() ? user : user + ":" + group,
                "",
                words.subList(Math.min(words.size(), at + operands), words.size()));
    }

    private static @Nullable Wrapper su(List<String> words) {
        int command = words.indexOf("-c") + 1;
        String user = IntStream.range(0, words.size())
                .filter(i -> !words.get(i).startsWith("-")
                        && (i == 0 || !words.get(i - 1).matches("-[csg]")))
                .mapToObj(words::get)
                .findFirst()
                .orElse("root");
        if (command == 0 || command == words.size()) {
            return null;
        }
        List<String> shell = List.of("sh", "-c", words.get(command));
        // A login shell starts in the user's home.
        return Lists.any(words, word -> word.matches("-l?|--login"))
                ? new Wrapper(user, Texts.UNKNOWN, shell).inNewSession(true)
                : new Wrapper(user, "", shell);
    }

    /** Who runs the rest. Ids that the image does not tell are unknown. */
    Identity switched(Invocation command, @Nullable Accounts accounts, List<Condition> conditions) {
        String[] parts = user.split(":", 2);
        Accounts known = Objects.requireNonNullElse(accounts, new Accounts(List.of(), List.of()));
        Accounts.Account account = known.user(parts[0]);
        Long uid = known.uid(parts[0]);
        Long gid = parts.length == 2 ? known.gid(parts[1]) : account == null ? null : Long.valueOf(account.gid());
        // An entry that is not known may list any group.
        List<Long> groups = accounts == null
                ? List.of(Placeholders.UNKNOWN_NUMBER)
                : account == null || parts.length == 2
                        ? List.of()
                        : Lists.map(known.groupsOf(account), Accounts.Group::gid);
        return command.by()
                .switchedTo(
                        uid,
                        gid,
                        groups,
                        conditions,
                        command.origin()
                                .does("switches to "
                                        + (uid == null ? "another user" : "uid " + uid) + " with "
                                        + command.name()));
    }
}
