package dev.secperm.plugin.host;

import java.util.HexFormat;

/** Keeps names from manifests and clusters from acting on a terminal. */
public final class SafeText {
    private SafeText() {}

    /** The text with control and direction-changing characters spelled out. */
    public static String of(String text) {
        StringBuilder safe = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean acts =
                    c < ' ' || (c > '~' && (c <= 0x9f || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)));
            if (acts && safe == null) {
                safe = new StringBuilder(text.substring(0, i));
            }
            if (safe != null) {
                safe.append(acts ? "\\u" + HexFormat.of().toHexDigits(c) : String.valueOf(c));
            }
        }
        return safe == null ? text : safe.toString();
    }
}
