package dev.secperm.admission.request;

import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A policy's rules for the four identity fields. Like Kubernetes' own policies, it writes user and group per container. */
public record IdRules(IdRule user, IdRule group, IdRule fsGroup, IdRule supplementalGroups) {
    public static final Pointer FS_GROUP = Pods.CONTEXT.child("fsGroup");
    public static final Pointer SUPPLEMENTAL_GROUPS = Pods.CONTEXT.child("supplementalGroups");

    public static IdRules of(Mapping spec) {
        return new IdRules(
                IdRule.of(spec.mapping("runAsUser"), true),
                IdRule.of(spec.mapping("runAsGroup"), false),
                IdRule.of(spec.mapping("fsGroup"), false),
                IdRule.of(spec.mapping("supplementalGroups"), false));
    }

    public Mapping fill(Mapping pod) {
        Mapping filled = fsGroup.fill(supplementalGroups.fill(pod, SUPPLEMENTAL_GROUPS), FS_GROUP);
        for (Pods.Slot container : Pods.containers(pod)) {
            filled = fillGroup(fillUser(filled, container), container);
        }
        return filled;
    }

    private Mapping fillUser(Mapping pod, Pods.Slot container) {
        Pointer uid = container.deciding("runAsUser", pod);
        Pointer nonRoot = container.deciding("runAsNonRoot", pod);
        boolean leftToKubelet =
                user.is(IdRule.Strategy.MUST_RUN_AS_NON_ROOT) && uid.in(pod) == null && nonRoot.in(pod) == null;
        return leftToKubelet ? nonRoot.set(pod, Nodes.of(true)) : user.fill(pod, uid);
    }

    private Mapping fillGroup(Mapping pod, Pods.Slot container) {
        return group.fill(pod, container.deciding("runAsGroup", pod));
    }

    public List<Violation> check(Mapping pod) {
        return Stream.concat(
                        Stream.of(fsGroup.check(pod, FS_GROUP), supplementalGroups.check(pod, SUPPLEMENTAL_GROUPS))
                                .filter(Objects::nonNull),
                        Pods.containers(pod).stream().flatMap(container -> check(pod, container).stream()))
                .distinct()
                .toList();
    }

    public List<Violation> check(Mapping pod, Pods.Slot container) {
        Pointer uid = container.deciding("runAsUser", pod);
        Pointer nonRoot = container.deciding("runAsNonRoot", pod);
        Field<Boolean> promise = nonRoot.parent().mappingIn(pod).flag(nonRoot.last());
        boolean mayBeRoot = user.is(IdRule.Strategy.MUST_RUN_AS_NON_ROOT)
                && (promise == null ? uid.in(pod) == null : !promise.value());
        return Stream.of(
                        mayBeRoot
                                ? Violation.of(nonRoot, "runAsNonRoot must be true")
                                        .curedBy(true)
                                : user.check(pod, uid),
                        group.check(pod, container.deciding("runAsGroup", pod)))
                .filter(Objects::nonNull)
                .toList();
    }
}
