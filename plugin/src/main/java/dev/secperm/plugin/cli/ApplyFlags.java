package dev.secperm.plugin.cli;

import dev.secperm.apply.Applier;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.live.LiveCluster;
import dev.secperm.plugin.live.ServedKinds;
import dev.secperm.usecase.Input;
import dev.secperm.usecase.StudyApply;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The apply that {@code explain apply} and {@code fix apply} study. */
final class ApplyFlags {
    @Option(
            names = "--applier",
            paramLabel = "TOOL",
            description =
                    "With apply: kubectl (default), server-dry-run, flux, helm or argocd; flux@2.6 names a version.")
    @Nullable
    String applier;

    boolean asked(TargetFlags targets) {
        if (applier != null && !targets.apply()) {
            throw Failure.usage("--applier is for `explain apply` and `fix apply`");
        }
        return targets.apply();
    }

    StudyApply study(Workspace workspace) {
        Applier tool = applier == null ? null : Applier.parse(applier);
        if (applier != null && tool == null) {
            throw Failure.usage(
                    "--applier takes kubectl, server-dry-run, flux, helm or argocd, with @VERSION if it is not the newest");
        }
        LiveCluster cluster = workspace.cluster();
        Input input = workspace.input();
        return StudyApply.of(
                workspace.runner(),
                input,
                tool,
                new ServedKinds(input.given(), input.subjects(), cluster == null ? null : cluster.discovery()),
                cluster != null,
                workspace.namespaceStated());
    }
}
