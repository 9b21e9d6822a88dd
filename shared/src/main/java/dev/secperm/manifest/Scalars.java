package dev.secperm.manifest;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives an unquoted YAML scalar the type that kubectl gives it, which follows neither YAML 1.1 nor 1.2. */
final class Scalars {
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9][0-9]*))");
    private static final int[] RADIX_OF_GROUP = {16, 2, 8, 10};
    private static final int LONGEST_NUMBER = 400;
    private static final int DIGITS_THAT_FIT_A_LONG = 18;
    private static final double LARGEST_EXACT_DOUBLE = 0x1p53;

    private Scalars() {}

    static Node resolve(String text, @Nullable Provenance at) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> new Node.Null(at);
            case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE" -> new Node.Bool(true, at);
            case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE" -> new Node.Bool(false, at);
            default -> mayBeNumber(text) ? number(text, at) : new Node.Text(text, at);
        };
    }

    /** kubectl passes numbers on as JSON, where 256.0 becomes 256. */
    static Node real(double value, String spelling, @Nullable Provenance at) {
        boolean whole = value == Math.rint(value) && Math.abs(value) <= LARGEST_EXACT_DOUBLE;
        return whole ? new Node.Int((long) value, spelling, at) : new Node.Real(value, at);
    }

    private static boolean mayBeNumber(String text) {
        return text.length() <= LONGEST_NUMBER && "0123456789+-.".indexOf(text.charAt(0)) >= 0;
    }

    private static Node number(String text, @Nullable Provenance at) {
        if (isPlainDecimal(text)) {
            return new Node.Int(Long.parseLong(text), text, at);
        }
        String digits = text.replace("_", "");
        Matcher integer = INTEGER.matcher(digits);
        if (integer.matches()) {
            for (int i = 0; i < RADIX_OF_GROUP.length; i++) {
                String group = integer.group(i + 2);
                BigInteger value = group == null ? null : new BigInteger(integer.group(1) + group, RADIX_OF_GROUP[i]);
                if (value != null && value.bitLength() < Long.SIZE) {
                    return new Node.Int(value.longValue(), text, at);
                }
            }
        }
        double value = FLOAT.matcher(digits).matches() ? Double.parseDouble(digits) : Double.NaN;
        return Double.isFinite(value) ? real(value, text, at) : new Node.Text(text, at);
    }

    private static boolean isPlainDecimal(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < (i == 0 && text.length() > 1 ? '1' : '0') || text.charAt(i) > '9') {
                return false;
            }
        }
        return text.length() <= DIGITS_THAT_FIT_A_LONG;
    }
}
