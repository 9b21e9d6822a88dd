package dev.secperm.engine;

import dev.secperm.apply.Apply;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.finding.Finding;
import dev.secperm.finding.bindings.ApplyFindings;
import dev.secperm.finding.bindings.BindingFindings;
import dev.secperm.grant.SharedAccounts;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.EffectiveRights;
import dev.secperm.rbac.Flaw;
import dev.secperm.rbac.Flaws;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.rbac.Rbac;
import dev.secperm.report.Bindings;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Outline;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Adds to a report what its accounts are bound to, and what is wrong with its roles and bindings. */
public record BindingReports(Engine engine) {

    private static final int MOST_RULES = 4;

    /** The subjects, role references and rules of this object that grant nothing. */
    public List<Flaw> flaws(Resource object) {
        Snapshot seen = engine.snapshot().seenFrom(object);
        return Kind.groupOf(object.apiVersion()).equals(Kind.ROLE.group())
                ? new Flaws(seen, engine.on(seen).rbac()).in(object)
                : List.of();
    }

    public Report addTo(Report report, List<Resource> subjects) {
        Rbac rbac = engine.rbac();
        boolean alone = report.workloadCount() == 0;
        List<ObjectReport> objects = new ArrayList<>(Lists.join(new RequestReports(engine).ofText(), report.objects()));
        List<InputError> errors = new ArrayList<>(report.errors());
        List<EffectiveRights> accounts = new ArrayList<>();
        if (alone && subjects.stream().anyMatch(subject -> subject.kind() == Kind.SERVICE_ACCOUNT)) {
            rbac.lookEverywhere();
        }
        try {
            for (Resource subject : subjects) {
                List<Finding> findings = Lists.map(flaws(subject), BindingFindings::of);
                if (!findings.isEmpty()
                        || (alone && Kind.groupOf(subject.apiVersion()).equals(Kind.ROLE.group()))) {
                    objects.add(new ObjectReport(
                            subject,
                            summary(
                                    subject,
                                    engine.on(engine.snapshot().seenFrom(subject))
                                            .rbac()),
                            findings));
                }
            }
            Stream.concat(
                            report.outlines().stream().map(Outline::account),
                            subjects.stream()
                                    .filter(subject -> alone && subject.kind() == Kind.SERVICE_ACCOUNT)
                                    .map(Resource::ref))
                    .distinct()
                    .forEach(account -> accounts.add(EffectiveRights.ofAccount(rbac, account)));
        } catch (BadInputException e) {
            errors.add(e.error());
        }
        boolean anyPolicyGranted = accounts.stream()
                .flatMap(account -> account.grants().stream())
                .anyMatch(grant -> !grant.subject().group()
                        && !EffectiveRights.policies(grant).isEmpty());
        return report.withWorkloads(anyPolicyGranted ? withExcess(report.workloads()) : report.workloads())
                .withObjects(objects, errors.stream().distinct().toList())
                .withBindings(new Bindings(accounts, List.of(), List.of()));
    }

    public static Report ofApply(Apply apply, List<Resource> objects) {
        List<Apply.Outcome> outcomes = apply.run(objects, List.of());
        List<Unknown> unknowns = outcomes.stream()
                .filter(outcome -> !outcome.certain())
                .map(outcome -> new Unknown(
                        outcome.object().ref(),
                        "its verdict: " + outcome.doubt(),
                        "kubectl apply --dry-run=server, as the actor"))
                .toList();
        return new Report(
                        List.of(),
                        outcomes.stream()
                                .map(outcome -> new ObjectReport(
                                        outcome.object(),
                                        outcome.verdict()
                                                + (outcome.certain()
                                                                && outcome.obstacles()
                                                                        .isEmpty()
                                                        ? " by RBAC"
                                                        : ""),
                                        ApplyFindings.of(apply, outcome, objects)))
                                .toList(),
                        unknowns,
                        List.of())
                .withBindings(new Bindings(List.of(), List.of(), outcomes));
    }

    private List<WorkloadReport> withExcess(List<WorkloadReport> workloads) {
        List<Workload> written = Lists.map(workloads, WorkloadReport::written);
        Map<Workload, List<Finding>> excess =
                engine.sharedAccounts().among(Lists.filter(written, workload -> !workload.stored())).stream()
                        .collect(Collectors.groupingBy(
                                SharedAccounts.Excess::workload,
                                IdentityHashMap::new,
                                Collectors.mapping(BindingFindings::of, Collectors.toList())));
        return IntStream.range(0, workloads.size())
                .mapToObj(i -> workloads
                        .get(i)
                        .withFindings(Lists.join(
                                workloads.get(i).findings(), excess.getOrDefault(written.get(i), List.of()))))
                .toList();
    }

    private static String summary(Resource object, Rbac rbac) {
        if (!object.body().has("roleRef")) {
            return allows(Objects.requireNonNullElse(rbac.rules(object.ref()), List.of()));
        }
        Binding binding = Binding.of(object);
        List<PolicyRule> rules = rbac.rules(binding.role());
        return "gives " + binding.role().display() + " to "
                + (binding.subjects().isEmpty()
                        ? "nobody"
                        : binding.subjects().stream()
                                .map(subject -> subject.ref().display())
                                .collect(Collectors.joining(", ")))
                + (rules == null ? "" : "; it " + allows(rules));
    }

    private static String allows(List<PolicyRule> rules) {
        return "allows "
                + (rules.isEmpty()
                        ? "nothing"
                        : rules.stream()
                                .limit(MOST_RULES)
                                .map(PolicyRule::describe)
                                .collect(Collectors.joining("; ")))
                + (rules.size() > MOST_RULES ? "; and " + (rules.size() - MOST_RULES) + " more" : "");
    }
}
