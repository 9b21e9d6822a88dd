package dev.secperm.workload;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Placeholders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a pod's security context that bear on files. */
public record PodSecurity(
        @Nullable Field<Long> runAsUser,
        @Nullable Field<Long> runAsGroup,
        @Nullable Field<Boolean> runAsNonRoot,
        @Nullable Field<Long> fsGroup,
        @Nullable Field<String> fsGroupChangePolicy,
        List<Field<Long>> supplementalGroups) {

    public static PodSecurity of(Mapping context) {
        Field<String> policy = context.nameField("fsGroupChangePolicy");
        if (policy != null
                && !Placeholders.in(policy.value())
                && !List.of("Always", "OnRootMismatch").contains(policy.value())) {
            throw new BadInputException(policy.at(), "fsGroupChangePolicy must be Always or OnRootMismatch");
        }
        List<Field<Long>> groups = context.numbers("supplementalGroups");
        groups.forEach(PodSecurity::checkId);
        return new PodSecurity(
                id(context, "runAsUser"),
                id(context, "runAsGroup"),
                context.flag("runAsNonRoot"),
                id(context, "fsGroup"),
                policy,
                groups);
    }

    public boolean onRootMismatch() {
        return fsGroupChangePolicy != null && fsGroupChangePolicy.value().equals("OnRootMismatch");
    }

    static @Nullable Field<Long> id(Mapping context, String name) {
        Field<Long> id = context.number(name);
        if (id != null) {
            checkId(id);
        }
        return id;
    }

    private static void checkId(Field<Long> id) {
        if (id.known() && (id.value() < 0 || id.value() > Integer.MAX_VALUE)) {
            throw new BadInputException(id.at(), id.name() + " must be between 0 and " + Integer.MAX_VALUE);
        }
    }
}
