package dev.secperm.fix;

import static java.util.Objects.requireNonNull;

import dev.secperm.engine.Engine;
import dev.secperm.engine.RequestReports;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.bindings.RequestFindings;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.Forbidden;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds to the repairs one fix for each user whose requests were refused. Such a fix is never safe. */
public final class RequestRepairs {
    private final Engine engine;
    private final Repair.@Nullable Chooser chooser;
    private final boolean live;
    private final List<Repair> repairs;

    private RequestRepairs(List<Repair> earlier, Engine engine, Repair.@Nullable Chooser chooser) {
        this.engine = engine;
        this.chooser = chooser;
        this.live = !Lists.any(earlier, repair -> !repair.original().stored());
        this.repairs = new ArrayList<>(earlier);
    }

    /** A role or binding that is only in the cluster has no repair yet, so one is appended if a fix changes it. */
    public static List<Repair> addTo(
            List<Repair> earlier, Engine engine, FixOptions options, Repair.@Nullable Chooser chooser) {
        RequestRepairs run = new RequestRepairs(earlier, engine, chooser);
        for (int i = 0; i < earlier.size(); i++) {
            for (Workload workload : Workload.in(run.repairs.get(i).result())) {
                run.mend(
                        i,
                        workload,
                        Lists.map(new RequestReports(run.world()).of(workload), RequestReports.InContainer::refusal),
                        options);
            }
        }
        new RequestReports(run.world())
                .unplaced().stream()
                        .collect(Collectors.groupingBy(Forbidden::who, LinkedHashMap::new, Collectors.toList()))
                        .forEach((who, refusals) -> IntStream.range(0, earlier.size())
                                .filter(i -> isAbout(earlier.get(i).original(), who))
                                .findFirst()
                                .ifPresent(i -> run.mend(i, null, refusals, options)));
        return List.copyOf(run.repairs);
    }

    /** A pasted error may lead to a grant only for an account that the input defines or binds. */
    private static boolean isAbout(Resource object, ObjectRef who) {
        return object.ref().equals(who)
                || (object.body().has("roleRef")
                        && Lists.any(
                                Binding.of(object).subjects(),
                                subject -> subject.ref().equals(who)));
    }

    private void mend(int index, @Nullable Workload workload, List<Forbidden> all, FixOptions options) {
        Repair owner = repairs.get(index);
        List<Forbidden> refusals =
                Lists.filter(all, refusal -> options.wants(owner.original(), RequestFindings.of(refusal, null)));
        RequestRepair.Change change =
                RequestRepair.of(world(), refusals, workload, object -> live ? object.stored() : indexOf(object) >= 0);
        if (change == null) {
            return;
        }
        Resource first =
                change.edited().isEmpty() ? owner.result() : change.edited().get(0);
        Resource before = change.edited().isEmpty() ? first : current(first);
        Fix fix = Reconciler.addRisk(new Fix(
                RequestFindings.of(refusals.get(0), null),
                owner.original(),
                change.title(),
                List.of(),
                change.risks(),
                before,
                first.body()));
        if (chooser != null && chooser.choose(List.of(fix)) == null) {
            return;
        }
        repairs.set(index, owner.plus(fix, change.added()));
        change.edited().forEach(this::replace);
        Repair mended = repairs.get(index);
        Set<Object> still = Workload.in(mended.result()).stream()
                .flatMap(each -> new RequestReports(world()).of(each).stream())
                .map(each -> RequestFindings.of(each.refusal(), null).detail())
                .collect(Collectors.toSet());
        repairs.set(
                index,
                mended.withLeft(Lists.filter(
                        mended.left(),
                        left -> left.type() != RequestFindings.FORBIDDEN || still.contains(left.detail()))));
    }

    private Resource current(Resource edited) {
        int index = indexOf(edited);
        return index >= 0
                ? repairs.get(index).result()
                : requireNonNull(engine.snapshot()
                        .find(requireNonNull(Query.of(edited.ref())))
                        .orNull());
    }

    private void replace(Resource edited) {
        int index = indexOf(edited);
        if (index < 0) {
            repairs.add(new Repair(current(edited), edited.body(), List.of(), List.of(), List.of()));
        } else {
            repairs.set(index, repairs.get(index).withBody(edited.body()));
        }
    }

    private int indexOf(Resource object) {
        return IntStream.range(0, repairs.size())
                .filter(i -> repairs.get(i).original().identity().equals(object.identity()))
                .findFirst()
                .orElse(-1);
    }

    private Engine world() {
        List<Resource> changed = Repair.objectsOf(Lists.filter(repairs, Repair::changes));
        return changed.isEmpty() ? engine : engine.with(changed);
    }
}
