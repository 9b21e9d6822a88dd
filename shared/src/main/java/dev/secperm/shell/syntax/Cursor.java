package dev.secperm.shell.syntax;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A position in a script's text. It passes over blanks, comments and here-documents. */
final class Cursor {
    static final String WORD_ENDS = " \t\r\n;&|()<>";
    private static final int DEEPEST = 60;

    /** The text is no script, or is nested too deeply. */
    static final class Malformed extends RuntimeException {
        Malformed() {
            super(null, null, false, false);
        }
    }

    private final String text;
    private final Deque<String> hereDocuments = new ArrayDeque<>();
    private int at;
    private int line = 1;
    private int depth;

    Cursor(String text) {
        this.text = text;
    }

    /** A cursor for a text that is embedded at this position, such as the command between backticks. */
    Cursor within(String other) {
        Cursor inner = new Cursor(other);
        inner.line = line;
        inner.depth = depth;
        return inner;
    }

    boolean ended() {
        return at >= text.length();
    }

    int line() {
        return line;
    }

    /** 0 past the end. */
    char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : 0;
    }

    char next() {
        if (ended()) {
            throw new Malformed();
        }
        line += text.charAt(at) == '\n' ? 1 : 0;
        return text.charAt(at++);
    }

    boolean sees(String token) {
        return text.startsWith(token, at);
    }

    boolean take(String token) {
        boolean seen = sees(token);
        for (int i = 0; seen && i < token.length(); i++) {
            next();
        }
        return seen;
    }

    /** The first of these that stands here, or else an empty text. */
    String takeAny(List<String> tokens) {
        for (String token : tokens) {
            if (take(token)) {
                return token;
            }
        }
        return "";
    }

    String takeWhile(IntPredicate wanted) {
        int start = at;
        while (!ended() && wanted.test(peek(0))) {
            next();
        }
        return text.substring(start, at);
    }

    /** The match of a pattern that starts here; null if there is none. */
    @Nullable
    MatchResult take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        return matcher.lookingAt() && take(matcher.group()) ? matcher : null;
    }

    boolean seesWord(String word) {
        return sees(word) && (peek(word.length()) == 0 || WORD_ENDS.indexOf(peek(word.length())) >= 0);
    }

    boolean takeWord(String word) {
        return seesWord(word) && take(word);
    }

    void expect(String token) {
        if (!take(token)) {
            throw new Malformed();
        }
    }

    void skipBlanks() {
        do {
            takeWhile(c -> c == ' ' || c == '\t' || c == '\r');
        } while (take("\\\n"));
        if (peek(0) == '#') {
            takeWhile(c -> c != '\n');
        }
    }

    void skipLines() {
        for (skipBlanks(); take("\n"); skipBlanks()) {
            while (!hereDocuments.isEmpty() && !ended()) {
                if (takeWhile(c -> c != '\n').strip().equals(hereDocuments.peek())) {
                    hereDocuments.poll();
                }
                take("\n");
            }
        }
    }

    void awaitHereDocument(String delimiter) {
        hereDocuments.add(delimiter);
    }

    <T> T nested(Supplier<T> part) {
        if (++depth > DEEPEST) {
            throw new Malformed();
        }
        T result = part.get();
        depth--;
        return result;
    }
}
