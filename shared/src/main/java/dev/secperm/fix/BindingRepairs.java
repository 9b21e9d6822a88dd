package dev.secperm.fix;

import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.engine.BindingReports;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.bindings.BindingFindings;
import dev.secperm.grant.Plan;
import dev.secperm.grant.Planner;
import dev.secperm.grant.SharedAccounts;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Flaw;
import dev.secperm.rbac.Flaws;
import dev.secperm.report.Bindings;
import dev.secperm.report.Report;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fixes of roles, bindings and shared accounts. Each changes who may do what, so all are unsafe. */
public final class BindingRepairs {
    public static final Set<FindingType> ABOUT_RBAC = Set.of(
            FindingType.BINDING_TO_NOBODY,
            FindingType.DANGLING_ROLE_REF,
            FindingType.DEAD_RULE,
            FindingType.ACCOUNT_OVERPRIVILEGED);

    private static final int MOST_FIXES = 100;

    private final Engine engine;
    private final List<Resource> originals;
    private final List<Resource> objects;
    private final Map<Integer, List<Fix>> fixes = new TreeMap<>();
    private final Map<Integer, List<Resource>> additions = new HashMap<>();
    private final Set<String> tried = new HashSet<>();

    /** It starts from the workloads as their own repairs leave them. */
    private BindingRepairs(Engine engine, List<Resource> subjects, List<Repair> earlier) {
        Map<Resource, Repair> repaired = new IdentityHashMap<>();
        earlier.forEach(repair -> repaired.put(repair.original(), repair));
        this.engine = engine;
        this.originals = subjects;
        this.objects = subjects.stream()
                .map(subject -> repaired.containsKey(subject)
                        ? subject.withBody(repaired.get(subject).body())
                        : subject)
                .collect(Collectors.toCollection(ArrayList::new));
        IntStream.range(0, subjects.size())
                .filter(i -> repaired.containsKey(subjects.get(i)))
                .forEach(i -> fixes.put(
                        i,
                        new ArrayList<>(Objects.requireNonNull(repaired.get(subjects.get(i)))
                                .fixes())));
    }

    /** One repair for each subject, in their order. */
    public static List<Repair> addTo(
            List<Repair> earlier, Engine engine, List<Resource> subjects, Repair.Chooser chooser) {
        BindingRepairs run = new BindingRepairs(engine, subjects, earlier);
        Report report = run.judge(run.objects, List.of());
        for (int round = 0; round < MOST_FIXES; round++) {
            Report.Entry next = report.findings()
                    .filter(entry -> ABOUT_RBAC.contains(entry.finding().type()) && run.tried.add(key(entry)))
                    .findFirst()
                    .orElse(null);
            if (next == null) {
                break;
            }
            report = run.attempt(next, report, chooser);
        }
        Map<ObjectRef, List<Finding>> left = report.findings()
                .collect(Collectors.groupingBy(
                        entry -> entry.object().ref(), Collectors.mapping(Report.Entry::finding, Collectors.toList())));
        return IntStream.range(0, subjects.size())
                .mapToObj(i -> new Repair(
                        subjects.get(i),
                        run.objects.get(i).body(),
                        run.fixes.getOrDefault(i, List.of()),
                        left.getOrDefault(subjects.get(i).ref(), List.of()),
                        run.additions.getOrDefault(i, List.of())))
                .toList();
    }

    /** Returns the report as it stands afterwards. */
    private Report attempt(Report.Entry entry, Report before, Repair.Chooser chooser) {
        Finding finding = entry.finding();
        Engine current = world(objects, List.of());
        Flaw flaw = new Flaws(current.snapshot(), current.rbac())
                .in(entry.object()).stream()
                        .filter(found ->
                                BindingFindings.of(found).key().equals(finding.key()) && found.repaired() != null)
                        .findFirst()
                        .orElse(null);
        Plan plan = finding.type() == FindingType.ACCOUNT_OVERPRIVILEGED
                ? split(current, entry.object())
                : new Plan(
                        List.of(),
                        flaw == null
                                ? List.of()
                                : List.of(Map.entry(entry.object(), Objects.requireNonNull(flaw.repaired()))),
                        List.of());
        List<Resource> changed = changedBy(plan);
        // The policies may be granted already, so the plan is tried without its own grants first.
        List<Resource> added = Stream.of(false, true)
                .map(withGrants -> newObjects(plan, withGrants, current.snapshot()))
                .filter(candidate -> !plan.changes().isEmpty() && cures(entry, before, judge(changed, candidate)))
                .findFirst()
                .orElse(null);
        if (added == null) {
            return before;
        }
        int first = IntStream.range(0, objects.size())
                .filter(i -> changed.get(i) != objects.get(i))
                .boxed()
                .min(Comparator.comparing(i -> objects.get(i).body().has("roleRef")))
                .orElseThrow();
        String title = flaw == null
                ? "give each need its own account: add "
                        + added.stream().map(object -> object.ref().display()).collect(Collectors.joining(", "))
                : flaw.repair();
        List<String> risks = Lists.join(
                List.of(
                        flaw == null
                                ? "it adds accounts and grants"
                                : "the subjects gain rights that they do not have now"),
                flaw != null && flaw.type() == Flaw.Type.DANGLING_ROLE_REF
                        ? List.of("a roleRef cannot change, so a binding that exists must be deleted and made again")
                        : plan.notes());
        Fix fix = chooser.choose(List.of(new Fix(
                finding,
                entry.object(),
                title,
                risks,
                objects.get(first),
                changed.get(first).body())));
        if (fix == null) {
            return before;
        }
        fixes.computeIfAbsent(first, index -> new ArrayList<>()).add(fix);
        additions
                .computeIfAbsent(first, index -> new ArrayList<>())
                .addAll(added.stream()
                        .map(object -> objects.get(first).metadata().has("namespace")
                                        || !object.ref()
                                                .namespace()
                                                .equals(objects.get(first).ref().namespace())
                                ? object
                                : inAnyNamespace(object))
                        .toList());
        Collections.copy(objects, changed);
        tried.remove(key(entry));
        return judge(objects, List.of());
    }

