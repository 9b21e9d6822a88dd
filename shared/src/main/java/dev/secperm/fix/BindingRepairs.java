package dev.secperm.fix;

import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.engine.BindingReports;
import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.bindings.BindingFindings;
import dev.secperm.grant.Plan;
import dev.secperm.grant.Planner;
import dev.secperm.grant.SharedAccounts;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.Flaw;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.report.Bindings;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fixes of roles, bindings and shared accounts. Each changes who may do what, so all are unsafe. */
public final class BindingRepairs {
    private final Engine engine;
    private final FixOptions options;
    private final Repair.@Nullable Chooser chooser;
    /** By the identity of their objects, in the order of the input. */
    private final Map<Object, Repair> repairs = new LinkedHashMap<>();

    private BindingRepairs(Engine engine, FixOptions options, Repair.@Nullable Chooser chooser) {
        this.engine = engine.forTrials();
        this.options = options;
        this.chooser = chooser;
    }

    /** It starts from the workloads as their own repairs leave them. There is one repair for each subject. */
    public static List<Repair> addTo(
            List<Repair> earlier, Engine engine, FixOptions options, Repair.@Nullable Chooser chooser) {
        BindingRepairs run = new BindingRepairs(engine, options, chooser);
        earlier.forEach(repair -> run.repairs.put(repair.original().identity(), repair));
        earlier.stream()
                .map(Repair::original)
                .filter(object -> !Pods.areRunBy(object))
                .forEach(run::mendFlaws);
        run.splitAccounts();
        return List.copyOf(run.repairs.values());
    }

    /** A role or binding is judged by itself. Only one that makes an SCC or PSP usable bears on workloads too. */
    private void mendFlaws(Resource original) {
        Set<FindingKey> tried = new HashSet<>();
        Resource object = original;
        List<Flaw> flaws = flaws(object);
        for (int i = 0; i < flaws.size(); i++) {
            Flaw flaw = flaws.get(i);
            Finding finding = BindingFindings.of(flaw);
            Resource changed =
                    flaw.repaired() == null || !options.wants(object, finding) || tried.contains(finding.key())
                            ? null
                            : object.withBody(Objects.requireNonNull(flaw.repaired()));
            List<String> risks = Lists.join(
                    List.of("the subjects gain rights that they do not have now"),
                    flaw.type() == Flaw.Type.DANGLING_ROLE_REF
                            ? List.of(
                                    "a roleRef cannot change, so a binding that exists must be deleted and made again")
                            : List.of());
            if (changed != null
                    && cures(finding, flaws, flaws(changed))
                    && (!grantsPolicy(changed) || harmless(List.of(changed), workloads()))
                    && accept(
                            new Fix(finding, object, flaw.repair(), List.of(), risks, object, changed.body()),
                            List.of(changed),
                            List.of())) {
                object = changed;
                flaws = flaws(changed);
                i = -1;
            } else {
                tried.add(finding.key());
            }
        }
        List<Finding> left = Lists.map(flaws, BindingFindings::of);
        repairs.computeIfPresent(
                original.identity(),
                (key, repair) -> flaws(original).isEmpty()
                        ? repair
                        : new Repair(original, repair.body(), repair.fixes(), left, repair.additions()));
    }

    private List<Flaw> flaws(Resource object) {
        return new BindingReports(engine).flaws(object);
    }

    /** Of several mistakes in one rule only the first is reported, so the next is no news. */
    private static boolean cures(Finding target, List<Flaw> before, List<Flaw> after) {
        FindingDelta delta =
                FindingDelta.between(Lists.map(before, BindingFindings::of), Lists.map(after, BindingFindings::of));
        return Lists.any(delta.cured(), cured -> cured.key().equals(target.key()))
                && !Lists.any(
                        delta.harm(),
                        left -> left.type() != BindingFindings.DEAD_RULE
                                || left.place().source() != target.place().source());
    }

    private boolean grantsPolicy(Resource object) {
        List<PolicyRule> rules = engine.with(List.of(object))
                .rbac()
                .rules(object.body().has("roleRef") ? Binding.of(object).role() : object.ref());
        return rules != null
                && Lists.any(
                        rules,
                        rule -> rule.verbs().contains("use") || rule.verbs().contains("*"))
                && (engine.snapshot().mayHoldPolicies() || engine.assumptions().openshift());
    }

