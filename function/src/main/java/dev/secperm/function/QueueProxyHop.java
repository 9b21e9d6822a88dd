package dev.secperm.function;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Passes each review that came over TLS through the pod's own queue-proxy, which counts it for Knative and hands it back. */
@Singleton
class QueueProxyHop {
    private static final int MOST_CONNECTIONS = 64;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final @Nullable HttpClient client;

    QueueProxyHop(Vertx vertx, @ConfigProperty(name = "secperm.queue.proxy.port") Optional<Integer> port) {
        this.client = port.map(number -> vertx.createHttpClient(
                        new HttpClientOptions().setDefaultHost("127.0.0.1").setDefaultPort(number),
                        new PoolOptions().setHttp1MaxSize(MOST_CONNECTIONS)))
                .orElse(null);
    }

    boolean wanted() {
        return client != null;
    }

    /**
     * If the proxy is gone or stuck, the review is answered here. A large review never takes the hop: it holds the only turn
     * for large requests, so its copy would wait for ever.
     */
    void pass(RoutingContext context) {
        if (client == null
                || !context.request().isSSL()
                || InFlight.isLarge(context)
                || context.body().isEmpty()) {
            context.next();
            return;
        }
        client.request(new RequestOptions()
                        .setMethod(HttpMethod.POST)
                        .setURI(context.normalizedPath())
                        .putHeader("Content-Type", "application/json")
                        .setConnectTimeout(PATIENCE.toMillis())
                        .setIdleTimeout(PATIENCE.toMillis()))
                .compose(request -> request.send(context.body().buffer()))
                .compose(response -> response.body().map(body -> response.statusCode() == 200 ? body : null))
                .onComplete(answer -> {
                    if (answer.result() == null) {
                        context.next();
                    } else if (!context.response().closed()) {
                        context.response()
                                .putHeader("Content-Type", "application/json")
                                .end(answer.result());
                    }
                });
    }
}
