package dev.secperm.evidence;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is worked out when it is first needed. Two threads may both work it out, and then share the first result. */
public final class Lazy<T> {
    private final Supplier<T> work;
    private final AtomicReference<@Nullable T> value = new AtomicReference<>();

    public Lazy(Supplier<T> work) {
        this.work = work;
    }

    public T get() {
        if (value.get() == null) {
            value.compareAndSet(null, work.get());
        }
        return Objects.requireNonNull(value.get());
    }
}
