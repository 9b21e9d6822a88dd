package dev.secperm.usecase;

import dev.secperm.engine.Engine;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.rbac.ApiResources;
import dev.secperm.rbac.Can;
import dev.secperm.rbac.EffectiveRights;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.User;
import dev.secperm.report.Bindings;
import dev.secperm.report.Report;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code explain --can}: asks about the accounts of a report, or else about the actor. */
public record AskCan(Runner runner, Input input, @Nullable Cluster cluster) {
    /** Returns only the answers and the input's errors, so that no finding or answer sets the exit code. */
    public Report answer(Report report, List<Permission> wanted, boolean clusterScope) {
        List<Can> answers = runner.run(engine -> {
            engine.rbac().lookEverywhere();
            return askedAbout(report, engine).stream()
                    .map(rights ->
                            clusterScope ? EffectiveRights.of(engine.rbac(), rights.who(), rights.user(), "") : rights)
                    .flatMap(rights -> wanted.stream()
                            .map(permission -> Can.of(
                                    rights, ApiResources.resolve(permission, engine.snapshot()), engine.snapshot())))
                    .toList();
        });
        // The server knows nothing of roles that are only in a file.
        boolean comparable = !Lists.any(
                input.all(),
                object -> !object.stored() && Kind.groupOf(object.apiVersion()).equals(Kind.ROLE.group()));
        return new Report(List.of(), List.of(), List.of(), report.errors())
                .withBindings(Bindings.NONE.withAnswers(
                        cluster != null && comparable ? Lists.map(answers, cluster::review) : answers));
    }

    private List<EffectiveRights> askedAbout(Report report, Engine engine) {
        User actor = engine.assumptions().actor();
        if (actor == null
                && (!report.bindings().accounts().isEmpty() || !report.errors().isEmpty())) {
            return Lists.map(
                    report.bindings().accounts(), account -> EffectiveRights.ofAccount(engine.rbac(), account.who()));
        } else if (actor == null && cluster == null) {
            throw new BadInputException(
                    null, "say whom --can is about, with --actor USER, a workload or a service account");
        }
        User user = actor == null ? User.caller(engine.snapshot()) : actor;
        return List.of(EffectiveRights.of(engine.rbac(), User.subjectNamed(user.name()), user, input.namespace()));
    }
}
