package dev.secperm.files.uses;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.Locator;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Provenance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One program's settings, from its command lines, the environment and its configuration files. */
final class Settings {
    private static final Pattern TRAILING_COMMENT = Pattern.compile("\\s#.*");
    private static final String SEPARATORS = " \t=:\"'";

    /** A value, the words that say where it was found, and what must be true for it to count. */
    record Mention(String value, String where, @Nullable Provenance at, List<Condition> doubts) {
        Mention(String value, String where, @Nullable Provenance at) {
            this(value, where, at, List.of());
        }
    }

    private record Text(String text, String where, @Nullable Provenance at) {}

    private record Line(
            List<String> words,
            Invocation command,
            String where,
            @Nullable Provenance at) {}

    private final ContainerContext context;
    private final List<Line> lines = new ArrayList<>();
    private final List<Text> texts = new ArrayList<>();
    private final List<Text> configLines = new ArrayList<>();
    private final List<Line> buildOptions = new ArrayList<>();

    Settings(ContainerContext context, List<Invocation> commands) {
        this.context = context;
        for (Invocation command : commands) {
            Invocation.Origin origin = command.origin();
            lines.add(new Line(command.arguments(), command, origin.label(), origin.at()));
            command.arguments().forEach(word -> texts.add(new Text(word, origin.label(), origin.at())));
            FileEntry program = command.program();
            if (program != null && program.inImage()) {
                Lists.filter(
                                command.mounts().texts(program),
                                built -> built.value().startsWith(" --"))
                        .forEach(built -> buildOptions.add(new Line(
                                List.of(built.value().split(" ", -1)),
                                command,
                                "the build of " + program.path(),
                                null)));
            }
        }
        for (Field<String> variable : context.environment().all()) {
            if (maySet(variable.value())) {
                texts.add(new Text(variable.value(), variable.name(), variable.at()));
            }
            if (holdsOptions(variable.name())) {
                lines.add(new Line(
                        List.of(variable.value().strip().split("\\s+")),
                        context.commands().get(0),
                        variable.name(),
                        variable.at()));
            }
        }
    }

    void addConfigFile(String path, Field<String> content) {
        content.value().lines().filter(line -> !line.strip().startsWith("#")).forEach(line -> {
            Text text = new Text(TRAILING_COMMENT.matcher(line).replaceFirst(""), path, content.at());
            texts.add(text);
            configLines.add(text);
        });
    }

    /** The paths that the program is given through the flags, settings, variables and patterns that a locator lists. */
    List<Mention> paths(Locator locator) {
        List<Mention> found = new ArrayList<>();
        if (!locator.flags().isEmpty() || locator.operands()) {
            lines.forEach(line -> addFromLine(line, locator.flags(), locator.operands(), found));
        }
        for (String setting : locator.settings()) {
            values(setting).forEach(found::add);
        }
        if (found.isEmpty() && !locator.worksIn().isEmpty()) {
            addWorkingDirectories(locator.worksIn(), found);
        }
        if (!locator.env().isEmpty()) {
            for (Field<String> variable :
                    Lists.filter(context.environment().all(), any -> Glob.any(locator.env(), any.name()))) {
                String where = variable.at() == null ? "the image's " + variable.name() : variable.name();
                found.add(new Mention(
                        variable.value(),
                        where,
                        variable.at(),
                        context.environment().doubts(variable)));
            }
        }
        for (Pattern pattern : locator.patterns()) {
            for (Text line : configLines) {
                Matcher matcher = pattern.matcher(line.text());
                if (matcher.find()) {
                    found.add(new Mention(matcher.group(1), line.where(), line.at()));
                }
            }
        }
        if (found.isEmpty() && !locator.builtIn().isEmpty()) {
            buildOptions.forEach(line -> addFromLine(line, locator.builtIn(), false, found));
        }
        return found;
    }

    /** Whether a flag, a {@code name=value} setting, a variable or a directive is in force. */
    boolean anyOf(List<String> conditions) {
        return conditions.stream().anyMatch(this::holds);
    }

