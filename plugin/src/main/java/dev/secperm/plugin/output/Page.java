package dev.secperm.plugin.output;

import dev.secperm.plugin.host.SafeText;
import java.io.PrintWriter;
import java.util.function.Consumer;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** Writes lines of safe text, coloured and wrapped if they go to a terminal. */
public final class Page {
    private static final int NARROWEST_TEXT = 20;

    enum Ink {
        PLAIN(AttributedStyle.DEFAULT),
        STRONG(AttributedStyle.BOLD),
        FAINT(AttributedStyle.DEFAULT.faint()),
        GOOD(AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN)),
        NOTE(AttributedStyle.BOLD.foreground(AttributedStyle.CYAN)),
        WARNING(AttributedStyle.BOLD.foreground(AttributedStyle.YELLOW)),
        ERROR(AttributedStyle.BOLD.foreground(AttributedStyle.RED));

        private final AttributedStyle style;

        Ink(AttributedStyle style) {
            this.style = style;
        }
    }

    private final Consumer<String> out;
    private final StringBuilder line = new StringBuilder();
    private final int width;
    private final boolean colour;
    private int column;
    private boolean afterBlank = true;

    /** A width of 0 wraps nothing. */
    public Page(PrintWriter out, int width, boolean colour) {
        this((Consumer<String>) out::write, width, colour);
    }

    private Page(Consumer<String> out, int width, boolean colour) {
        this.out = out;
        this.width = width;
        this.colour = colour;
    }

    Page text(String text) {
        return text(Ink.PLAIN, text);
    }

    Page text(Ink ink, String text) {
        String safe = SafeText.of(text);
        line.append(colour && ink != Ink.PLAIN ? new AttributedString(safe, ink.style).toAnsi() : safe);
        column += columns(safe);
        return this;
    }

    /** Text that may break at spaces, and then goes on at the indent. */
    Page flow(Ink ink, String text, int indent) {
        if (fits(text) || width - indent < NARROWEST_TEXT) {
            return text(ink, text);
        }
        String space = "";
        for (String word : text.split(" ", -1)) {
            if (column > indent && !fits(space + word)) {
                end().padTo(indent);
                space = "";
            }
            text(ink, space + word);
            space = " ";
        }
        return this;
    }

    boolean fits(String text) {
        return width == 0 || column + columns(text) <= width;
    }

    boolean fitsFrom(int start, String text) {
        return width == 0 || Math.max(start, column + 2) + columns(text) <= width;
    }

    Page padTo(int target) {
        return column < target ? text(" ".repeat(target - column)) : this;
    }

    /** Moves on to a column, or at least by two spaces. */
    Page tab(int target) {
        return padTo(Math.max(target, column + 2));
    }

    Page end() {
        out.accept(line.append('\n').toString());
        line.setLength(0);
        afterBlank = column == 0;
        column = 0;
        return this;
    }

    /** One empty line, unless there is one already. */
    Page gap() {
        return afterBlank ? this : end();
    }

    /** The lines that this printing would give. They are not written yet, so any thread may ask for them. */
    String layOut(Consumer<Page> print) {
        StringBuilder text = new StringBuilder();
        print.accept(new Page(text::append, width, colour));
        return text.toString();
    }

    /** Writes lines that {@link #layOut} gave. */
    void put(String lines) {
        out.accept(lines);
        afterBlank = lines.isEmpty() ? afterBlank : lines.endsWith("\n\n");
    }

    private int columns(String text) {
        return width == 0 ? text.length() : new AttributedString(text).columnLength();
    }
}
