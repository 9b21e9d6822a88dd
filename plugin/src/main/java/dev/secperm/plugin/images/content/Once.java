package dev.secperm.plugin.images.content;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Does the work for each key once, however many threads ask. A failure is kept too. */
public final class Once<K, V> {
    private final Map<K, FutureTask<V>> tasks = new ConcurrentHashMap<>();

    public V get(K key, Callable<V> work) throws IOException {
        FutureTask<V> task = tasks.computeIfAbsent(key, absent -> new FutureTask<>(work));
        task.run();
        try {
            return task.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException fault) {
                throw fault;
            }
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
