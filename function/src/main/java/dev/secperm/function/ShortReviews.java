package dev.secperm.function;

import io.quarkus.arc.Arc;
import io.quarkus.arc.runtime.ArcRecorder;
import io.quarkus.funqy.runtime.bindings.http.VertxRequestHandler;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Lets Funqy answer an ordinary review on the thread that read it. Its own route changes threads three times, which costs a
 * fifth of the throughput. Large reviews keep that route, and so do all while answers are slow, so that no probe is held up.
 */
@Singleton
class ShortReviews {
    private static final int MOST_BYTES = 64 << 10;
    private static final long MOST_NANOS = 20_000_000;

    void add(@Observes Router router, Vertx vertx, Metrics metrics) throws Exception {
        VertxRequestHandler funqy = new VertxRequestHandler(
                vertx, new ArcRecorder().initBeanContainer(Arc.container(), List.of()), "/", Runnable::run);
        for (String path : List.of("/mutate", "/validate")) {
            router.post(path).order(0).handler(context -> {
                if (context.body().length() <= MOST_BYTES && metrics.latestNanos() <= MOST_NANOS) {
                    funqy.handle(context);
                } else {
                    context.next();
                }
            });
        }
    }
}
