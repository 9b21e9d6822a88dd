package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import java.util.ArrayList;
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
    /** The instruction for several edits in turn. It leaves out an edit whose only value a later one replaces. */
    public static String title(List<Edit> edits) {
        List<String> titles = new ArrayList<>();
        for (int i = 0; i < edits.size(); i++) {
            List<Difference> own = edits.get(i).changes;
            boolean replaced = own.size() == 1
                    && Lists.any(
                            edits.subList(i + 1, edits.size()),
                            later -> Lists.any(
                                    later.changes,
                                    change -> change.value() != null
                                            && change.path().equals(own.get(0).path())));
            titles.addAll(replaced ? List.of() : List.of(edits.get(i).title));
        }
        return String.join("; then ", titles);
    }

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
