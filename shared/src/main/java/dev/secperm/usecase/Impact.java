package dev.secperm.usecase;

import dev.secperm.admission.Admission;
import dev.secperm.admission.request.Remark;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.bindings.RightsLost;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.fix.FixOptions;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Rbac;
import dev.secperm.report.Bindings;
import dev.secperm.report.ImpactReport;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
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

/** {@code impact}: judges every workload's next pod before and after a change, and keeps the difference. */
public final class Impact {
    private final Runner present;
    private final List<Resource> change;
    private final List<Resource> before;
    private final List<Resource> after;
    private final Report was;
    private final Runner changed;

    /** The runner knows what exists, and nothing of the change. The version is null if it stays. */
    public Impact(
            Runner present, List<Resource> existing, List<Resource> objects, @Nullable KubernetesVersion version) {
        this.present = present;
        this.change = present.run(engine -> Lists.map(objects, object -> laidOver(object, engine.snapshot())));
        Set<ObjectRef> replaced = Set.copyOf(Lists.map(change, Resource::ref));
        List<Resource> workloads = NextPods.among(existing);
        this.before = Lists.join(
                workloads,
                present.run(engine -> change.stream()
                        .filter(object -> !Pods.areRunBy(object))
                        .map(object -> current(object, engine.snapshot()))
                        .filter(Objects::nonNull)
                        .toList()));
        this.after = Lists.join(Lists.filter(workloads, workload -> !replaced.contains(workload.ref())), change);
        this.was = new Explain(present).of(before);
        this.changed = (version == null ? present : present.upgraded(version)).with(change);
    }

    /** Whether it bears on other objects' pods, so that its impact is worth asking for. */
    public static boolean isPolicy(Resource object) {
        Kind kind = object.kind();
        return kind == null ? object.otherPolicy() : kind.policy() || kind == Kind.NAMESPACE;
    }

    /** The function gives the command that makes an object's fixes, or nothing if there is none. */
    public ImpactReport study(Set<FindingType> ignored, Function<Resource, String> command) {
        Report is = new Explain(changed).of(after);
        Map<List<Object>, WorkloadReport> earlier = was.workloads().stream()
                .collect(Collectors.toMap(Impact::key, report -> report, (first, copy) -> first));
        Map<Object, WorkloadReport> untouched = was.workloads().stream()
                .collect(Collectors.toMap(Impact::identity, report -> report, (first, copy) -> first));
        Function<WorkloadReport, @Nullable WorkloadReport> counterpart =
                report -> untouched.getOrDefault(identity(report), earlier.get(key(report)));
        Map<List<ObjectRef>, List<Finding>> lost = rightsLost(is.workloads(), counterpart);
        List<WorkloadReport> touched = new ArrayList<>();
        List<Report.Entry> cured = new ArrayList<>();
        List<ImpactReport.Flagged> flagged = new ArrayList<>();
        for (WorkloadReport now : is.workloads()) {
            WorkloadReport then = counterpart.apply(now);
            FindingDelta delta = delta(then == null ? List.of() : then.findings(), now.findings());
            List<Finding> worse = Lists.join(
                    delta.regressions(), then == null ? List.of() : lost.getOrDefault(accounts(then, now), List.of()));
            List<Remark.FailedCheck> checks = Lists.filter(
                    now.admission().remarks().failedChecks(),
                    check -> check.action() != Remark.Action.DENY
                            && (then == null
                                    || !Lists.any(
                                            then.admission().remarks().failedChecks(),
                                            old -> old.by().equals(check.by())
                                                    && old.message().equals(check.message()))));
            checks.forEach(check -> flagged.add(new ImpactReport.Flagged(now.subject(), check)));
            // A pod that is now refused or not evaluated has not been cured of anything.
            if (then != null
                    && now.admission().remarks().refusals().isEmpty()
                    && !now.admission().evades(then.admission())) {
                delta.cured().forEach(finding -> cured.add(new Report.Entry(now.subject(), finding)));
            }
            touched.addAll(worse.isEmpty() && checks.isEmpty() ? List.of() : List.of(now.withFindings(worse)));
        }
        Report difference = new Report(
                        touched,
                        Lists.join(objects(is, cured), unevaluated(is)),
                        List.of(),
                        Lists.join(was.errors(), is.errors()))
                .ignoring(ignored);
        return new ImpactReport(
                new Explain(changed).withHelp(difference.withEarlierErrors(List.of()), FixOptions.ANY, command),
                is,
                Lists.filter(cured, entry -> !ignored.contains(entry.finding().type())),
                flagged,
                altered(is.workloads(), counterpart),
                Set.copyOf(Lists.map(change, Resource::ref)));
    }

