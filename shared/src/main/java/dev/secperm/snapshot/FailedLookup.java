package dev.secperm.snapshot;

import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Placeholders;

/** Says why an object that a verdict needs is not known, and what would supply it. */
public final class FailedLookup {

    private FailedLookup() {}

    /** {@code what} names the fact that is unknown, such as "its keys". */
    public static Unknown unknown(Snapshot snapshot, Query query, String what) {
        String command = query.command();
        ObjectRef creator = snapshot.creatorOf(query);
        if (creator != null) {
            return new Unknown(
                    query.ref(),
                    what + ", since " + creator.display() + " has yet to make it",
                    "--live, once that is applied");
        } else if (Placeholders.in(query.name())) {
            return new Unknown(
                    query.ref(),
                    what + ", since its name holds a placeholder",
                    "filling that in, as `flux envsubst` does");
        } else if (snapshot.find(query) instanceof Lookup.Withheld withheld) {
            String ask = query.kind() == Kind.SECRET ? command.replaceFirst("get", "describe") : command + " -o yaml";
            return new Unknown(query.ref(), what + ", since it " + withheld.reason(), ask + ", run by someone who may");
        }
        return snapshot.find(query) instanceof Lookup.Absent
                ? new Unknown(query.ref(), what + ", since it does not exist yet", command)
                : new Unknown(
                        query.ref(),
                        what + ", since it is not in the input",
                        "--live, or --given with the output of " + command + " -o yaml");
    }
}
