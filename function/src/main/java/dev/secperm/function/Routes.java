package dev.secperm.function;

import dev.secperm.manifest.BadInputException;
import dev.secperm.webhook.Reviewer;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Arrays;
import org.jboss.logging.Logger;

/** Health, metrics, and plain answers where Funqy would give a bare status or run the function on a GET. */
@Singleton
class Routes {
    private static final Logger LOG = Logger.getLogger(Routes.class);

    private final PolicyStore policies;
    private final Metrics metrics;
    private volatile boolean draining;

    Routes(PolicyStore policies, Metrics metrics) {
        this.policies = policies;
        this.metrics = metrics;
    }

    void add(@Observes Router router) {
        router.route().order(-1).handler(this::guard);
        router.route().order(-1).failureHandler(this::fail);
        router.get("/q/health/live").order(0).handler(context -> reply(context, 200, "live"));
        router.get("/q/health/ready").order(0).handler(context -> {
            boolean ready = policies.loaded() && !draining;
            reply(
                    context,
                    ready ? 200 : 503,
                    ready ? "ready" : draining ? "shutting down" : "the policies are not loaded yet");
        });
        router.get("/q/metrics").order(0).handler(context -> reply(context, 200, metrics.text(policies.counts())));
    }

    void drain(@Observes ShutdownDelayInitiatedEvent event) {
        draining = true;
    }

    private void guard(RoutingContext context) {
        // An API server keeps its connections, and would go on calling a pod that is no longer an endpoint.
        if (draining) {
            context.response()
                    .putHeader("Connection", "close")
                    .endHandler(done -> context.request().connection().close());
        }
        if (context.request().method() != HttpMethod.POST
                && !context.normalizedPath().startsWith("/q/")) {
            reply(context, 405, "POST an AdmissionReview to /mutate or /validate");
        } else {
            context.next();
        }
    }

    private void fail(RoutingContext context) {
        Throwable cause = context.failure();
        while (cause != null && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof BadInputException || cause instanceof Reviewer.Undecided) {
            refuse(context, cause instanceof BadInputException ? 400 : 503, String.valueOf(cause.getMessage()));
        } else if (context.statusCode() == 400 || context.statusCode() == 413) {
            refuse(
                    context,
                    context.statusCode(),
                    context.statusCode() == 400 ? "the body is not valid JSON" : "the body is larger than 10 MiB");
        } else {
            // An exception's message could quote the object.
            LOG.error("a fault in secperm: "
                    + (cause == null
                            ? context.statusCode()
                            : cause.getClass().getName() + " in "
                                    + Arrays.stream(cause.getStackTrace())
                                            .limit(3)
                                            .toList()));
            refuse(context, 500, "a fault in secperm; its log says where");
        }
    }

    private void refuse(RoutingContext context, int status, String message) {
        metrics.failed(status);
        reply(context, status, message);
    }

    private static void reply(RoutingContext context, int status, String text) {
        if (!context.response().ended()) {
            context.response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                    .end(text + "\n");
        }
    }
}
