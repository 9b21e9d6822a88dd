package dev.secperm.harness;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Polls until something is so. */
public final class Waiting {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private Waiting() {}

    public static void until(String what, BooleanSupplier done, Supplier<String> clues) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!done.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("waited in vain for " + what + "\n" + clues.get());
            }
            LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
        }
    }
}
