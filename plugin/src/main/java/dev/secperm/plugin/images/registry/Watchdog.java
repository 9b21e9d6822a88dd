package dev.secperm.plugin.images.registry;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Ends a request that stalls or trickles. Each byte buys a little more time, up to a limit. */
final class Watchdog implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration LONGEST = Duration.ofMinutes(20);
    private static final int SLOWEST_BYTES_A_SECOND = 16 << 10;

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "watchdog");
        thread.setDaemon(true);
        return thread;
    });

    final class Watch {
        private final long start = System.nanoTime();
        private final AtomicLong allowed = new AtomicLong(PATIENCE.toNanos());
        private final ScheduledFuture<?> check;

        private Watch(Runnable cancel) {
            this.check = clock.scheduleWithFixedDelay(() -> cancelIfLate(cancel), 1, 1, TimeUnit.SECONDS);
        }

        /**
         * Extends the deadline, but never beyond {@code PATIENCE} from now, so a fast start does not excuse a later
         * stall.
         */
        void received(int bytes) {
            long most = Math.min(LONGEST.toNanos(), System.nanoTime() - start + PATIENCE.toNanos());
            allowed.updateAndGet(
                    nanos -> Math.min(most, nanos + TimeUnit.SECONDS.toNanos(bytes) / SLOWEST_BYTES_A_SECOND));
        }

        boolean late() {
            return System.nanoTime() - start > allowed.get();
        }

        void end() {
            check.cancel(false);
        }

        private void cancelIfLate(Runnable cancel) {
            if (late()) {
                cancel.run();
            }
        }
    }

    Watch watch(Runnable cancel) {
        return new Watch(cancel);
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }
}
