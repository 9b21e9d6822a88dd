package dev.secperm.function;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.ConfigProvider;

/** Feeds the store from {@code SECPERM_POLICY_DIR} if that is set, and else from the cluster. */
@Singleton
class PolicySource {
    private static final int SECONDS_BETWEEN_READS = 1;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    @SuppressWarnings(
            "FutureReturnValueIgnored") // The folder's reader catches what it can meet, and runs until shutdown.
    void start(@Observes StartupEvent event, PolicyStore store, Events events, Instance<KubernetesClient> client) {
        Optional<String> folder = ConfigProvider.getConfig().getOptionalValue("secperm.policy.dir", String.class);
        if (folder.isEmpty()) {
            new PolicyWatch(client.get(), store).start();
            events.start(client.get(), timer);
            return;
        }
        // A mounted ConfigMap changes by a swap of links, which polling sees and a watch on the files does not.
        PolicyFolder files = new PolicyFolder(Path.of(folder.get()), store);
        files.read();
        timer.scheduleWithFixedDelay(files::read, SECONDS_BETWEEN_READS, SECONDS_BETWEEN_READS, TimeUnit.SECONDS);
    }

    void stop(@Observes ShutdownEvent event) {
        timer.shutdownNow();
    }
}
