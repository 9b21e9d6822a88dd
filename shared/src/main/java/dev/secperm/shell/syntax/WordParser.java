package dev.secperm.shell.syntax;

import dev.secperm.evidence.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Reads one word, with its quotes and expansions. */
final class WordParser {
    private static final List<String> OPERATORS = List.of(
            ":-", ":=", ":+", ":?", "##", "%%", "//", "^^", ",,", "-", "=", "+", "?", "#", "%", "/", ":", "^", ",",
            "@");
    private static final String SPECIAL_NAMES = "@*#?$!-0123456789";
    private static final Pattern ASSIGNED =
            Pattern.compile("\\b([A-Za-z_]\\w*+)\\s*+(?:\\+\\+|--|[-+*/%]?=(?!=))|(?:\\+\\+|--)([A-Za-z_]\\w*+)");
    private static final Pattern ARRAY = Pattern.compile("\\w++\\+?=");

    private final Cursor in;
    private final List<Word.Part> parts = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private boolean textQuoted;

    private WordParser(Cursor in) {
        this.in = in;
    }

    static Word word(Cursor in) {
        Word word = until(in, Cursor.WORD_ENDS, false);
        if (word.parts().isEmpty()) {
            throw new Cursor.Malformed();
        }
        return in.sees("(") && ARRAY.matcher(word.plain()).matches()
                ? new Word(Lists.plus(word.parts(), in.nested(() -> items(in))))
                : word;
    }

    static Word until(Cursor in, String ends, boolean quoted) {
        WordParser parser = new WordParser(in);
        parser.read(ends, quoted);
        parser.flush();
        return new Word(List.copyOf(parser.parts));
    }

    /** Reads up to the {@code ))} of arithmetic, and gives the variables that it assigns to. */
    static List<String> arithmetic(Cursor in) {
        StringBuilder body = new StringBuilder();
        for (int open = 2; open > 0; ) {
            char c = in.next();
            open += c == '(' ? 1 : c == ')' ? -1 : 0;
            body.append(c);
        }
        return ASSIGNED.matcher(body)
                .results()
                .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)))
                .toList();
    }

    private static Word.Part items(Cursor in) {
        List<Word> words = new ArrayList<>();
        in.expect("(");
        for (in.skipLines(); !in.take(")"); in.skipLines()) {
            words.add(word(in));
        }
        return new Word.Items(words);
    }

    private void read(String ends, boolean quoted) {
        while (!in.ended() && (ends.indexOf(in.peek(0)) < 0 || (!quoted && seesProcess()))) {
            if (!quoted && seesProcess()) {
                in.next();
                in.next();
                Parser.closedBy(in, ")");
                add(new Word.Opaque(List.of(), true));
            } else {
                step(in.next(), quoted);
            }
        }
    }

    private boolean seesProcess() {
        return in.sees("<(") || in.sees(">(");
    }

    private void step(char c, boolean quoted) {
        switch (c) {
            case '\\' -> escaped(quoted);
            case '"' -> doubleQuoted();
            case '`' -> backticks(quoted);
            case '$' -> dollar(quoted);
            default -> {
                if (c == '\'' && !quoted) {
                    add(new Word.Literal(in.takeWhile(other -> other != '\''), true));
                    in.expect("'");
                } else {
                    append(c, quoted);
                }
            }
        }
    }

    private void escaped(boolean quoted) {
        char c = in.next();
        if (quoted && "$`\"\\\n}".indexOf(c) < 0) {
            append('\\', true);
        }
        if (c != '\n') {
            append(c, true);
        }
    }

    private void doubleQuoted() {
        if (in.sees("\"")) {
            add(new Word.Literal("", true));
        }
        read("\"", true);
        in.expect("\"");
    }

    private void backticks(boolean quoted) {
        StringBuilder body = new StringBuilder();
        for (char c = in.next(); c != '`'; c = in.next()) {
            body.append(c == '\\' && "`\\$".indexOf(in.peek(0)) >= 0 ? in.next() : c);
        }
        add(new Word.Output(in.nested(() -> Parser.closedBy(in.within(body + "\n)"), ")")), quoted));
    }

    private void dollar(boolean quoted) {
        if (in.take("((")) {
            add(new Word.Opaque(arithmetic(in), quoted));
        } else if (in.take("(")) {
            add(new Word.Output(Parser.closedBy(in, ")"), quoted));
        } else if (in.take("{")) {
            add(in.nested(() -> braced(quoted)));
        } else if (!quoted && in.take("'")) {
            for (char c = in.next(); c != '\''; c = in.next()) {
                append(c == '\\' ? unescaped(in.next()) : c, true);
            }
        } else {
            String name = name(false);
            if (!name.isEmpty()) {
                add(Word.Parameter.plain(name, quoted));
            } else if (quoted || !in.sees("\"")) {
                append('$', quoted);
            }
        }
    }

    private static char unescaped(char c) {
        return c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
    }

    private String name(boolean braced) {
        boolean special = SPECIAL_NAMES.indexOf(in.peek(0)) >= 0 && !(braced && Character.isDigit(in.peek(0)));
        return special
                ? String.valueOf(in.next())
                : in.takeWhile(c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c)));
    }

    private Word.Part braced(boolean quoted) {
        String prefix = in.peek(1) == '}' ? "" : in.takeAny(List.of("#", "!"));
        String name = name(true);
        Word index = in.take("[") ? until(in, "]", false) : null;
        in.take("]");
        String operator = in.takeAny(OPERATORS);
        // A pattern's own quotes count, not those around the whole.
        Word argument = until(in, "}", quoted && operator.matches(":?[-=+?]"));
        in.expect("}");
        return name.isEmpty() || (operator.isEmpty() && !argument.parts().isEmpty())
                ? new Word.Opaque(List.of(), quoted)
                : new Word.Parameter(prefix, name, index, operator, argument, quoted);
    }

    private void append(char c, boolean quoted) {
        if (quoted != textQuoted) {
            flush();
        }
        textQuoted = quoted;
        text.append(c);
    }

    private void add(Word.Part part) {
        flush();
        parts.add(part);
    }

    private void flush() {
        if (!text.isEmpty()) {
            parts.add(new Word.Literal(text.toString(), textQuoted));
            text.setLength(0);
        }
    }
}
