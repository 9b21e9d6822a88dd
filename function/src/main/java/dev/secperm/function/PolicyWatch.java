package dev.secperm.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Policies and namespaces from the cluster. Informers resume a broken watch, and list again if it has expired. */
final class PolicyWatch {
    private static final Logger LOG = Logger.getLogger(PolicyWatch.class);

    private final KubernetesClient client;
    private final PolicyStore store;
    private final Map<Kind, SharedIndexInformer<GenericKubernetesResource>> informers = new EnumMap<>(Kind.class);
    private volatile boolean synced;

    PolicyWatch(KubernetesClient client, PolicyStore store) {
        this.client = client;
        this.store = store;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The informers retry for ever, so the future cannot fail.
    void start() {
        Stream.of(Kind.NAMESPACE, Kind.MUTATION, Kind.IDENTITY_POLICY)
                .forEach(kind -> informers.put(kind, informer(kind)));
        CompletableFuture.allOf(informers.values().stream()
                        .map(informer -> informer.start().toCompletableFuture())
                        .toArray(CompletableFuture[]::new))
                .thenRunAsync(() -> {
                    synced = true;
                    listed(Kind.NAMESPACE)
                            .forEach(namespace -> store.namespaces()
                                    .putIfAbsent(namespace.ref().name(), namespace));
                    publish();
                });
    }

    static ResourceDefinitionContext type(Kind kind) {
        return new ResourceDefinitionContext.Builder()
                .withGroup(kind.group())
                .withVersion(kind.apiVersion().replaceFirst(".*/", ""))
                .withKind(kind.title())
                .withPlural(kind.plural())
                .withNamespaced(kind.namespaced())
                .build();
    }

    private SharedIndexInformer<GenericKubernetesResource> informer(Kind kind) {
        return client.genericKubernetesResources(type(kind))
                .runnableInformer(0)
                .exceptionHandler((started, failure) -> {
                    LOG.warn("cannot watch " + kind.plural() + ", and will try again: " + failure.getMessage());
                    return true;
                })
                .addEventHandler(new ResourceEventHandler<>() {
                    @Override
                    public void onAdd(GenericKubernetesResource object) {
                        changed(kind, object, false);
                    }

                    @Override
                    public void onUpdate(GenericKubernetesResource old, GenericKubernetesResource object) {
                        changed(kind, object, false);
                    }

                    @Override
                    public void onDelete(GenericKubernetesResource object, boolean missed) {
                        changed(kind, object, true);
                    }
                });
    }

    private void changed(Kind kind, GenericKubernetesResource object, boolean deleted) {
        if (kind == Kind.NAMESPACE) {
            store.namespaces()
                    .compute(object.getMetadata().getName(), (name, old) -> deleted ? null : resource(kind, object));
        } else if (synced) {
            publish();
        }
    }

    private synchronized void publish() {
        store.replace(
                Stream.concat(listed(Kind.MUTATION), listed(Kind.IDENTITY_POLICY))
                        .toList(),
                true);
    }

    private Stream<Resource> listed(Kind kind) {
        return Objects.requireNonNull(informers.get(kind)).getStore().list().stream()
                .map(object -> resource(kind, object));
    }

    private Resource resource(Kind kind, GenericKubernetesResource object) {
        Mapping body = JsonReader.object(
                client.getKubernetesSerialization().asJson(object).getBytes(UTF_8));
        return Resource.of(
                kind,
                "",
                object.getMetadata().getName(),
                Pointer.of("metadata", "managedFields").set(body, null));
    }
}
