package dev.secperm.function;

import io.vertx.core.Context;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayDeque;
import java.util.Queue;

/** A semaphore that never blocks a thread. Requests start while their weights fit, and the rest queue in order. */
final class Turns {
    private record Waiter(long weight, Runnable start) {}

    private final Queue<Waiter> waiting = new ArrayDeque<>();
    private long free;

    Turns(long capacity) {
        this.free = capacity;
    }

    /** The turn lasts until the request is answered or its client has gone. */
    void take(RoutingContext request, long weight, Runnable work) {
        Runnable start = () -> {
            if (request.response().closed()) {
                leave(weight);
            } else {
                request.addEndHandler(done -> leave(weight));
                work.run();
            }
        };
        Context own = request.vertx().getOrCreateContext();
        if (enter(new Waiter(weight, () -> own.runOnContext(turn -> start.run())))) {
            start.run();
        }
    }

    private synchronized boolean enter(Waiter waiter) {
        if (!waiting.isEmpty() || waiter.weight > free) {
            waiting.add(waiter);
            return false;
        }
        free -= waiter.weight;
        return true;
    }

    private synchronized void leave(long weight) {
        free += weight;
        for (Waiter next = waiting.peek(); next != null && next.weight <= free; next = waiting.peek()) {
            free -= waiting.remove().weight;
            next.start.run();
        }
    }
}
