package dev.secperm.function;

import com.google.common.collect.MapMaker;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.vertx.core.http.HttpConnection;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;

/**
 * Closes connections after a while. An API server reuses its connection, so it would otherwise send every review to one
 * replica, even one that is shutting down.
 */
@Singleton
class ConnectionAge {
    private static final Duration OLDEST = Duration.ofSeconds(10);

    private final Map<HttpConnection, Long> firstSeen =
            new MapMaker().weakKeys().makeMap();
    private volatile boolean draining;

    void drain(@Observes ShutdownDelayInitiatedEvent event) {
        draining = true;
    }

    /** Marks the answer {@code Connection: close}, so that the client opens a new connection for its next request. */
    void limit(RoutingContext context) {
        HttpConnection connection = context.request().connection();
        long now = System.nanoTime();
        if (draining || now - firstSeen.computeIfAbsent(connection, key -> now) > OLDEST.toNanos()) {
            context.response().putHeader("Connection", "close");
            context.addEndHandler(done -> connection.close());
        }
    }
}
