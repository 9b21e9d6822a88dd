package dev.secperm.evidence;

/** How much work the analyses of one request may take. A unit is about one file looked at, or one step of a script. */
public final class Budget {
    public static final Budget UNLIMITED = new Budget(Long.MAX_VALUE);

    /** The work ends here, and nothing that it had found so far counts. */
    public static final class Spent extends RuntimeException {
        Spent() {
            super(null, null, false, false);
        }
    }

    private final long units;
    private long used;

    /** One thread spends it. */
    public Budget(long units) {
        this.units = units;
    }

    public void spend(long more) {
        if (this != UNLIMITED) {
            used += more;
            if (used > units) {
                throw new Spent();
            }
        }
    }

    public long used() {
        return used;
    }
}
