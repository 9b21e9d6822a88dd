package dev.secperm.function;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Bounds the memory of the requests in flight. Large ones go one at a time, so they never hold both workers either. */
@Singleton
class InFlight {
    private static final int ORDINARY_BYTES = 48 << 10;

    /** A client that is slow to send its body must not keep the other large requests waiting past their own timeout. */
    private static final Duration TIME_TO_SEND = Duration.ofSeconds(2);

    private final Turns large = new Turns(1);
    private final Turns parsed = new Turns(1 << 20);

    /** A request without a Content-Length counts as large. */
    static boolean isLarge(RoutingContext context) {
        String length = context.request().getHeader(HttpHeaders.CONTENT_LENGTH);
        return context.request().method() == HttpMethod.POST
                && (length == null || length.length() > 9 || Integer.parseInt(length) > ORDINARY_BYTES);
    }

    void beforeReading(RoutingContext context) {
        if (!isLarge(context)) {
            context.next();
            return;
        }
        context.request().pause();
        large.take(context, 1, () -> {
            long timer = context.vertx().setTimer(TIME_TO_SEND.toMillis(), late -> {
                if (!context.request().isEnded()) {
                    context.request().connection().close();
                }
            });
            context.addEndHandler(done -> context.vertx().cancelTimer(timer));
            context.next();
        });
    }

    /** A tree takes many times the memory of its text. */
    void beforeParsing(RoutingContext context) {
        parsed.take(context, Math.min(ORDINARY_BYTES, Math.max(0, context.body().length())), context::next);
    }
}
