package dev.secperm.shell.syntax;

import dev.secperm.evidence.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A word of a script, before any expansion. */
public record Word(List<Part> parts) {
    static final Word EMPTY = new Word(List.of());

    public sealed interface Part {
        boolean quoted();
    }

    public record Literal(String text, boolean quoted) implements Part {}

    /**
     * {@code $name} or {@code ${PREFIX name[index] operator argument}}.
     *
     * @param prefix {@code #} for a length, {@code !} for an indirection, else empty
     */
    public record Parameter(
            String prefix, String name, @Nullable Word index, String operator, Word argument, boolean quoted)
            implements Part {
        static Parameter plain(String name, boolean quoted) {
            return new Parameter("", name, null, "", EMPTY, quoted);
        }
    }

    /** What a command prints. */
    public record Output(Command body, boolean quoted) implements Part {}

    /** Arithmetic and the like, which is not followed. It may assign to these variables. */
    public record Opaque(List<String> assigned, boolean quoted) implements Part {}

    /** The {@code (a b)} of an array's assignment. */
    public record Items(List<Word> words) implements Part {
        @Override
        public boolean quoted() {
            return true;
        }
    }

    /** The word's text if it is unquoted and has nothing to expand; else empty. */
    public String plain() {
        return parts.size() == 1 ? start() : "";
    }

    /** The unquoted text that it starts with. */
    public String start() {
        return !parts.isEmpty() && parts.get(0) instanceof Literal literal && !literal.quoted ? literal.text : "";
    }

    /** The word without the first characters of its {@link #start}. */
    public Word skip(int length) {
        return new Word(
                Lists.join(List.of(new Literal(start().substring(length), false)), parts.subList(1, parts.size())));
    }
}
