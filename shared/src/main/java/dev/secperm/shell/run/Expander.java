package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.shell.syntax.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Expands words: parameters, the output of commands, and the splitting into fields. */
final class Expander {
    private static final Pattern BRACES = Pattern.compile("(?s)([^{}]*)\\{([^{}]*,[^{}]*)}(.*)");
    private static final Pattern SLICE = Pattern.compile(" *([0-9]{1,4})(?::([0-9]{1,4}))?");
    private static final int MOST_FIELDS = 1000;

    private final Interpreter shell;
    private final List<String> fields = new ArrayList<>();
    private final StringBuilder field = new StringBuilder();
    private final boolean splits;
    private boolean started;

    private Expander(Interpreter shell, boolean splits) {
        this.shell = shell;
        this.splits = splits;
    }

    static List<String> fields(Interpreter shell, Word word) {
        Expander expander = new Expander(shell, true);
        expander.add(word);
        expander.endField();
        boolean braces = shell.bash()
                && Lists.any(
                        word.parts(),
                        part -> part instanceof Word.Literal literal
                                && !literal.quoted()
                                && literal.text().contains(","));
        return expander.fields.size() > MOST_FIELDS
                ? List.of(Texts.UNKNOWN)
                : braces
                        ? expander.fields.stream()
                                .flatMap(text -> alternatives(text, 3))
                                .toList()
                        : expander.fields;
    }

    /** The fields of a list, with each pattern replaced by its matches, or by an unknown. */
    static List<String> list(Interpreter shell, List<Word> words) {
        List<String> all = new ArrayList<>();
        for (Word word : words) {
            boolean pattern = Lists.any(
                    word.parts(),
                    part -> part instanceof Word.Literal literal
                            && !literal.quoted()
                            && literal.text().matches("(?s).*[*?].*"));
            for (String text : fields(shell, word)) {
                all.addAll(pattern && text.matches("(?s).*[*?].*") ? shell.glob(text) : List.of(text));
            }
        }
        return all.size() > MOST_FIELDS ? List.of(Texts.UNKNOWN) : all;
    }

    /** As one text, as in an assignment. */
    static String text(Interpreter shell, Word word) {
        Expander expander = new Expander(shell, false);
        expander.add(word);
        return expander.field.toString();
    }

    static String pattern(Interpreter shell, Word word) {
        return String.join("", Lists.map(word.parts(), part -> {
            String text = text(shell, new Word(List.of(part)));
            return part.quoted() ? Texts.quoted(text) : text;
        }));
    }

    private static Stream<String> alternatives(String text, int depth) {
        Matcher braces = BRACES.matcher(text);
        return depth == 0 || !braces.matches()
                ? Stream.of(text)
                : Stream.of(braces.group(2).split(",", -1))
                        .limit(10)
                        .flatMap(choice -> alternatives(braces.group(1) + choice + braces.group(3), depth - 1));
    }

    private void add(Word word) {
        String home = word.plain().equals("~") || word.start().startsWith("~/")
                ? shell.state().variables.value("HOME")
                : null;
        if (home != null && Texts.known(home)) {
            append(home);
        }
        for (Word.Part part : (home != null && Texts.known(home) ? word.skip(1) : word).parts()) {
            if (part instanceof Word.Literal literal) {
                append(literal.text());
            } else if (part instanceof Word.Parameter parameter) {
                add(parameter);
            } else if (part instanceof Word.Output output) {
                add(List.of(shell.output(output.body())), output.quoted());
            } else {
                (part instanceof Word.Opaque opaque ? opaque.assigned() : List.<String>of())
                        .forEach(shell.state().variables::forget);
                append(Texts.UNKNOWN);
            }
        }
    }

    private void add(Word.Parameter parameter) {
        List<String> items = items(parameter);
        String operator = parameter.operator();
        boolean several = parameter.name().equals("@")
                || (parameter.index() != null && parameter.index().plain().equals("@"));
        if (parameter.prefix().equals("#")) {
            append(length(parameter, Objects.requireNonNullElse(items, List.of())));
        } else if (operator.matches(":?[-=+]")) {
            addWithDefault(parameter, items, several);
        } else if (operator.equals(":") && several) {
            add(slice(parameter, Objects.requireNonNullElse(items, List.of())), parameter.quoted());
        } else {
            List<String> changed = Lists.map(
                    Objects.requireNonNullElse(items, List.of()),
                    item -> changed(item, operator, parameter.argument()));
            add(several ? changed : List.of(String.join(" ", changed)), parameter.quoted());
        }
    }

    private void addWithDefault(Word.Parameter parameter, @Nullable List<String> items, boolean several) {
        String value = items == null ? "" : String.join(" ", items);
        String operator = parameter.operator();
        Truth absent = items == null || items.isEmpty()
                ? Truth.YES
                : operator.startsWith(":") || value.equals(Texts.UNKNOWN) ? Texts.empty(value) : Truth.NO;
        if (absent == Truth.UNKNOWN) {
            append(Texts.UNKNOWN);
        } else if (operator.endsWith("+") == (absent == Truth.YES)) {
            add(
                    several && items != null && absent == Truth.NO ? items : List.of(absent == Truth.YES ? "" : value),
                    parameter.quoted());
        } else if (operator.endsWith("=")) {
            String assigned = text(shell, parameter.argument());
            shell.state().variables.set(parameter.name(), List.of(assigned));
            add(List.of(assigned), parameter.quoted());
        } else {
            started |= parameter.quoted();
            add(parameter.argument());
        }
    }

