package dev.secperm.evidence;

import org.jspecify.annotations.Nullable;

/** Three-valued logic: an answer is unknown only if the unknown parts could change it. */
public enum Truth {
    YES,
    NO,
    UNKNOWN;

    public static Truth of(boolean value) {
        return value ? YES : NO;
    }

    public static Truth same(@Nullable Long a, @Nullable Long b) {
        return a == null || b == null ? UNKNOWN : of(a.equals(b));
    }

    public Truth and(Truth other) {
        return choose(other, NO);
    }

    public Truth or(Truth other) {
        return choose(YES, other);
    }

    public Truth not() {
        return choose(NO, YES);
    }

    public Truth choose(Truth ifYes, Truth ifNo) {
        return switch (this) {
            case YES -> ifYes;
            case NO -> ifNo;
            case UNKNOWN -> ifYes == ifNo ? ifYes : UNKNOWN;
        };
    }
}