    private List<ImpactReport.Altered> altered(
            List<WorkloadReport> workloads, Function<WorkloadReport, @Nullable WorkloadReport> counterpart) {
        Set<ObjectRef> own = Set.copyOf(Lists.map(change, Resource::ref));
        List<ImpactReport.Altered> altered = new ArrayList<>();
        for (WorkloadReport now : Lists.filter(
                workloads, report -> report.admission().remarks().refusals().isEmpty())) {
            WorkloadReport then = counterpart.apply(now);
            // What an old policy does to a new manifest is no news about that policy.
            boolean rewritten = own.contains(now.workload().ref());
            Set<ObjectRef> told = new HashSet<>();
            for (Admission.Change made : now.admission().changes()) {
                ObjectRef policy = made.by().by();
                if (policy != null
                        && (!rewritten || own.contains(policy))
                        && (then == null || isNew(made.difference(), now.admission(), then.admission()))
                        && told.add(policy)) {
                    altered.add(new ImpactReport.Altered(
                            now.subject(),
                            policy,
                            made.difference(),
                            now.admission().object()));
                }
            }
        }
        return altered;
    }

    /** Paths are also compared by the items' names, since an inserted item shifts the others. */
    private static boolean isNew(Difference step, Admission now, Admission then) {
        String path = step.path().display(now.object());
        return !Nodes.same(step.value(), step.path().in(then.object()))
                && !Lists.any(
                        then.changes(),
                        old -> Nodes.same(old.difference().value(), step.value())
                                && old.difference()
                                        .path()
                                        .display(then.object())
                                        .equals(path));
    }

    /** All refusals share one key, so those of a policy that refused before are paired first. */
    private static FindingDelta delta(List<Finding> then, List<Finding> now) {
        List<Object> old = Lists.map(then, AdmissionFindings::refuser);
        return FindingDelta.between(
                then,
                now.stream()
                        .sorted(Comparator.comparing(finding -> finding.type() == AdmissionFindings.REFUSED
                                && !old.contains(AdmissionFindings.refuser(finding))))
                        .toList());
    }

    private List<ObjectReport> objects(Report is, List<Report.Entry> cured) {
        Map<ObjectRef, List<Finding>> then = was.objects().stream()
                .collect(Collectors.toMap(report -> report.resource().ref(), ObjectReport::findings, Lists::join));
        Map<ObjectRef, List<Finding>> now = is.objects().stream()
                .collect(Collectors.toMap(report -> report.resource().ref(), ObjectReport::findings, Lists::join));
        List<ObjectReport> touched = new ArrayList<>();
        for (Resource object : change) {
            FindingDelta delta = FindingDelta.between(
                    then.getOrDefault(object.ref(), List.of()), now.getOrDefault(object.ref(), List.of()));
            delta.cured().forEach(finding -> cured.add(new Report.Entry(object, finding)));
            touched.addAll(
                    delta.regressions().isEmpty()
                            ? List.of()
                            : List.of(new ObjectReport(object, "changed", delta.regressions())));
        }
        return touched;
    }

