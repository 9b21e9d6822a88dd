package dev.secperm.usecase;

import dev.secperm.admission.Replay;
import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.admission.scc.Sccs;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.files.FileModel;
import dev.secperm.grant.HelmTemplates;
import dev.secperm.grant.Plan;
import dev.secperm.grant.Planner;
import dev.secperm.grant.RequiredPolicy;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code grant}: plans the accounts and bindings that workloads need for an SCC or PSP.
 *
 * @param policies the policy that the user has named for each level
 * @param byLevel whether the plan must go by the two levels, even where the policies are known
 */
public record GrantPolicies(Runner runner, Input input, Kind kind, Map<String, String> policies, boolean byLevel) {
    /** {@code refused} holds the workloads that no policy admits. */
    public record Result(Plan plan, List<ObjectRef> refused, List<String> notes) {}

    public Result plan() {
        List<Workload> workloads = input.subjects().stream()
                .flatMap(subject -> Workload.in(subject).stream())
                .map(FileModel::requireReadable)
                .toList();
        Map<String, String> names = new HashMap<>(
                kind == Kind.SCC ? Map.of(RequiredPolicy.NONPRIVILEGED.name(), "restricted-v2") : Map.of());
        names.putAll(policies);
        return runner.run(engine -> {
            List<Map.Entry<Workload, RequiredPolicy>> needs = new ArrayList<>();
            Set<ObjectRef> refused = new LinkedHashSet<>();
            workloads.forEach(workload -> Optional.ofNullable(need(workload, engine, names))
                    .ifPresentOrElse(need -> needs.add(Map.entry(workload, need)), () -> refused.add(workload.ref())));
            Plan plan = new Planner(engine.snapshot(), kind, names).plan(needs, input.subjects());
            return new Result(plan, List.copyOf(refused), Lists.join(doubts(engine), plan.notes()));
        });
    }

    /** The plan as a template for the chart that the input was rendered from. */
    public String chartTemplate(Plan plan, String valuesKey) {
        List<Resource> workloads = Lists.filter(input.subjects(), Pods::areRunBy);
        String release = workloads.stream()
                .map(object -> object.labels()
                        .text("app.kubernetes.io/instance", object.labels().text("release", "")))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("release-name");
        return new HelmTemplates(
                        plan,
                        valuesKey,
                        release,
                        workloads.isEmpty()
                                ? input.namespace()
                                : workloads.get(0).ref().namespace())
                .text();
    }

    private @Nullable RequiredPolicy need(Workload workload, Engine engine, Map<String, String> policyOfLevel) {
        Replay replay = engine.replay();
        for (PolicySelection given : engine.sharedAccounts().sccs().selections(replay.unjudgedPod(workload))) {
            if (given.kind() == kind) {
                return byLevel || !policies.isEmpty()
                        ? RequiredPolicy.level(given, policyOfLevel, workload, replay)
                        : RequiredPolicy.among(given, workload, replay);
            }
        }
        return RequiredPolicy.level(workload);
    }

    private List<String> doubts(Engine engine) {
        Snapshot snapshot = engine.snapshot();
        if (kind == Kind.PSP && snapshot.versionKnown() && snapshot.version().atLeast(25)) {
            return List.of(
                    "Kubernetes " + snapshot.version() + " has no PodSecurityPolicy, so these grants do nothing there");
        }
        List<String> known =
                Lists.join(snapshot.list(kind, ""), engine.assumptions().openshift() ? Sccs.DEFAULTS : List.of())
                        .stream()
                        .filter(policy -> policy.kind() == kind)
                        .map(policy -> policy.ref().name())
                        .toList();
        return policies.values().stream()
                .filter(name -> !known.isEmpty() && !known.contains(name))
                .sorted()
                .map(name -> "no " + kind.title() + " is named " + name)
                .toList();
    }
}
