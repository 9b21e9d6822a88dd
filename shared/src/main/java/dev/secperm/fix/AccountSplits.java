package dev.secperm.fix;

import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.bindings.BindingFindings;
import dev.secperm.grant.Plan;
import dev.secperm.grant.Planner;
import dev.secperm.grant.SharedAccounts;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Bindings;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives workloads accounts of their own where a shared one lets a workload use an SCC or PSP that it does not need. */
record AccountSplits(Engine engine, FixOptions options, RbacChanges repairs) {
    /** The workloads on one account are judged and split together. */
    void splitAll() {
        Map<ObjectRef, List<Resource>> byAccount = repairs.workloads().stream()
                .filter(workload -> !workload.stored())
                .collect(Collectors.groupingBy(
                        Bindings::accountOf,
                        LinkedHashMap::new,
                        Collectors.mapping(Workload::resource, Collectors.toList())));
        for (List<Resource> members : Lists.filter(List.copyOf(byAccount.values()), some -> some.size() > 1)) {
            SharedAccounts.Excess excess = excess(repairs.world(List.of()), members).stream()
                    .filter(found -> options.wants(found.workload().resource(), BindingFindings.of(found)))
                    .findFirst()
                    .orElse(null);
            if (excess != null && ofSeveralEnvironments(excess, members)) {
                replaceExcess(
                        members,
                        left -> List.of(
                                left.withHelp(
                                        "this account, its binding or a workload is given more than once; run `fix` on the files of one environment at a time.")));
            } else if (excess != null && split(excess, members)) {
                replaceExcess(members, left -> List.of());
            }
        }
    }

    /** New accounts and grants go into one file, so the other environments would lack them. */
    private boolean ofSeveralEnvironments(SharedAccounts.Excess excess, List<Resource> members) {
        List<ObjectRef> names = Lists.map(members, Resource::ref);
        // The snapshot holds no custom resources, so their copies show only as a name that repeats.
        return Set.copyOf(names).size() < names.size()
                || Stream.concat(
                                names.stream(),
                                Stream.of(
                                        Bindings.accountOf(excess.workload()),
                                        excess.grant().binding().ref()))
                        .map(Query::of)
                        .anyMatch(query -> query != null && engine.snapshot().hasCopies(query));
    }

    private void replaceExcess(List<Resource> members, Function<Finding, List<Finding>> instead) {
        members.forEach(member -> repairs.update(
                member,
                repair -> repair.withLeft(repair.left().stream()
                        .flatMap(left -> left.type() == BindingFindings.ACCOUNT_OVERPRIVILEGED
                                ? instead.apply(left).stream()
                                : Stream.of(left))
                        .toList())));
    }

    private boolean split(SharedAccounts.Excess excess, List<Resource> members) {
        Engine current = repairs.world(List.of());
        SharedAccounts accounts = current.sharedAccounts();
        List<Workload> workloads = Lists.map(members, Workload::of);
        PolicySelection policies = accounts.sccs()
                .selections(current.replay().unjudgedPod(excess.workload()))
                .get(0);
        Plan plan = new Planner(current.snapshot(), policies.kind(), Map.of())
                .plan(accounts.needs(policies, workloads), Lists.map(repairs.all(), Repair::result));
        List<Resource> changed = plan.changes().stream()
                .map(change -> change.getKey().withBody(change.getValue()))
                .sorted(Comparator.comparing(object -> !Pods.areRunBy(object)))
                .toList();
        // The policies may be granted already, so the plan is tried without its own grants first.
        for (boolean withGrants : changed.isEmpty() ? List.<Boolean>of() : List.of(false, true)) {
            List<Resource> added = plan.additions().stream()
                    .filter(addition -> withGrants || addition.uses() == null)
                    .map(Plan.Addition::object)
                    .filter(object -> current.snapshot()
                                    .find(Objects.requireNonNull(Query.of(object.ref())))
                                    .orNull()
                            == null)
                    .toList();
            List<Resource> all = Lists.join(changed, added);
            if (repairs.harmless(all, workloads)
                    && excess(repairs.world(all), Lists.map(members, member -> RbacChanges.edited(member, changed)))
                            .isEmpty()) {
                String title = "give each need its own account: add "
                        + String.join(
                                ", ", Lists.map(added, object -> object.ref().display()));
                Resource first = repairs.current(changed.get(0));
                return repairs.accept(
                        new Fix(
                                BindingFindings.of(excess),
                                excess.workload().resource(),
                                title,
                                List.of(),
                                Lists.join(List.of("it adds accounts and grants"), plan.notes()),
                                first,
                                changed.get(0).body()),
                        changed,
                        added);
            }
        }
        return false;
    }

    private static List<SharedAccounts.Excess> excess(Engine world, List<Resource> members) {
        return world.sharedAccounts().among(Lists.map(members, Workload::of));
    }
}
