package dev.secperm.engine;

import dev.secperm.admission.blame.ServerAnswer;
import dev.secperm.admission.kyverno.KyvernoCommand;
import dev.secperm.image.ImageReader;
import dev.secperm.image.Images;
import dev.secperm.rbac.User;
import dev.secperm.workload.Workload;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the user has stated beside the snapshot, and whom the engine may ask.
 *
 * @param actor null for whoever calls the cluster
 * @param server gives the API server's answer to a dry run of a workload's pod; null unless the user has asked for dry runs
 */
public record Assumptions(
        Images images,
        boolean openshift,
        @Nullable User actor,
        KyvernoCommand kyverno,
        @Nullable Function<Workload, ServerAnswer> server) {
    public static final Assumptions NONE = new Assumptions(Images.NONE, false, null);

    public Assumptions(Images images, boolean openshift, @Nullable User actor) {
        this(images, openshift, actor, KyvernoCommand.NONE, null);
    }

    public Assumptions reading(ImageReader reader) {
        return with(new Images(images.users(), reader));
    }

    public Assumptions asking(KyvernoCommand command, @Nullable Function<Workload, ServerAnswer> dryRuns) {
        return new Assumptions(images, openshift, actor, command, dryRuns);
    }

    Assumptions with(Images others) {
        return new Assumptions(others, openshift, actor, kyverno, server);
    }
}
