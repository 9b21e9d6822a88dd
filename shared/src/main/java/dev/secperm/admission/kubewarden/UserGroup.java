package dev.secperm.admission.kubewarden;

import dev.secperm.admission.request.IdRule;
import dev.secperm.admission.request.IdRules;
import dev.secperm.admission.request.Violation;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.webhook.Answer;
import dev.secperm.workload.Pods;
import java.util.function.Function;

/** user-group-psp 1.1. Its containers inherit nothing, and it looks at the pod's own ids only if it changed a container. */
record UserGroup(Setting user, Setting group, Setting supplementalGroups, boolean validateOnly)
        implements PolicyModule {
    record Setting(IdRule rule, boolean overwrite) {}

    static UserGroup of(Mapping settings) {
        boolean validateOnly = settings.isTrue("validate_only");
        Function<String, Setting> read = name -> {
            Mapping node = settings.mapping(name);
            Setting setting = new Setting(IdRule.of(node, name.equals("run_as_user")), node.isTrue("overwrite"));
            if (setting.overwrite && (validateOnly || !setting.rule.is(IdRule.Strategy.MUST_RUN_AS))) {
                throw new BadInputException(node.at(), "overwrite needs the rule MustRunAs, and no validate_only");
            } else if (name.equals("run_as_user") && setting.rule.is(IdRule.Strategy.MAY_RUN_AS)) {
                throw new BadInputException(node.at(), "run_as_user does not take MayRunAs");
            }
            return setting;
        };
        return new UserGroup(
                read.apply("run_as_user"), read.apply("run_as_group"), read.apply("supplemental_groups"), validateOnly);
    }

    @Override
    public boolean judges(Kind kind) {
        return kind.runsPods() && kind != Kind.DEPLOYMENT_CONFIG;
    }

    @Override
    public Answer judge(Mapping pod) {
        Answer answer = new Answer(pod, null);
        for (Pods.Slot container : Pods.containers(pod)) {
            answer = container.ephemeral() ? answer : userAndGroup(answer, container.field());
        }
        // The module counts a container as changed whenever it writes to it, even the value that was there.
        if (answer.pod() != pod) {
            answer = userAndGroup(answer, Pods.CONTEXT);
        }
        return enforce(answer, supplementalGroups, IdRules.SUPPLEMENTAL_GROUPS);
    }

    private Answer userAndGroup(Answer before, Pointer context) {
        return enforce(enforce(before, user, context.child("runAsUser")), group, context.child("runAsGroup"));
    }

    private Answer enforce(Answer before, Setting setting, Pointer path) {
        if (before.violation() != null) {
            return before;
        }
        IdRule rule = setting.rule;
        Mapping pod = validateOnly
                ? before.pod()
                : rule.fill(setting.overwrite ? path.set(before.pod(), null) : before.pod(), path);
        Violation violation = rule.check(pod, path);
        boolean nonRoot = rule.is(IdRule.Strategy.MUST_RUN_AS_NON_ROOT);
        Pointer promise = path.parent().child("runAsNonRoot");
        if (violation == null && nonRoot && Boolean.FALSE.equals(Nodes.scalar(promise.in(pod)))) {
            violation = Violation.of(promise, "runAsNonRoot must be true").curedBy(true);
        } else if (violation == null && validateOnly && (nonRoot || rule.is(IdRule.Strategy.MUST_RUN_AS))) {
            violation = Violation.of(path, "with validate_only, this rule rejects every " + path.last());
        }
        return new Answer(nonRoot ? promise.set(pod, Nodes.of(true)) : pod, violation);
    }
}
