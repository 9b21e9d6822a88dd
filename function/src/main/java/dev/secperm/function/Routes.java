package dev.secperm.function;

import dev.secperm.manifest.BadInputException;
import dev.secperm.webhook.Reviewer;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.SocketException;
import java.util.Arrays;
import org.jboss.logging.Logger;

/** What surrounds Funqy's two routes: the guards before them, and plain answers where Funqy would give a bare status. */
@Singleton
class Routes {
    private static final Logger LOG = Logger.getLogger(Routes.class);
    private static final int BEFORE_THE_BODY_IS_READ = Integer.MIN_VALUE;
    private static final int BEFORE_FUNQY = -1;

    private final Metrics metrics;

    Routes(Metrics metrics) {
        this.metrics = metrics;
    }

    void add(@Observes Router router, ConnectionAge age, InFlight inFlight, QueueProxyHop hop) {
        router.route().order(BEFORE_THE_BODY_IS_READ).handler(context -> {
            age.limit(context);
            if (context.request().method() != HttpMethod.POST
                    && !context.normalizedPath().startsWith("/q/")) {
                reply(context, 405, "POST an AdmissionReview to /mutate or /validate");
            } else {
                // curl calls any body a form, which would then be decoded as one.
                context.request().headers().remove(HttpHeaders.CONTENT_TYPE);
                inFlight.beforeReading(context);
            }
        });
        if (hop.wanted()) {
            router.post().order(BEFORE_FUNQY - 1).handler(hop::pass);
        }
        router.post().order(BEFORE_FUNQY).handler(inFlight::beforeParsing);
        router.route().order(BEFORE_FUNQY).failureHandler(this::fail);
    }

    private void fail(RoutingContext context) {
        Throwable cause = context.failure();
        while (cause != null && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (context.response().closed() || cause instanceof HttpClosedException || cause instanceof SocketException) {
            // The client has hung up, and nobody is left to tell.
            return;
        } else if (cause instanceof BadInputException || cause instanceof Reviewer.Undecided) {
            refuse(context, cause instanceof BadInputException ? 400 : 503, String.valueOf(cause.getMessage()));
        } else if (context.statusCode() == 400 || context.statusCode() == 413) {
            refuse(
                    context,
                    context.statusCode(),
                    context.statusCode() == 400
                            ? "the body is not a JSON object, or nests too deeply, or holds too many values"
                            : "the body is larger than 10 MiB");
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
                    .putHeader("Content-Type", "text/plain; charset=utf-8")
                    .end(text + "\n");
        }
    }
}
