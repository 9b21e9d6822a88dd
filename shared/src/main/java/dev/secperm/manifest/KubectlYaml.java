package dev.secperm.manifest;

import java.io.StringReader;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/**
 * Parses YAML as kubectl's parser does. No Java library does that: YAML 1.1 parsers refuse a tab after a colon, and YAML 1.2
 * parsers refuse {@code [-f, -]} and {@code "\'"}. Those two are hidden from the parser behind one noncharacter each, so that every
 * position stays as it is, and {@link #text} brings them back.
 */
public final class KubectlYaml {
    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(4 << 10)
            .build();
    private static final char DASH = '\ufdd0';
    private static final char BACKSLASH = '\ufdd1';
    private static final Pattern LONE_DASH = Pattern.compile("(?<=[\\s,\\[])-(?=[,\\]])");

    /** kubectl parses each document by itself, so each may start with a byte-order mark. */
    private static final Pattern LATER_MARK = Pattern.compile("(?m)^---(\\r?\\n)\ufeff");

    private KubectlYaml() {}

    public static Parser parser(String yaml) {
        String text = yaml.contains("\ufeff") ? LATER_MARK.matcher(yaml).replaceAll("--- $1") : yaml;
        text = text.contains("-,") || text.contains("-]")
                ? LONE_DASH.matcher(text).replaceAll(String.valueOf(DASH))
                : text;
        text = text.contains("\\'") ? hidingEscapedQuotes(text) : text;
        return new ParserImpl(SETTINGS, new StreamReader(SETTINGS, new StringReader(text)));
    }

    /** A backslash escapes a quote only if it is not itself escaped. */
    private static String hidingEscapedQuotes(String text) {
        char[] hidden = text.toCharArray();
        for (int at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', at + 2)) {
            hidden[at] = text.startsWith("'", at + 1) ? BACKSLASH : '\\';
        }
        return new String(hidden);
    }

    public static String text(ScalarEvent scalar) {
        String text = scalar.getValue().replace(DASH, '-');
        return text.indexOf(BACKSLASH) < 0
                ? text
                : text.replace(
                        String.valueOf(BACKSLASH), scalar.getScalarStyle() == ScalarStyle.DOUBLE_QUOTED ? "" : "\\");
    }
}
