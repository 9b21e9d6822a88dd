package dev.secperm.fix;

import java.util.ArrayList;
import dev.secperm.finding.bindings.BindingFindings;
import dev.secperm.report.BindingReports;
import dev.secperm.report.Bindings;
import java.util.Collections;
import java.util.stream.Collectors;
import dev.secperm.report.Engine;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.rbac.Flaws;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.stream.IntStream;
import java.util.List;
import dev.secperm.evidence.Lists;
import java.util.Map;
import dev.secperm.manifest.ObjectRef;
import java.util.Objects;
import dev.secperm.grant.Plan;
import dev.secperm.grant.Planner;
import dev.secperm.snapshot.Query;
import dev.secperm.report.Report;
import dev.secperm.manifest.Resource;
import dev.secperm.admission.constraints.Selection;
import java.util.Set;
import dev.secperm.finding.Severity;
import dev.secperm.grant.SharedAccounts;
import dev.secperm.report.Sightings;
import java.util.stream.Stream;
import java.util.TreeMap;
import dev.secperm.workload.Workload;

/** Fixes of roles, bindings and shared accounts. Each changes who may do what, so all are unsafe. */
public final class BindingRepairs {
    public static final Set<FindingType> ABOUT_RBAC = Set.of(FindingType.BINDING_TO_NOBODY, FindingType.DANGLING_ROLE_REF, FindingType.DEAD_RULE, FindingType.ACCOUNT_OVERPRIVILEGED);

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
        this.objects = subjects.stream().map(subject -> repaired.containsKey(subject) ? subject.withBody(repaired.get(subject).body()) : subject).collect(Collectors.toCollection(ArrayList::new));
        IntStream.range(0, subjects.size()).filter(i -> repaired.containsKey(subjects.get(i))).forEach(i -> fixes.put(i, new ArrayList<>(Objects.requireNonNull(repaired.get(subjects.get(i))).fixes())));
    }

    /** One repair for each subject, in their order. */
    public static List<Repair> addTo(List<Repair> earlier, Engine engine, List<Resource> subjects, Repair.Chooser chooser) {
        BindingRepairs run = new BindingRepairs(engine, subjects, earlier);
        Report report = run.judge(run.objects, List.of());
        for (int round = 0; round < MOST_FIXES; round++) {
            Report.Entry next = report.findings().filter(entry -> ABOUT_RBAC.contains(entry.finding().type()) && run.tried.add(entry.object().ref() + entry.finding().key())).findFirst().orElse(null);
            if (next == null) {
                break;
            }
            report = run.attempt(next, report, chooser);
        }
        Map<ObjectRef, List<Finding>> left = report.findings().collect(Collectors.groupingBy(entry -> entry.object().ref(), Collectors.mapping(Report.Entry::finding, Collectors.toList())));
        return IntStream.range(0, subjects.size()).mapToObj(i -> new Repair(subjects.get(i), run.objects.get(i).body(), run.fixes.getOrDefault(i, List.of()),
            left.getOrDefault(subjects.get(i).ref(), List.of()), run.additions.getOrDefault(i, List.of()))).toList();
    }

    

    /** Returns the report as it stands afterwards. */
    private Report attempt(Report.Entry entry, Report before, Repair.Chooser chooser) {
        Finding finding = entry.finding();
        Engine current = world(objects, List.of());
        boolean shared = finding.type() == FindingType.ACCOUNT_OVERPRIVILEGED;
        Flaws.Flaw flaw = new Flaws(current.snapshot(), current.rbac()).in(entry.object()).stream().filter(found -> BindingFindings.of(found).key().equals(finding.key()) && found.repaired() != null).findFirst().orElse(null);
        Plan plan = shared ? split(current, entry.object()) : new Plan(List.of(), flaw == null ? List.of() : List.of(Map.entry(entry.object(), Objects.requireNonNull(flaw.repaired()))), List.of());
        List<Resource> changed = objects.stream().map(object -> plan.changes().stream().filter(change -> change.getKey().ref().equals(object.ref())).findFirst().map(change -> object.withBody(change.getValue())).orElse(object)).toList();
        // The policies may be granted already, so the plan is tried without its own grants first.
List<Resource> added = Stream.of(false, true).map(withGrants -> plan.additions().stream().filter(addition -> withGrants || addition.uses() == null).map(Plan.Addition::object)
    .filter(object -> current.snapshot().find(Objects.requireNonNull(Query.of(object.ref()))).orNull() == null).toList())
    .filter(candidate -> !plan.changes().isEmpty() && cures(entry, before, judge(changed, candidate))).findFirst().orElse(null);
if (added == null) { return before; }
Report after = judge(changed, added);
        int first = IntStream.range(0, objects.size()).filter(i -> changed.get(i) != objects.get(i)).findFirst().orElseThrow();
        String title = flaw == null ? "give each need its own account: add " + added.stream().map(object -> object.ref().display()).collect(Collectors.joining(", ")) : flaw.repair();
        Fix fix = chooser.choose(List.of(new Fix(finding, title, Lists.join(List.of(shared ? "it adds accounts and grants" : "the subjects gain rights that they do not have now"), plan.notes()), objects.get(first), changed.get(first).body())));
        if (fix == null) {
            return before;
        }
        fixes.computeIfAbsent(first, index -> new ArrayList<>()).add(fix);
        additions.computeIfAbsent(first, index -> new ArrayList<>()).addAll(added);
        Collections.copy(objects, changed);
        return after;
    }

    private Plan split(Engine current, Resource workload) {
        SharedAccounts accounts = new BindingReports(current).sharedAccounts();
        Workload one = Objects.requireNonNull(Workload.of(workload));
        List<Workload> members = objects.stream().filter(object -> object.kind() != null && object.kind().runsPods()).map(Workload::of).filter(Objects::nonNull).filter(other -> Bindings.accountOf(other).equals(Bindings.accountOf(one))).toList();
        Selection policies = current.chain().selections(current.replay().unjudgedPod(one)).get(0);
        return new Planner(current.snapshot(), policies.kind(), Map.of()).plan(accounts.needs(policies, members), objects);
    }

    private Report judge(List<Resource> subjects, List<Resource> added) { return world(subjects, added).explain(subjects, Sightings.NONE); }

    private Engine world(List<Resource> subjects, List<Resource> added) {
        Stream<Resource> changed = IntStream.range(0, subjects.size()).filter(i -> subjects.get(i).body() != originals.get(i).body()).mapToObj(subjects::get);
        return engine.with(Stream.of(changed, additions.values().stream().flatMap(List::stream), added.stream()).flatMap(part -> part).toList());
    }

    private static boolean cures(Report.Entry entry, Report before, Report after) {
 return serious(before).containsAll(serious(after)) && !serious(after).contains(entry.object().ref() + entry.finding().key());
}

private static Set<String> serious(Report report) {
        return report.findings().filter(entry -> entry.finding().severity() != Severity.INFO).map(entry -> entry.object().ref() + entry.finding().key()).collect(Collectors.toSet());
    }
}
