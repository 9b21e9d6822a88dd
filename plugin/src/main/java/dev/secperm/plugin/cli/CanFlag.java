package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.live.AccessReviews;
import dev.secperm.rbac.ApiResources;
import dev.secperm.rbac.Can;
import dev.secperm.rbac.EffectiveRights;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.User;
import dev.secperm.report.Bindings;
import dev.secperm.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine.Option;

/** {@code --can}: asks about the accounts of a report, or else about the actor. */
final class CanFlag {
    @Option(
            names = "--can",
            paramLabel = "REQUEST",
            description =
                    "Ask whether the account may 'VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAME]', and why. Repeatable.")
    List<String> requests = new ArrayList<>();

    boolean asked() {
        return !requests.isEmpty();
    }

    /** The report is left with the answers alone, so that the exit code does not depend on them. */
    Report answer(Report report, Workspace workspace, InputFlags input) {
        List<Permission> wanted = requests.stream()
                .map(request -> Optional.ofNullable(ApiResources.parse(request))
                        .orElseThrow(() -> Failure.usage(
                                "--can takes 'VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAME]' or 'VERB /URL', in quotes")))
                .toList();
        List<Can> answers = workspace.complete(() -> {
            Rbac rbac = workspace.engine().rbac();
            rbac.lookEverywhere();
            return rightsAsked(report, workspace, input, rbac).stream()
                    .flatMap(rights -> wanted.stream().map(permission -> Can.of(rights, permission)))
                    .toList();
        });
        // The server knows nothing of roles that are only in a file.
        boolean comparable = workspace.hasCluster()
                && Lists.join(workspace.given(), workspace.subjects()).stream()
                        .allMatch(object -> object.stored()
                                || !Kind.groupOf(object.apiVersion()).equals(Kind.ROLE.group()));
        return new Report(List.of(), List.of(), List.of(), report.errors())
                .withBindings(Bindings.NONE.withAnswers(
                        comparable
                                ? answers.stream()
                                        .map(can -> AccessReviews.check(workspace.api(), can))
                                        .toList()
                                : answers));
    }

    private static List<EffectiveRights> rightsAsked(Report report, Workspace workspace, InputFlags input, Rbac rbac) {
        User actor = input.assumptions().actor();
        if (actor == null
                && (!report.bindings().accounts().isEmpty() || !report.errors().isEmpty())) {
            return report.bindings().accounts().stream()
                    .map(account -> EffectiveRights.ofAccount(rbac, account.who()))
                    .toList();
        } else if (actor == null && !workspace.hasCluster()) {
            throw Failure.usage("say whom --can is about, with --actor USER, a workload or a service account");
        }
        User user = actor == null ? User.caller(workspace.engine().snapshot()) : actor;
        return List.of(EffectiveRights.of(
                rbac,
                Objects.requireNonNullElse(User.accountNamed(user.name()), new ObjectRef("User", "", user.name())),
                user,
                workspace.namespace()));
    }
}
