package dev.secperm.fix.cures;

import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import java.util.List;

/**
 * One proposed change to a workload.
 *
 * @param title an instruction: "set fsGroup: 999 in the pod's securityContext"
 * @param risks how it changes behaviour, or what it assumes; any makes it unsafe
 * @param changes the steps from the object as it was
 * @param body the whole object afterwards, with new fields where a reader expects them
 */
public record Edit(Method method, String title, List<String> risks, List<Difference> changes, Mapping body) {
    /** From the least invasive to the most. */
    public enum Method {
        CORRECTION,
        MODE,
        OTHER_SOURCE,
        POLICY_FIELDS,
        USER,
        CHANGE_POLICY,
        ADD_FS_GROUP,
        LISTED_ITEMS,
        DROP_FS_GROUP,
        WRITABLE,
        EMPTY_DIR,
        WITHOUT_CHOWN,
        WAIVER,
        SUBDIRECTORY,
        MOUNTS,
        CAPABILITY,
        SEEDED_COPY,
        PRIVATE_COPY
    }
}
