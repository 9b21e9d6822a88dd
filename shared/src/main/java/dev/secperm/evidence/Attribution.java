package dev.secperm.evidence;

import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says that admission, not the manifest, set a value.
 *
 * @param by the policy; null if there are only suspects
 * @param basis how that is known, as the end of a sentence; may be empty
 * @param remedy what the policy's owner can change; may be empty
 */
public record Attribution(
        @Nullable ObjectRef by,
        Evidence evidence,
        String basis,
        String remedy,
        @Nullable Position position,
        List<ObjectRef> suspects)
        implements Provenance {
    public static Attribution to(Resource policy, String remedy) {
        return new Attribution(
                policy.ref(),
                Evidence.DERIVED,
                "",
                remedy,
                Provenance.positionOf(policy.body().at()),
                List.of());
    }

    public Attribution known(Evidence grade, String how) {
        return new Attribution(by, grade, how, remedy, position, suspects);
    }

    /** A sole suspect is still only a suspect. */
    public String setter() {
        return by == null || evidence == Evidence.SUSPECTED ? "admission" : by.display();
    }

    /** "SCC restricted-v2 set fsGroup 1000620000, from the namespace's id range". */
    public Cause cause(String what) {
        return new Cause(setter() + " " + what + (basis.isEmpty() ? "" : ", " + basis), evidence, by, this, null);
    }
}
