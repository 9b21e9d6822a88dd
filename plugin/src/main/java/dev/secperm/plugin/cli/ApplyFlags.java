package dev.secperm.plugin.cli;

import dev.secperm.apply.Applier;
import dev.secperm.apply.Apply;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.live.Discovery;
import dev.secperm.plugin.live.ServedKinds;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Snapshot;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The apply that {@code explain apply} and {@code fix apply} study. */
final class ApplyFlags {
    @Option(
            names = "--applier",
            paramLabel = "TOOL",
            description =
                    "With apply: kubectl (default), server-dry-run, flux, helm or argocd; flux@1.6 names a version.")
    @Nullable
    String applier;

    /** The apply, and the objects that it writes. */
    record Study(Apply apply, List<Resource> objects) {}

    boolean asked(TargetFlags targets) {
        if (applier != null && !targets.apply()) {
            throw Failure.usage("--applier is for `explain apply` and `fix apply`");
        }
        return targets.apply();
    }

    /** A Flux Kustomization in the input names the actor, unless --actor does. */
    Study study(Workspace workspace, InputFlags input) {
        User stated = input.assumptions().actor();
        List<Resource> flux = stated != null
                ? List.of()
                : Lists.join(workspace.given(), workspace.subjects()).stream()
                        .filter(object -> object.ref().kind().equals("Kustomization")
                                && object.apiVersion().startsWith("kustomize.toolkit.fluxcd.io/"))
                        .toList();
        Applier tool = Applier.parse(Objects.requireNonNullElse(applier, flux.isEmpty() ? "kubectl" : "flux"));
        if (tool == null) {
            throw Failure.usage(
                    "--applier takes kubectl, server-dry-run, flux, helm or argocd, with @VERSION if it is not the newest");
        } else if (stated == null && (flux.size() > 1 || (flux.isEmpty() && !workspace.hasCluster()))) {
            throw Failure.usage("say who applies, with --actor USER or exactly one Flux Kustomization");
        }
        Snapshot snapshot = workspace.engine().snapshot();
        User actor = stated != null
                ? stated
                : flux.isEmpty() ? workspace.complete(() -> User.caller(snapshot)) : actorOf(flux.get(0));
        String target = flux.isEmpty() ? null : flux.get(0).spec().text("targetNamespace");
        ServedKinds catalog = new ServedKinds(
                workspace.given(),
                workspace.subjects(),
                workspace.hasCluster() ? new Discovery(workspace.api()) : null);
        List<Resource> objects = workspace.subjects().stream()
                .filter(object -> flux.isEmpty() || object != flux.get(0))
                .map(object -> catalog.placed(object, target))
                .toList();
        String release = objects.stream()
                .map(object -> object.ref().namespace())
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse(workspace.namespace());
        return new Study(new Apply(snapshot, actor, tool, catalog, release), objects);
    }

    private static User actorOf(Resource kustomization) {
        String account = kustomization.spec().text("serviceAccountName");
        return User.authenticated(
                (account == null
                                ? User.account("flux-system", "kustomize-controller")
                                : User.account(kustomization.ref().namespace(), account))
                        .name(),
                List.of());
    }
}
