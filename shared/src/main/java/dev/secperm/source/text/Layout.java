package dev.secperm.source.text;

import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.YamlWriter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes one splice at a time in the style of the text around it. */
record Layout(String text, boolean json, String newline) {
    private static final Pattern PROPERTIES = Pattern.compile("(?:[&!]\\S*[ \\t]+)*");
    private static final Pattern COMMENT = Pattern.compile("#[^\\r\\n]*");

    /** An anchor stays, and so does the kind of quotes. */
    Splice replace(Span span, Node value) {
        Matcher properties = PROPERTIES.matcher(text).region(span.start(), span.end());
        int start = !json && properties.lookingAt() ? properties.end() : span.start();
        if (!json
                && text.startsWith("|", start)
                && value instanceof Node.Text lines
                && !lines.value().isBlank()) {
            return literal(start, span.end(), lines.value());
        }
        String written = json || start == span.end() ? inline(value) : quoted(value, text.charAt(start));
        // A block list may start in its key's column, where nothing else may.
        String before = start == span.end()
                ? " "
                : !span.flow() && span.shape() == Span.Shape.LIST && startsLine(start) ? "  " : "";
        String kept = endsLine(span.end()) ? newline : "";
        return new Splice(
                start, span.end(), before + written + kept + comments(span, start, span.end(), column(start)));
    }

    private String quoted(Node value, char quote) {
        if (!(value instanceof Node.Text string) || string.value().contains("\n")) {
            return inline(value);
        }
        return quote == '"'
                ? JsonWriter.text(value)
                : quote == '\'' ? "'" + string.value().replace("'", "''") + "'" : inline(value);
    }

    /** A literal block keeps its header and its indentation. */
    private Splice literal(int start, int end, String lines) {
        int from = lineEnd(start + 1);
        String old = text.substring(from, end).stripTrailing();
        String first = old.lines().filter(line -> !line.isBlank()).findFirst().orElse("");
        int column = first.isEmpty()
                ? indentOf(start) + 2
                : first.length() - first.stripLeading().length();
        return new Splice(from, from + old.length(), indented(lines, column).stripTrailing());
    }

    /** The value of a key that has none, which may become a block below it. */
    Splice fill(Span key, Span value, Node node) {
        boolean block = startsLine(key.start())
                && text.substring(value.start(), value.end()).matches("|\\{}|\\[]")
                && !inline(node).matches("[^\\[{].*|..");
        if (!block) {
            return replace(value, node);
        }
        Splice below = after(
                value.end(), indented(YamlWriter.block(node), column(key.start()) + (node instanceof Mapping ? 2 : 0)));
        int colon = text.indexOf(':', key.end()) + 1;
        return value.start() == value.end()
                ? below
                : new Splice(colon, below.start(), text.substring(value.end(), below.start()) + below.text());
    }

    /** Inserts an entry or item before the one at this index. The entry is a mapping of one field, or a list of one item. */
    Splice insert(Span collection, int index, Node entry) {
        if (collection.flow()) {
            return insertInFlow(collection, index, entry);
        }
        int first = head(collection, 0);
        String lines = indented(YamlWriter.block(entry), column(first));
        return index > 0
                ? after(collection.value(index - 1).end(), lines)
                : Splice.insert(first, lines.stripLeading() + " ".repeat(column(first)));
    }

    /** The collection must have another entry. Comments on the lines that go are kept. */
    Splice remove(Span collection, int index) {
        int start = head(collection, index);
        int end = collection.value(index).end();
        boolean last = index == collection.entries() - 1;
        if (collection.flow()) {
            int from = last ? collection.value(index - 1).end() : start;
            int to = last ? end : collection.first(index + 1).start();
            String comments = comments(collection, from, to, column(start));
            return new Splice(from, to, comments.isEmpty() ? "" : comments + newline + " ".repeat(column(start)));
        }
        int lineEnd = lineEnd(end);
        String comments = comments(collection, start, lineEnd, column(start));
        if (!startsLine(start)) {
            int next = head(collection, index + 1);
            comments = comments(collection, start, next, column(start));
            return new Splice(
                    start,
                    next,
                    comments.isEmpty() ? "" : comments.stripLeading() + newline + " ".repeat(column(start)));
        }
        return new Splice(
                start - column(start),
                lineEnd,
                comments.isEmpty() ? "" : comments.substring(newline.length()) + newline);
    }