    private boolean holds(String condition) {
        if (condition.startsWith("-")) {
            return lines.stream()
                    .anyMatch(line ->
                            line.words().contains(condition) || line.words().contains(condition + "=true"));
        }
        String[] parts = condition.split("=", 2);
        if (parts.length == 1) {
            return context.environment().has(condition)
                    || (condition.contains(".")
                            && (Lists.any(texts, text -> text.text().contains(condition))
                                    || Lists.any(
                                            context.environment().all(),
                                            variable -> variable.value().equals(condition))))
                    || configLines.stream().anyMatch(line -> line.text().strip().startsWith(condition + " "));
        }
        return parts[1].equalsIgnoreCase(context.environment().value(parts[0]))
                || Lists.any(
                        lines,
                        line -> Collections.indexOfSubList(line.words(), List.of("--" + parts[0], parts[1])) >= 0)
                || values(parts[0]).stream().anyMatch(mention -> mention.value().equalsIgnoreCase(parts[1]));
    }

    private static void addFromLine(Line line, List<String> flags, boolean operands, List<Mention> found) {
        List<String> words = line.words();
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            String flag = word.contains("=") ? word.substring(0, word.indexOf('=')) : word;
            String value = null;
            if (flags.contains(flag)) {
                value = flag.length() < word.length()
                        ? word.substring(flag.length() + 1)
                        : i + 1 < words.size() ? words.get(i + 1) : null;
            } else if (operands
                    && !word.startsWith("-")
                    && (i == 0 || (i == words.size() - 1 && !words.get(i - 1).startsWith("--")))) {
                value = word;
                flag = "an argument";
            }
            if (value != null) {
                found.add(new Mention(
                        flag.equals("--user")
                                ? value
                                : Objects.requireNonNullElse(line.command().path(value), value),
                        flag + " in " + line.where(),
                        line.at()));
            }
        }
    }

    /** Finds {@code name=value}, {@code name: value} and {@code name value}, in any case and inside URLs and options. */
    private List<Mention> values(String name) {
        List<Mention> found = new ArrayList<>();
        for (Text text : texts) {
            String line = text.text();
            for (int i = 0; i + name.length() < line.length(); i++) {
                boolean starts = i == 0 || !isNameCharacter(line.charAt(i - 1)) || line.startsWith("-o", i - 2);
                String value = starts && line.regionMatches(true, i, name, 0, name.length())
                        ? valueAt(line, i + name.length())
                        : "";
                if (!value.isEmpty()) {
                    found.add(new Mention(value, name + " in " + text.where(), text.at()));
                }
            }
        }
        return found;
    }

    private static String valueAt(String line, int afterName) {
        int start = afterName;
        while (start < line.length() && SEPARATORS.indexOf(line.charAt(start)) >= 0) {
            start++;
        }
        int end = start;
        while (end < line.length() && " \t\n\"'&;,}".indexOf(line.charAt(end)) < 0) {
            end++;
        }
        return start == afterName ? "" : line.substring(start, end);
    }

    private static boolean isNameCharacter(char c) {
        return Character.isLetterOrDigit(c) || c == '_';
    }

    private static boolean holdsOptions(String variable) {
        return variable.endsWith("FLAGS")
                || variable.endsWith("OPTS")
                || variable.endsWith("OPTIONS")
                || variable.endsWith("ARGS");
    }

    /** Most values are one word, and so hold no setting. */
    private static boolean maySet(String value) {
        for (int i = 0; i < SEPARATORS.length(); i++) {
            if (value.indexOf(SEPARATORS.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** A {@code *} stands for any subcommand, and for none. */
    private void addWorkingDirectories(List<String> subcommands, List<Mention> found) {
        for (Line line : lines) {
            List<String> operands = line.command().operands();
            String directory = line.command().directory();
            if (directory != null && Glob.any(subcommands, operands.isEmpty() ? "" : operands.get(0))) {
                found.add(new Mention(directory, "the working directory of " + line.where(), line.at()));
            }
        }
    }
}