    /** Null if it is unset. */
    private @Nullable List<String> items(Word.Parameter parameter) {
        List<String> items = shell.parameter(parameter.name());
        Word index = parameter.index();
        if (parameter.prefix().equals("!")) {
            String name = items == null || items.isEmpty() ? "" : items.get(0);
            return index == null
                            && name.matches("\\w+")
                            && !parameter.operator().equals("@")
                    ? shell.parameter(name)
                    : List.of(Texts.UNKNOWN);
        } else if (items == null || whole(parameter)) {
            return items;
        }
        String position = index == null ? "0" : text(shell, index);
        return position.matches("[0-9]{1,6}") ? item(items, Integer.parseInt(position)) : List.of(Texts.UNKNOWN);
    }

    /** The item at a position. An unknown item may stand for any number of items, so all positions after it are unknown. */
    static @Nullable List<String> item(List<String> items, int position) {
        boolean lost = items.subList(0, Math.min(position, items.size())).contains(Texts.UNKNOWN);
        return lost ? List.of(Texts.UNKNOWN) : position < items.size() ? List.of(items.get(position)) : null;
    }

    private static boolean whole(Word.Parameter parameter) {
        return List.of("@", "*")
                .contains(
                        parameter.index() == null
                                ? parameter.name()
                                : parameter.index().plain());
    }

    static String count(List<String> items) {
        return items.contains(Texts.UNKNOWN) ? Texts.UNKNOWN : String.valueOf(items.size());
    }

    private static String length(Word.Parameter parameter, List<String> items) {
        String text = String.join("", items);
        return whole(parameter) ? count(items) : Texts.known(text) ? String.valueOf(text.length()) : Texts.UNKNOWN;
    }

    private List<String> slice(Word.Parameter parameter, List<String> items) {
        Matcher slice = SLICE.matcher(text(shell, parameter.argument()));
        if (!slice.matches() || items.contains(Texts.UNKNOWN)) {
            return List.of(Texts.UNKNOWN);
        }
        int from = Math.max(
                0, Math.min(items.size(), Integer.parseInt(slice.group(1)) - (parameter.index() == null ? 1 : 0)));
        return items.subList(
                from,
                slice.group(2) == null
                        ? items.size()
                        : Math.min(items.size(), from + Integer.parseInt(slice.group(2))));
    }

    private String changed(String value, String operator, Word argument) {
        return switch (operator) {
            case "", "?", ":?" -> value;
            case "#", "##", "%", "%%" -> Texts.trim(value, operator, pattern(shell, argument));
            case "^^" -> value.toUpperCase(Locale.ROOT);
            case ",," -> value.toLowerCase(Locale.ROOT);
            case ":" -> substring(value, text(shell, argument));
            case "/", "//" -> replaced(value, operator, text(shell, argument).split("/", 2));
            default -> Texts.UNKNOWN;
        };
    }

    private static String substring(String value, String range) {
        Matcher slice = SLICE.matcher(range);
        if (!slice.matches()) {
            return Texts.UNKNOWN;
        }
        int from = Math.min(value.length(), Integer.parseInt(slice.group(1)));
        int to = slice.group(2) == null
                ? value.length()
                : Math.min(value.length(), from + Integer.parseInt(slice.group(2)));
        return Texts.known(value.substring(0, to)) ? value.substring(from, to) : Texts.UNKNOWN;
    }

    /** Only plain text is searched for. */
    private static String replaced(String value, String operator, String[] parts) {
        if (!Texts.known(value) || !parts[0].matches("[\\w .,:=-]+") || (parts.length > 1 && parts[1].length() > 100)) {
            return Texts.UNKNOWN;
        }
        String with = parts.length > 1 ? parts[1] : "";
        return operator.equals("//")
                ? value.replace(parts[0], with)
                : value.replaceFirst(Pattern.quote(parts[0]), Matcher.quoteReplacement(with));
    }

    private void add(List<String> values, boolean quoted) {
        String separators = quoted || !splits ? "" : shell.separators();
        for (int i = 0; i < values.size(); i++) {
            if (i > 0 && splits) {
                endField();
            } else if (i > 0) {
                field.append(' ');
            }
            String value = values.get(i);
            shell.steps().take(value.length() / 64);
            started |= quoted;
            value.chars().forEach(c -> {
                if (separators.indexOf(c) >= 0) {
                    endField();
                } else {
                    field.append((char) c);
                }
            });
        }
    }

    private void append(String text) {
        field.append(text);
        started = true;
    }

    private void endField() {
        if (started || !field.isEmpty()) {
            fields.add(field.toString());
        }
        field.setLength(0);
        started = false;
    }
}
