package dev.secperm.files.access;

import dev.secperm.evidence.Truth;

/** The kernel's permission check, ACLs and security modules aside. */
public enum Access {
    READ(4),
    WRITE(2),
    /** Run a file, or pass through a directory. */
    EXECUTE(1);

    private final int bit;

    Access(int bit) {
        this.bit = bit;
    }

    public Truth allows(Credentials process, Stat stat) {
        // A directory is of no use for writing unless it can be entered too.
        int wanted = this == WRITE && stat.directory() ? bit | EXECUTE.bit : bit;
        Mode mode = stat.mode();
        Truth asStranger = process.inGroup(stat.gid()).choose(mode.hasAll(wanted << 3), mode.hasAll(wanted));
        return process.forAnyUid(stat, uid -> {
            Truth byBits = Truth.same(uid, stat.uid()).choose(mode.hasAll(wanted << 6), asStranger);
            return uid == 0 ? byBits.or(byCapability(process.capabilities(), stat)) : byBits;
        });
    }

    private Truth byCapability(Capabilities capabilities, Stat stat) {
        if (this == WRITE) {
            return capabilities.dacOverride();
        } else if (this == EXECUTE && !stat.directory()) {
            return capabilities.dacOverride().and(stat.mode().hasAny(0111));
        }
        return capabilities.dacOverride().or(capabilities.dacReadSearch());
    }

    /** A server may squash root, so there a capability proves nothing. */
    public Truth allowsOnServer(Credentials process, Stat stat) {
        return Truth.UNKNOWN.choose(
                allows(process, stat),
                allows(
                        new Credentials(
                                process.uid(),
                                process.notRoot(),
                                process.gid(),
                                process.otherGroups(),
                                Capabilities.NONE),
                        stat));
    }
}