    /** The policies that the change brings or touches, and whose effect is not known. */
    private List<ObjectReport> unevaluated(Report is) {
        Set<ObjectRef> known = was.workloads().stream()
                .flatMap(Impact::gaps)
                .map(Remark.NotEvaluated::policy)
                .collect(Collectors.toSet());
        Map<ObjectRef, Resource> own =
                change.stream().collect(Collectors.toMap(Resource::ref, object -> object, (first, last) -> last));
        Map<ObjectRef, List<Remark.NotEvaluated>> gaps = is.workloads().stream()
                .flatMap(report -> gaps(report)
                        .collect(Collectors.toMap(Remark.NotEvaluated::policy, gap -> gap, (first, more) -> first))
                        .values()
                        .stream())
                .filter(gap -> own.containsKey(gap.policy())
                        || (!known.contains(gap.policy())
                                && Lists.any(change, Impact::isPolicy)
                                && !was.workloads().isEmpty()))
                .collect(Collectors.groupingBy(Remark.NotEvaluated::policy, LinkedHashMap::new, Collectors.toList()));
        return gaps.entrySet().stream()
                .map(entry -> {
                    Resource policy =
                            own.getOrDefault(entry.getKey(), new Resource(entry.getKey(), "", null, Mapping.EMPTY));
                    return new ObjectReport(
                            policy,
                            "not judged",
                            List.of(NotJudged.unevaluated(
                                    policy,
                                    entry.getValue().get(0).reason(),
                                    entry.getValue().size())));
                })
                .toList();
    }

    private static Stream<Remark.NotEvaluated> gaps(WorkloadReport report) {
        return report.admission().remarks().notEvaluated().stream();
    }

    private Map<List<ObjectRef>, List<Finding>> rightsLost(
            List<WorkloadReport> workloads, Function<WorkloadReport, @Nullable WorkloadReport> counterpart) {
        boolean rbac =
                Lists.any(change, object -> Kind.groupOf(object.apiVersion()).equals(Kind.ROLE.group()));
        List<List<ObjectRef>> pairs = workloads.stream()
                .flatMap(now -> Stream.ofNullable(counterpart.apply(now)).map(then -> accounts(then, now)))
                .filter(pair -> rbac || !pair.get(0).equals(pair.get(1)))
                .distinct()
                .toList();
        if (pairs.isEmpty()) {
            return Map.of();
        }
        // One runner must fetch for both worlds, so the change is laid over its engine anew.
        return present.run(engine -> {
            engine.rbac().lookEverywhere();
            Rbac then = engine.rbac();
            Rbac now = engine.with(change).rbac();
            return pairs.stream()
                    .collect(Collectors.toMap(
                            pair -> pair, pair -> RightsLost.between(then, pair.get(0), now, pair.get(1))));
        });
    }

    private static List<ObjectRef> accounts(WorkloadReport then, WorkloadReport now) {
        return List.of(Bindings.accountOf(then.workload()), Bindings.accountOf(now.workload()));
    }

    private static List<Object> key(WorkloadReport report) {
        return List.of(report.workload().ref(), report.workload().template());
    }

    private static Object identity(WorkloadReport report) {
        return List.of(
                report.workload().resource().identity(), report.workload().template());
    }

    private static @Nullable Resource current(Resource object, Snapshot snapshot) {
        Kind kind = object.kind();
        return kind == null
                ? null
                : snapshot.find(Query.one(
                                kind, object.ref().namespace(), object.ref().name()))
                        .orNull();
    }

    /** A Namespace keeps the labels and annotations that the change does not name, as under an apply. Null removes one. */
    private static Resource laidOver(Resource object, Snapshot snapshot) {
        Resource current = object.kind() == Kind.NAMESPACE ? current(object, snapshot) : null;
        Mapping metadata = object.metadata().with("uid", null);
        for (String name : current == null ? List.<String>of() : List.of("labels", "annotations")) {
            Map<String, Node> entries = new LinkedHashMap<>(
                    Objects.requireNonNull(current).metadata().mapping(name).fields());
            entries.putAll(metadata.mapping(name).fields());
            metadata = metadata.with(
                    name, new Mapping(entries, metadata.mapping(name).at()));
        }
        return object.withBody(object.body().with("metadata", metadata));
    }
}
