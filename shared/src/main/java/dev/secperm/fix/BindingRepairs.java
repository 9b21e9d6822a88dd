package dev.secperm.fix;

import dev.secperm.engine.BindingReports;
import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.bindings.BindingFindings;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.Flaw;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.workload.Pods;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fixes the flaws of roles and bindings. Each such fix changes who may do what, so all are unsafe. */
public final class BindingRepairs {
    private final Engine engine;
    private final FixOptions options;
    private final RbacChanges repairs;

    private BindingRepairs(Engine engine, FixOptions options, RbacChanges repairs) {
        this.engine = engine;
        this.options = options;
        this.repairs = repairs;
    }

    /** Adds these fixes, and then those of shared accounts, to the workloads' repairs. There is one repair for each subject. */
    public static List<Repair> addTo(
            List<Repair> earlier, Engine engine, FixOptions options, Repair.@Nullable Chooser chooser) {
        Engine trials = engine.forTrials();
        RbacChanges repairs = new RbacChanges(earlier, trials, options, chooser);
        BindingRepairs run = new BindingRepairs(trials, options, repairs);
        earlier.stream()
                .map(Repair::original)
                .filter(object -> !Pods.areRunBy(object))
                .forEach(run::mendFlaws);
        new AccountSplits(trials, options, repairs).splitAll();
        return repairs.all();
    }

    /** A role or binding is judged by itself. If its fix makes an SCC or PSP usable, the workloads are judged too. */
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
                    && (!grantsPolicy(changed) || repairs.harmless(List.of(changed), repairs.workloads()))
                    && repairs.accept(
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
        if (!flaws(original).isEmpty()) {
            repairs.update(original, repair -> repair.withLeft(left));
        }
    }

    private List<Flaw> flaws(Resource object) {
        return new BindingReports(engine).flaws(object);
    }

    /** Only the first mistake in a rule is reported, so a fix that uncovers the next one has done no harm. */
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
}
