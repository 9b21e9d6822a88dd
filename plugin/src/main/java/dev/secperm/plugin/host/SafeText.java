package dev.secperm.plugin.host;

import java.util.HexFormat;

/** Keeps names from manifests and clusters from acting on a terminal. */
public final class SafeText {
    private SafeText() {}

    /** The text with control and direction-changing characters spelled out. */
    public static String of(String text) {
        int plain = 0;
        while (plain < text.length() && !acts(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        StringBuilder safe = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            safe.append(acts(c) ? "\\u" + HexFormat.of().toHexDigits(c) : String.valueOf(c));
        }
        return safe.toString();
    }

    private static boolean acts(char c) {
        return c < ' ' || (c > '~' && (c <= 0x9f || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)));
    }
}
