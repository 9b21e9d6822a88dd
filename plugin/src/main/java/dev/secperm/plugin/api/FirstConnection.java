package dev.secperm.plugin.api;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/**
 * Holds requests back until the first one has its connection, which HTTP/2 lets them share. Each would otherwise pay for a TLS
 * handshake of its own.
 */
final class FirstConnection {
    /** If the server cannot be reached, the requests should not fail one after the other. */
    private static final int PATIENCE_MILLIS = 1_000;

    private final AtomicBoolean started = new AtomicBoolean();
    private final CountDownLatch settled = new CountDownLatch(1);

    private FirstConnection() {}

    static void share(OkHttpClient.Builder builder) {
        FirstConnection first = new FirstConnection();
        builder.addInterceptor(first::beforeConnecting).addNetworkInterceptor(first::connected);
    }

    private Response beforeConnecting(Interceptor.Chain chain) throws IOException {
        try {
            if (started.getAndSet(true)) {
                settled.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            }
            return chain.proceed(chain.request());
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } finally {
            settled.countDown();
        }
    }

    private Response connected(Interceptor.Chain chain) throws IOException {
        settled.countDown();
        return chain.proceed(chain.request());
    }
}