    private List<Resource> changedBy(Plan plan) {
        Map<ObjectRef, Mapping> bodies = plan.changes().stream()
                .collect(Collectors.toMap(
                        change -> change.getKey().ref(), Map.Entry::getValue, (earlier, later) -> later));
        return objects.stream()
                .map(object -> Optional.ofNullable(bodies.get(object.ref()))
                        .map(object::withBody)
                        .orElse(object))
                .toList();
    }

    private static List<Resource> newObjects(Plan plan, boolean withGrants, Snapshot snapshot) {
        return plan.additions().stream()
                .filter(addition -> withGrants || addition.uses() == null)
                .map(Plan.Addition::object)
                .filter(object -> snapshot.find(Objects.requireNonNull(Query.of(object.ref())))
                                .orNull()
                        == null)
                .toList();
    }

    /** Manifests that name no namespace must go on working in whichever they are applied to. */
    private static Resource inAnyNamespace(Resource object) {
        Mapping body = Pointer.of("metadata", "namespace").set(object.body(), null);
        return object.withBody(
                object.kind() == Kind.ROLE_BINDING
                        ? Pointer.of("subjects", "0", "namespace").set(body, null)
                        : body);
    }

    private Plan split(Engine current, Resource workload) {
        SharedAccounts accounts = new BindingReports(current).sharedAccounts();
        Workload one = Objects.requireNonNull(Workload.of(workload));
        List<Workload> members = objects.stream()
                .filter(object -> object.kind() != null && object.kind().runsPods())
                .map(Workload::of)
                .filter(Objects::nonNull)
                .filter(other -> Bindings.accountOf(other).equals(Bindings.accountOf(one)))
                .toList();
        PolicySelection policies =
                current.chain().selections(current.replay().unjudgedPod(one)).get(0);
        return new Planner(current.snapshot(), policies.kind(), Map.of())
                .plan(accounts.needs(policies, members), objects);
    }

    private Report judge(List<Resource> subjects, List<Resource> added) {
        return world(subjects, added).explain(subjects, Observations.NONE);
    }

    private Engine world(List<Resource> subjects, List<Resource> added) {
        Stream<Resource> changed = IntStream.range(0, subjects.size())
                .filter(i -> subjects.get(i).body() != originals.get(i).body())
                .mapToObj(subjects::get);
        return engine.with(Stream.of(changed, additions.values().stream().flatMap(List::stream), added.stream())
                .flatMap(part -> part)
                .toList());
    }

    private static boolean cures(Report.Entry entry, Report before, Report after) {
        Set<String> known = serious(before).map(BindingRepairs::key).collect(Collectors.toSet());
        return serious(after)
                        .allMatch(left -> known.contains(key(left)) || hiddenBehind(entry.finding(), left.finding()))
                && count(entry, after) < count(entry, before);
    }

    /** Two rules of one role may have the same mistake. */
    private static long count(Report.Entry like, Report report) {
        return serious(report).filter(entry -> key(entry).equals(key(like))).count();
    }

    /** Of several mistakes in one rule only the first is reported, so the next is no news. */
    private static boolean hiddenBehind(Finding cured, Finding left) {
        return cured.type() == FindingType.DEAD_RULE
                && left.type() == FindingType.DEAD_RULE
                && Objects.equals(cured.place().source(), left.place().source());
    }

    private static Stream<Report.Entry> serious(Report report) {
        return report.findings().filter(entry -> entry.finding().severity() != Severity.INFO);
    }

    private static String key(Report.Entry entry) {
        return entry.object().ref() + entry.finding().key();
    }
}