    /** Puts a comment at the end of a value's line, before any that is there, unless that is an earlier one of ours. */
    Splice remark(Span value, String comment) {
        int end = value.end();
        while (end < text.length() && text.charAt(end) != '\r' && text.charAt(end) != '\n') {
            end++;
        }
        Matcher rest = Pattern.compile(
                        "(?:[^#\"']|\"[^\"]*\"|'[^']*')*?(?=[ \\t]+#|[ \\t]*$)([ \\t]+# 0[0-7]{3}(?=$|  #))?")
                .matcher(text)
                .region(value.end(), Math.min(end, value.end() + 500));
        if (!rest.lookingAt()) {
            return Splice.insert(end, "");
        }
        return new Splice(rest.group(1) == null ? rest.end() : rest.start(1), rest.end(), "  # " + comment);
    }

    private Splice insertInFlow(Span collection, int index, Node entry) {
        boolean empty = collection.entries() == 0;
        boolean spread = !empty && startsLine(collection.first(0).start());
        int column = empty ? 0 : column(collection.first(0).start());
        String whole = json && spread
                ? JsonWriter.pretty(entry, " ".repeat(Math.max(1, column - indentOf(collection.start()))))
                : inline(entry);
        String written = whole.substring(1, whole.length() - 1)
                .strip()
                .replace("\n", newline + " ".repeat(indentOf(collection.start())));
        String separator = "," + (spread ? newline + " ".repeat(column) : " ");
        if (empty) {
            return Splice.insert(collection.end() - 1, written);
        }
        return index == 0
                ? Splice.insert(collection.first(0).start(), written + separator)
                : Splice.insert(collection.value(index - 1).end(), separator + written);
    }

    /** Whole lines, after the line on which a value ends. */
    private Splice after(int end, String lines) {
        int at = lineEnd(end);
        return Splice.insert(
                at, endsLine(at) ? lines : newline + lines.substring(0, lines.length() - newline.length()));
    }

    /** Where an entry begins: at its key, or in a block list at its dash. */
    private int head(Span collection, int index) {
        int start = collection.first(index).start();
        if (collection.flow() || collection.shape() != Span.Shape.LIST) {
            return start;
        }
        int from = index == 0 ? collection.start() : collection.value(index - 1).end();
        return Pattern.compile("#[^\\r\\n]*|[&!]\\S*|(-)")
                .matcher(text)
                .region(from, start)
                .results()
                .filter(match -> match.group(1) != null)
                .findFirst()
                .orElseThrow()
                .start();
    }

    /** The comments in a stretch, each on a new line. They can stand only between the leaves. */
    private String comments(Span span, int start, int end, int column) {
        StringBuilder gaps = new StringBuilder();
        int from = start;
        for (Span leaf : span.leaves()
                .filter(part -> part.start() >= start && part.end() <= end)
                .toList()) {
            gaps.append(text, from, leaf.start()).append('\n');
            from = leaf.end();
        }
        return json
                ? ""
                : COMMENT.matcher(gaps.append(text, from, end))
                        .results()
                        .map(match -> newline + " ".repeat(column) + match.group())
                        .collect(Collectors.joining());
    }

    private String inline(Node node) {
        return json ? JsonWriter.text(node) : YamlWriter.flow(node);
    }

    private String indented(String lines, int column) {
        return lines.lines()
                .map(line -> (line.isEmpty() ? "" : " ".repeat(column)) + line + newline)
                .collect(Collectors.joining());
    }

    private int column(int offset) {
        int start = text.lastIndexOf('\n', offset - 1) + 1;
        return offset - start - (offset > start && text.charAt(start) == '\ufeff' ? 1 : 0);
    }

    private int indentOf(int offset) {
        String line = text.substring(offset - column(offset), offset);
        return line.length() - line.stripLeading().length();
    }

    private boolean startsLine(int offset) {
        return indentOf(offset) == column(offset);
    }

    /** A block scalar's span takes in its last line break. */
    private boolean endsLine(int offset) {
        return offset > 0 && text.charAt(offset - 1) == '\n';
    }

    private int lineEnd(int offset) {
        int next = endsLine(offset) ? offset - 1 : text.indexOf('\n', offset);
        return next < 0 ? text.length() : next + 1;
    }
}
