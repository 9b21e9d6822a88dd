package dev.secperm.files.access;

import dev.secperm.evidence.Truth;
import org.jspecify.annotations.Nullable;

/** Permission bits, of which only those in {@code known} are known. */
public record Mode(int bits, int known) {
    public static final int SETGID = 02000;
    public static final int STICKY = 01000;
    public static final Mode UNKNOWN = new Mode(0, 0);
    private static final int ALL = 07777;

    public static Mode of(int bits) {
        return new Mode(bits, ALL);
    }

    public static String octal(long bits) {
        String digits = Long.toOctalString(bits);
        return "0".repeat(Math.max(0, 4 - digits.length())) + digits;
    }

    public @Nullable Integer exact() {
        return known == ALL ? bits : null;
    }

    public Mode set(int mask) {
        return new Mode(bits | mask, known | mask);
    }

    public Mode clear(int mask) {
        return new Mode(bits & ~mask, known | mask);
    }

    public Mode forget(int mask) {
        return new Mode(bits & ~mask, known & ~mask);
    }

    public Truth hasAll(int mask) {
        if ((~bits & known & mask) != 0) {
            return Truth.NO;
        }
        return (known & mask) == mask ? Truth.YES : Truth.UNKNOWN;
    }

    public Truth hasAny(int mask) {
        if ((bits & mask) != 0) {
            return Truth.YES;
        }
        return (known & mask) == mask ? Truth.NO : Truth.UNKNOWN;
    }

    /** Whether no bit that both know differs. */
    public boolean agreesWith(Mode other) {
        return ((bits ^ other.bits) & known & other.known) == 0;
    }

    /** As {@code ls -l} shows it, with {@code ?} for an unknown bit. */
    public String symbolic() {
        char[] letters = "rwxrwxrwx".toCharArray();
        for (int i = 0; i < letters.length; i++) {
            Truth set = hasAll(0400 >> i);
            boolean special = i % 3 == 2 && hasAll(04000 >> (i / 3)) == Truth.YES;
            if (special && set != Truth.UNKNOWN) {
                letters[i] = (set == Truth.YES ? "sst" : "SST").charAt(i / 3);
            } else if (set != Truth.YES) {
                letters[i] = set == Truth.NO ? '-' : '?';
            }
        }
        return new String(letters);
    }

    @Override
    public String toString() {
        return known == ALL ? octal(bits) : "????";
    }
}
