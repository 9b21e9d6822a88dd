package dev.secperm.files.volumes;

import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.NearMiss;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Secrets, ConfigMaps and keys that a container's variables need, and the pod's service account. */
public final class EnvironmentSources {
    private EnvironmentSources() {}

    /** A stored pod is checked only if its container waits with CreateContainerConfigError: one that has started lacks nothing. */
    public static List<MissingSource> missing(Workload workload, Container container, Snapshot snapshot) {
        if (workload.stored()
                && !workload.statusOf(container)
                        .mapping("state")
                        .mapping("waiting")
                        .text("reason", "")
                        .equals("CreateContainerConfigError")) {
            return List.of();
        }
        List<MissingSource> missing = new ArrayList<>();
        for (Mapping from : container.node().mappings("envFrom")) {
            add(Kind.SECRET, from.mapping("secretRef"), workload, snapshot, missing);
            add(Kind.CONFIG_MAP, from.mapping("configMapRef"), workload, snapshot, missing);
        }
        for (Mapping variable : container.node().mappings("env")) {
            Mapping from = variable.mapping("valueFrom");
            add(Kind.SECRET, from.mapping("secretKeyRef"), workload, snapshot, missing);
            add(Kind.CONFIG_MAP, from.mapping("configMapKeyRef"), workload, snapshot, missing);
        }
        return missing;
    }

    /**
     * The pod's service account if it is missing; else null. A stored pod was admitted with its account, and every
     * namespace gets a default one.
     */
    public static @Nullable MissingSource account(Workload workload, Snapshot snapshot) {
        Field<String> name = workload.spec()
                .nameField(workload.spec().has("serviceAccountName") ? "serviceAccountName" : "serviceAccount");
        MissingSource missing =
                workload.stored() || name == null || List.of("", "default").contains(name.value())
                        ? null
                        : MissingSource.ofObject(
                                snapshot, Query.one(Kind.SERVICE_ACCOUNT, workload.namespace(), name.value()), name);
        // Charts often name the release's namespace on the account, and none on the workload.
        boolean sameRelease = missing != null
                && !missing.certain()
                && missing.namesake() != null
                && workload.resource().namespaceAssumed();
        return sameRelease ? null : missing;
    }

    private static void add(
            Kind kind, Mapping reference, Workload workload, Snapshot snapshot, List<MissingSource> missing) {
        Field<String> name = reference.nameField("name");
        if (name == null || name.value().isEmpty() || reference.isTrue("optional")) {
            return;
        }
        Query query = Query.one(kind, workload.namespace(), name.value());
        Resource object = snapshot.find(query).orNull();
        Field<String> key = reference.nameField("key");
        if (object == null) {
            Optional.ofNullable(MissingSource.ofObject(snapshot, query, name))
                    .or(() -> Optional.ofNullable(reportedByKubelet(query, name, key, workload)))
                    .ifPresent(missing::add);
        } else if (key != null
                && !Placeholders.in(key.value())
                && snapshot.creatorOf(query) == null
                && ProjectedVolume.keysAreFinal(object)
                && !ProjectedVolume.keys(object).contains(key.value())) {
            missing.add(new MissingSource(
                    object.ref(),
                    key.value(),
                    key,
                    true,
                    NearMiss.among(ProjectedVolume.keys(object), key.value()),
                    null));
        }
    }

    /** The kubelet's message shows that an object or key is missing, even to a user who may not read the object. */
    private static @Nullable MissingSource reportedByKubelet(
            Query query, Field<String> name, @Nullable Field<String> key, Workload workload) {
        for (Container container : workload.containers()) {
            String message = workload.statusOf(container)
                    .mapping("state")
                    .mapping("waiting")
                    .text("message", "");
            if (message.equals(query.kind().singular() + " \"" + query.name() + "\" not found")) {
                return new MissingSource(query.ref(), null, name, true, null, null);
            } else if (key != null
                    && message.equals("couldn't find key " + key.value() + " in "
                            + query.kind().title() + " " + query.namespace() + "/" + query.name())) {
                return new MissingSource(query.ref(), key.value(), key, true, null, null);
            }
        }
        return null;
    }
}
