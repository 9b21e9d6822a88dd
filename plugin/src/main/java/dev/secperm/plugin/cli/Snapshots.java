package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds one command's snapshots, with the Kubernetes version that the user states or the server reports. */
final class Snapshots {
    private final Supplier<@Nullable KubernetesVersion> version;
    private final boolean live;

    Snapshots(@Nullable KubernetesVersion stated, @Nullable ApiClient api) {
        this.version = version(stated, api);
        this.live = api != null;
    }

    /** The {@code --given} objects alone. Their errors are reported when the context is indexed. */
    Snapshot ofGiven(List<Resource> given) {
        return versioned(index(Snapshot.EMPTY, given, new ArrayList<>())).build();
    }

    /** With subjects from files, which replace their namesakes. */
    Snapshot withWritten(Snapshot beneath, List<Resource> subjects, List<InputError> problems) {
        return finish(index(beneath, subjects, problems));
    }

    /** With subjects from the cluster, which a {@code --given} namesake outranks. Pods are left out. */
    Snapshot withFetched(Snapshot beneath, List<Resource> subjects) {
        Snapshot.Builder known = beneath.builder();
        Lists.filter(subjects, object -> object.kind() != Kind.POD).forEach(known::addBeneath);
        return finish(known);
    }

    /** The objects outrank those beneath them, as they would after an apply. */
    Snapshot.Builder index(Snapshot beneath, List<Resource> objects, List<InputError> problems) {
        Snapshot.Builder builder = beneath.builder();
        for (Resource resource : objects) {
            try {
                builder.add(resource);
                if (SavedSnapshot.heads(resource) && !live) {
                    SavedSnapshot.restore(resource, builder);
                }
            } catch (BadInputException e) {
                problems.add(e.error());
            }
        }
        return builder;
    }

    private Snapshot finish(Snapshot.Builder known) {
        return (live ? versioned(known).backedByCluster() : versioned(known)).build();
    }

    private Snapshot.Builder versioned(Snapshot.Builder known) {
        Optional.ofNullable(version.get()).ifPresent(known::version);
        return known;
    }

    /** The request is sent now, and its answer is awaited only when the version is needed. */
    private static Supplier<@Nullable KubernetesVersion> version(
            @Nullable KubernetesVersion stated, @Nullable ApiClient api) {
        if (api == null || stated != null) {
            return () -> stated;
        }
        CompletableFuture<Reply> served = api.start(ApiPath.VERSION, ApiClient.OBJECTS);
        return () -> KubernetesVersion.parse(api.await(served).body().text("gitVersion", ""));
    }
}
