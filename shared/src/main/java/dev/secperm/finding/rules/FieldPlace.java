package dev.secperm.finding.rules;

import dev.secperm.evidence.Lists;
import dev.secperm.workload.Volume;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The places in a workload where permission fields stand, with what belongs in each and what strays there. */
public enum FieldPlace {
    ABOVE_POD("above the pod's spec", List.of(), List.of("securityContext", "volumes")),
    POD(
            "directly in the pod's spec",
            List.of("securityContext", "volumes", "automountServiceAccountToken"),
            Lists.join(Fields.POD_ONLY, Fields.SHARED)),
    POD_CONTEXT("in the pod's securityContext", Lists.join(Fields.POD_ONLY, Fields.SHARED), Fields.CONTAINER_ONLY),
    CONTAINER(
            "directly on a container",
            List.of("securityContext", "volumeMounts"),
            Lists.join(Lists.join(Fields.POD_ONLY, Fields.SHARED), Lists.plus(Fields.CONTAINER_ONLY, "volumes"))),
    CONTAINER_CONTEXT(
            "in a container's securityContext", Lists.join(Fields.SHARED, Fields.CONTAINER_ONLY), Fields.POD_ONLY),
    MOUNT(
            "on a volume mount",
            List.of("subPath", "subPathExpr", "readOnly"),
            List.of("defaultMode", "mode", "items", "fsGroup")),
    VOLUME(
            "beside a volume's source",
            List.copyOf(Volume.TYPES),
            List.of("defaultMode", "mode", "items", "subPath", "readOnly", "fsGroup")),
    PROJECTING_SOURCE(
            "directly in this volume's source",
            List.of("defaultMode", "items", "optional"),
            List.of("mode", "subPath", "fsGroup")),
    PROJECTION("on one source of a projected volume", List.of("items", "optional"), List.of("defaultMode", "mode")),
    ITEM("on an item", List.of("mode"), List.of("defaultMode")),
    OTHER_SOURCE("on this type of volume", List.of(), List.of("defaultMode", "mode", "fsGroup"));

    private static final class Fields {
        static final List<String> POD_ONLY =
                List.of("fsGroup", "fsGroupChangePolicy", "supplementalGroups", "supplementalGroupsPolicy");
        static final List<String> SHARED = List.of("runAsUser", "runAsGroup", "runAsNonRoot");
        static final List<String> CONTAINER_ONLY =
                List.of("capabilities", "privileged", "readOnlyRootFilesystem", "allowPrivilegeEscalation");
    }

    private final String label;
    private final List<String> proper;
    private final Set<String> strays;

    FieldPlace(String label, List<String> proper, List<String> strays) {
        this.label = label;
        this.strays = Set.copyOf(strays);
        this.proper = proper;
    }

    /** The permission fields that belong here. */
    public Collection<String> proper() {
        return proper;
    }

    String label() {
        return label;
    }

    boolean drops(String field) {
        return strays.contains(field);
    }

    /** The proper field that this one is, case aside; else null. */
    @Nullable
    String respelled(String field) {

        for (int i = 0; i < proper.size(); i++) {
            if (proper.get(i).length() == field.length() && proper.get(i).equalsIgnoreCase(field)) {
                return proper.get(i);
            }
        }
        return null;
    }

    /** What to do with a field that this place drops. */
    String remedy(String field) {
        if (this == ABOVE_POD || field.equals("volumes")) {
            return "move it into the pod's spec, beside containers.";
        } else if (Fields.POD_ONLY.contains(field)) {
            return "move it to the pod's securityContext, beside containers.";
        } else if (Fields.CONTAINER_ONLY.contains(field)) {
            return "move it to each container's securityContext.";
        } else if (Fields.SHARED.contains(field)) {
            return "move it under securityContext.";
        } else if (field.equals("subPath") || field.equals("readOnly")) {
            return "move it to the container's volumeMounts.";
        }
        return switch (this) {
            case OTHER_SOURCE -> "remove it: only secret, configMap, downwardAPI and projected volumes take a mode.";
            case ITEM -> "write mode: for one item, or move defaultMode up beside items.";
            case PROJECTING_SOURCE -> "write defaultMode: for the whole volume, or move mode into an item.";
            case PROJECTION -> "set defaultMode on projected itself, beside sources, or mode on an item.";
            default ->
                "move it under the volume's secret, configMap, downwardAPI or projected"
                        + (field.equals("mode") ? ", as defaultMode." : ".");
        };
    }
}
