package dev.secperm.files.commands;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cuts a shell script into words and operators. It expands the variables that are known, and runs nothing. */
final class ShellLexer {
    static final String UNKNOWN = "$?";
    private static final String OPERATOR_CHARACTERS = ";&|()<>\n";
    private static final List<String> LONG_OPERATORS =
            List.of("<<<", "<<-", "&>>", "<<", ">>", "&&", "||", ">&", "<&", "&>", ">|", "()");

    record Token(String text, boolean operator) {}

    private final String script;
    private final Function<String, @Nullable String> variables;
    private final Deque<Token> ready = new ArrayDeque<>();
    private final Deque<String> hereDocuments = new ArrayDeque<>();
    private final StringBuilder word = new StringBuilder();
    private boolean inWord;
    private boolean delimiterFollows;
    private int at;

    ShellLexer(String script, Function<String, @Nullable String> variables) {
        this.script = script;
        this.variables = variables;
    }

    /** Reads no further than it must, since an assignment changes what the next words expand to. */
    @Nullable
    Token next() {
        while (ready.isEmpty() && at < script.length()) {
            step();
        }
        if (ready.isEmpty()) {
            endWord();
        }
        return ready.poll();
    }

    private void step() {
        char c = script.charAt(at);
        if (OPERATOR_CHARACTERS.indexOf(c) >= 0) {
            operator();
            return;
        }
        at++;
        switch (c) {
            case ' ', '\t', '\r' -> endWord();
            case '\\' -> escaped();
            case '\'' -> append(until('\''));
            case '"' -> doubleQuoted();
            case '`' -> substitution();
            case '$' -> unquoted(expansion());
            default -> {
                if (c == '#' && !inWord) {
                    at = endOfLine();
                } else {
                    word.append(c);
                    inWord = true;
                }
            }
        }
    }

    private void operator() {
        String operator = LONG_OPERATORS.stream()
                .filter(text -> script.startsWith(text, at))
                .findFirst()
                .orElse(script.substring(at, at + 1));
        boolean redirect = operator.startsWith("<") || operator.startsWith(">");
        if (redirect && word.length() == 1 && Character.isDigit(word.charAt(0))) {
            word.setLength(0);
            inWord = false;
        }
        endWord();
        at += operator.length();
        delimiterFollows = operator.equals("<<") || operator.equals("<<-");
        ready.add(new Token(operator, true));
        while (operator.equals("\n") && !hereDocuments.isEmpty() && at < script.length()) {
            if (until('\n').strip().equals(hereDocuments.peek())) {
                hereDocuments.poll();
            }
        }
    }

    private void escaped() {
        if (at < script.length() && script.charAt(at++) != '\n') {
            append(script.substring(at - 1, at));
        }
    }

    private void doubleQuoted() {
        inWord = true;
        while (at < script.length()) {
            char c = script.charAt(at++);
            switch (c) {
                case '"' -> {
                    return;
                }
                case '\\' -> escaped();
                case '`' -> substitution();
                case '$' -> append(expansion());
                default -> word.append(c);
            }
        }
    }

    private void substitution() {
        until('`');
        append(UNKNOWN);
    }

    private String expansion() {
        if (script.startsWith("(", at)) {
            balanced('(', ')');
            return UNKNOWN;
        }
        if (script.startsWith("{", at)) {
            String[] nameAndDefault = balanced('{', '}').split(":?-", 2);
            return lookUp(nameAndDefault[0]);
        }
        int start = at;
        while (at < script.length() && (Character.isLetterOrDigit(script.charAt(at)) || script.charAt(at) == '_')) {
            at++;
        }
        if (at == start && at < script.length() && "#@*?$!".indexOf(script.charAt(at)) >= 0) {
            at++;
        }
        return lookUp(script.substring(start, at));
    }

    /** A default in {@code ${NAME:-default}} is not used: the image may set the variable. */
    private String lookUp(String name) {
        String value = variables.apply(name);
        return value == null || value.length() > Environment.LONGEST_SUBSTITUTION ? UNKNOWN : value;
    }

    private void unquoted(String value) {
        boolean assignment = word.indexOf("=") > 0 && word.charAt(0) != '-';
        String[] fields = assignment ? new String[] {value} : value.split("\\s+", -1);
        for (int i = 0; i < fields.length; i++) {
            if (i > 0) {
                endWord();
            }
            if (!fields[i].isEmpty()) {
                append(fields[i]);
            }
        }
    }

    private String balanced(char open, char close) {
        int start = ++at;
        for (int depth = 1; at < script.length(); at++) {
            char c = script.charAt(at);
            depth += c == open ? 1 : 0;
            if (c == close && --depth == 0) {
                return script.substring(start, at++);
            }
        }
        return "";
    }

    private String until(char end) {
        int start = at;
        int found = script.indexOf(end, at);
        at = found < 0 ? script.length() : found + 1;
        return script.substring(start, found < 0 ? at : found);
    }

    private int endOfLine() {
        int end = script.indexOf('\n', at);
        return end < 0 ? script.length() : end;
    }

    private void append(String text) {
        word.append(text);
        inWord = true;
    }

    private void endWord() {
        if (inWord) {
            if (delimiterFollows) {
                hereDocuments.add(word.toString());
                delimiterFollows = false;
            }
            ready.add(new Token(word.toString(), false));
        }
        word.setLength(0);
        inWord = false;
    }
}
