package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.FindingDelta;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The repairs of all subjects, while fixes of roles, bindings and accounts are added to them. */
final class RbacChanges {
    private final Engine engine;
    private final FixOptions options;
    private final Repair.@Nullable Chooser chooser;
    /** By the identity of their objects, in the order of the input. */
    private final Map<Object, Repair> repairs = new LinkedHashMap<>();

    RbacChanges(List<Repair> earlier, Engine engine, FixOptions options, Repair.@Nullable Chooser chooser) {
        this.engine = engine;
        this.options = options;
        this.chooser = chooser;
        earlier.forEach(repair -> repairs.put(repair.original().identity(), repair));
    }

    List<Repair> all() {
        return List.copyOf(repairs.values());
    }

    /** A subject with its fixes so far. */
    Resource current(Resource subject) {
        return Objects.requireNonNull(repairs.get(subject.identity())).result();
    }

    void update(Resource subject, UnaryOperator<Repair> change) {
        repairs.computeIfPresent(subject.identity(), (key, repair) -> change.apply(repair));
    }

    /** Makes the fix, unless the user declines it. The first of the changed objects carries the fix and the new objects. */
    boolean accept(Fix proposed, List<Resource> changed, List<Resource> added) {
        Fix offered = Reconciler.addRisk(proposed);
        if (options.safeOnly() || (chooser != null && chooser.choose(List.of(offered)) == null)) {
            return false;
        }
        changed.forEach(object -> update(object, repair -> repair.withBody(object.body())));
        update(changed.get(0), repair -> repair.plus(offered, added));
        return true;
    }

    /** Whether these new or changed objects leave each of the workloads no worse off. */
    boolean harmless(List<Resource> objects, List<Workload> workloads) {
        Engine before = world(List.of());
        Engine after = world(objects);
        return !Lists.any(
                workloads,
                workload -> !FindingDelta.between(
                                before.explain(workload).findings(),
                                after.explain(workload.withBody(edited(workload.resource(), objects)
                                                .body()))
                                        .findings())
                        .harm()
                        .isEmpty());
    }

    static Resource edited(Resource object, List<Resource> changed) {
        return changed.stream()
                .filter(other -> other.identity().equals(object.identity()))
                .findFirst()
                .orElse(object);
    }

    List<Workload> workloads() {
        return repairs.values().stream()
                .flatMap(repair -> Workload.in(repair.result()).stream())
                .toList();
    }

    /** With the fixes so far, and these objects too. */
    Engine world(List<Resource> more) {
        return engine.with(Lists.join(Repair.objectsOf(Lists.filter(all(), Repair::changes)), more));
    }
}
