package dev.secperm.finding;

import java.util.Set;
import java.util.function.BiPredicate;

/** A kind of finding, with the severity that it usually has. Each is a constant of the rule that makes it. The ids are a contract. */
public final class FindingType {
    public enum Trait {
        /** A process cannot use a file. A fix must show that it then can, and that nobody loses access. */
        ACCESS,
        /** A refusal to read or run a file confirms it. */
        READ_DENIAL,
        /** A refusal to write or change a file confirms it. */
        WRITE_DENIAL,
        /** A file is more open than was asked for. The webhook tells of that even as a note, and a fix must take no access away. */
        WIDENING,
        /** The finding is reported at one file, but holds for the whole mount. */
        PER_MOUNT,
        /** The finding is reported at one file, but holds for every container that mounts the volume. */
        PER_VOLUME,
        /** The pod is no worse off for it, so a policy's default that brings it up is no breakage. */
        BREAKS_NOTHING,
        /** The finding depends on the ids that the pod runs with. ACCESS and WIDENING imply this. */
        RESTS_ON_IDS,
        /** It is worth a fix even as a note. */
        FIXED_AS_NOTE,
        /** Curing one is of no use while another of its kind is left. */
        ALL_OR_NOTHING,
        /** Its cure changes roles, bindings or accounts. */
        RBAC
    }

    private final String id;
    private final Severity severity;
    private final String summary;
    private final Set<Trait> traits;
    private final BiPredicate<Finding, Neighbours> explained;

    private FindingType(
            String id,
            Severity severity,
            String summary,
            Set<Trait> traits,
            BiPredicate<Finding, Neighbours> explained) {
        this.id = id;
        this.severity = severity;
        this.summary = summary;
        this.traits = traits;
        this.explained = explained;
    }

    public static FindingType of(String id, Severity severity, String summary) {
        return new FindingType(id, severity, summary, Set.of(), (finding, others) -> false);
    }

    public FindingType with(Trait... all) {
        return new FindingType(id, severity, summary, Set.of(all), explained);
    }

    /** Says when another finding tells of the same mistake, so that this one is left out. */
    public FindingType explainedBy(BiPredicate<Finding, Neighbours> test) {
        return new FindingType(id, severity, summary, traits, test);
    }

    public String id() {
        return id;
    }

    public Severity severity() {
        return severity;
    }

    public String summary() {
        return summary;
    }

    public boolean is(Trait trait) {
        return traits.contains(trait)
                || (trait == Trait.RESTS_ON_IDS && (traits.contains(Trait.ACCESS) || traits.contains(Trait.WIDENING)));
    }

    boolean explained(Finding finding, Neighbours others) {
        return explained.test(finding, others);
    }

    @Override
    public String toString() {
        return id;
    }
}