    /** The workloads on one account are judged and split together. */
    private void splitAccounts() {
        Map<ObjectRef, List<Resource>> byAccount = workloads().stream()
                .filter(workload -> !workload.stored())
                .collect(Collectors.groupingBy(
                        Bindings::accountOf,
                        LinkedHashMap::new,
                        Collectors.mapping(Workload::resource, Collectors.toList())));
        for (List<Resource> members : Lists.filter(List.copyOf(byAccount.values()), some -> some.size() > 1)) {
            SharedAccounts.Excess excess = excess(world(List.of()), members).stream()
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
        members.forEach(member -> repairs.computeIfPresent(
                member.identity(),
                (key, repair) -> new Repair(
                        repair.original(),
                        repair.body(),
                        repair.fixes(),
                        repair.left().stream()
                                .flatMap(left -> left.type() == BindingFindings.ACCOUNT_OVERPRIVILEGED
                                        ? instead.apply(left).stream()
                                        : Stream.of(left))
                                .toList(),
                        repair.additions())));
    }

    private boolean split(SharedAccounts.Excess excess, List<Resource> members) {
        Engine current = world(List.of());
        SharedAccounts accounts = current.sharedAccounts();
        List<Workload> workloads = Lists.map(members, Workload::of);
        PolicySelection policies = accounts.sccs()
                .selections(current.replay().unjudgedPod(excess.workload()))
                .get(0);
        Plan plan = new Planner(current.snapshot(), policies.kind(), Map.of())
                .plan(
                        accounts.needs(policies, workloads),
                        repairs.values().stream().map(Repair::result).toList());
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
            if (harmless(all, workloads)
                    && excess(world(all), Lists.map(members, member -> edited(member, changed)))
                            .isEmpty()) {
                String title = "give each need its own account: add "
                        + String.join(
                                ", ", Lists.map(added, object -> object.ref().display()));
                Resource first = Objects.requireNonNull(
                                repairs.get(changed.get(0).identity()))
                        .result();
                return accept(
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

    private boolean harmless(List<Resource> objects, List<Workload> workloads) {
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

    /** The first of the changed objects carries the fix and the new objects. */
    private boolean accept(Fix proposed, List<Resource> changed, List<Resource> added) {
        Fix offered = Reconciler.addRisk(proposed);
        if (options.safeOnly() || (chooser != null && chooser.choose(List.of(offered)) == null)) {
            return false;
        }
        for (Resource object : changed) {
            boolean first = object == changed.get(0);
            repairs.computeIfPresent(
                    object.identity(),
                    (key, repair) -> new Repair(
                            repair.original(),
                            object.body(),
                            first ? Lists.plus(repair.fixes(), offered) : repair.fixes(),
                            repair.left(),
                            first
                                    ? Lists.join(
                                            repair.additions(), Lists.map(added, addition -> beside(object, addition)))
                                    : repair.additions()));
        }
        return true;
    }

    /** Manifests that name no namespace must go on working in whichever they are applied to. */
    static Resource beside(Resource owner, Resource added) {
        if (owner.metadata().has("namespace")
                || !added.ref().namespace().equals(owner.ref().namespace())) {
            return added;
        }
        Mapping body = Pointer.of("metadata", "namespace").set(added.body(), null);
        return added.withBody(
                added.kind() == Kind.ROLE_BINDING
                        ? Pointer.of("subjects", "0", "namespace").set(body, null)
                        : body);
    }

    private static Resource edited(Resource object, List<Resource> changed) {
        return changed.stream()
                .filter(other -> other.identity().equals(object.identity()))
                .findFirst()
                .orElse(object);
    }

    private List<Workload> workloads() {
        return repairs.values().stream()
                .flatMap(repair -> Workload.in(repair.result()).stream())
                .toList();
    }

    /** With the fixes so far, and these objects too. */
    private Engine world(List<Resource> more) {
        return engine.with(Lists.join(
                repairs.values().stream()
                        .filter(Repair::changes)
                        .flatMap(repair -> Lists.plus(repair.additions(), repair.result()).stream())
                        .toList(),
                more));
    }
}
