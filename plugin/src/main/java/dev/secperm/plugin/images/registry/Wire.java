package dev.secperm.plugin.images.registry;

import static java.util.Objects.requireNonNull;

import dev.secperm.evidence.Lists;
import dev.secperm.plugin.api.Network;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.images.content.Once;
import dev.secperm.plugin.images.content.Unreadable;
import dev.secperm.plugin.kubeconfig.Proxies;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import okhttp3.Call;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests for registries, which any manifest may name. It shares nothing with the cluster's client. It follows
 * redirects itself, so that each hop is checked and a credential stays with its origin.
 */
final class Wire implements AutoCloseable {
    private static final int MOST_HOPS = 10;
    private static final int LONGEST_WAIT_SECONDS = 5;

    private final Host host;
    private final Watchdog watchdog = new Watchdog();
    private final Once<String, OkHttpClient> clients = new Once<>();

    /** A name keeps its first addresses, so that what is checked is what is connected to. */
    private final Once<String, List<InetAddress>> addresses = new Once<>();

    /** Why an origin is asked no more in this run. */
    private final Map<String, Unreadable> down = new ConcurrentHashMap<>();

    /** A response. Reading its body throws only {@link Unreadable}, whose message is safe to show. */
    record Answer(Response response, InputStream body) implements AutoCloseable {
        int code() {
            return response.code();
        }

        boolean cameFrom(HttpUrl url) {
            return origin(response.request().url()).equals(origin(url));
        }

        @Override
        public void close() throws IOException {
            body.close();
        }
    }

    Wire(Host host) {
        this.host = host;
    }

    /** A registry on loopback may speak plain HTTP. One that speaks TLS answers that with 400, or with no HTTP at all. */
    HttpUrl base(String registry) throws IOException {
        HttpUrl secure = HttpUrl.parse("https://" + registry + "/");
        if (secure == null) {
            throw new Unreadable("its registry is not a valid host name");
        } else if (!Reach.namesLoopback(secure.host())) {
            return secure;
        }
        HttpUrl plain = HttpUrl.get("http://" + registry + "/");
        try (Answer answer =
                once(new Request.Builder().url(plain + "v2/").head().build())) {
            return answer.code() == 400 ? secure : plain;
        } catch (Unreadable e) {
            if (secure.port() == plain.port() && down.containsKey(origin(plain))) {
                throw e;
            }
            return secure;
        }
    }

    /** The request's Authorization goes to its own origin only, and its body is never sent on. */
    Answer send(HttpUrl registry, Request first) throws IOException {
        Request request = first;
        for (int hops = 0; hops <= MOST_HOPS; hops++) {
            check(registry, request.url());
            Answer answer = patiently(request);
            if (!answer.response().isRedirect() || request.body() != null) {
                return answer;
            }
            answer.close();
            HttpUrl next =
                    request.url().resolve(Objects.toString(answer.response().header("Location"), ""));
            if (next == null) {
                throw new Unreadable(name(request.url()) + " redirects to an invalid address");
            }
            Request.Builder onward = request.newBuilder().url(next);
            request = (answer.cameFrom(next) ? onward : onward.removeHeader("Authorization")).build();
        }
        throw new Unreadable(name(registry) + " redirects more than " + MOST_HOPS + " times");
    }

    @Override
    public void close() {
        watchdog.close();
    }

    static String name(HttpUrl url) {
        return url.host() + (url.port() == HttpUrl.defaultPort(url.scheme()) ? "" : ":" + url.port());
    }

    private static String origin(HttpUrl url) {
        return url.scheme() + "://" + name(url);
    }

    private void check(HttpUrl registry, HttpUrl target) throws IOException {
        Reach nearest = Collections.max(reaches(target));
        boolean own = target.host().equals(registry.host());
        if (nearest == Reach.FORBIDDEN || (!own && nearest.compareTo(Collections.min(reaches(registry))) > 0)) {
            throw new Unreadable(
                    (own ? "it names " : name(registry) + " points to ") + name(target) + ", an address that "
                            + (nearest == Reach.FORBIDDEN ? "secperm never contacts" : "is more private than its own"));
        } else if (!target.isHttps() && (registry.isHttps() || nearest != Reach.LOOPBACK)) {
            throw new Unreadable(name(registry) + " points to " + name(target) + " without TLS");
        }
    }

    /** A proxy looks a name up for itself. */
    private List<Reach> reaches(HttpUrl url) throws IOException {
        try {
            return proxy(url) != null && !Reach.isAddress(url.host())
                    ? List.of(Reach.PUBLIC)
                    : Lists.map(lookUp(url.host()), Reach::of);
        } catch (UnknownHostException e) {
            throw new Unreadable("cannot reach " + name(url) + ": no such host");
        }
    }

    private List<InetAddress> lookUp(String name) throws UnknownHostException {
        try {
            return addresses.get(
                    name, () -> List.of(InetAddress.getAllByName(name.endsWith(".localhost") ? "localhost" : name)));
        } catch (IOException e) {
            throw new UnknownHostException(name);
        }
    }

    private @Nullable URI proxy(HttpUrl url) {
        return Reach.namesLoopback(url.host()) ? null : Proxies.fromEnvironment(url.uri(), host);
    }

    /**
     * Retries a busy server once, after a short wait. More requests would only use up a quota that the cluster may
     * share.
     */
    private Answer patiently(Request request) throws IOException {
        Answer answer = once(request);
        String wait = Objects.toString(answer.response().header("Retry-After"), "1");
        if (List.of(429, 502, 503, 504).contains(answer.code())
                && wait.matches("[0-9]{1,9}")
                && Integer.parseInt(wait) <= LONGEST_WAIT_SECONDS) {
            answer.close();
            try {
                TimeUnit.SECONDS.sleep(Integer.parseInt(wait));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
            answer = once(request);
        }
        if (answer.code() == 429) {
            answer.close();
            throw giveUp(request.url(), name(request.url()) + " answers 429: too many requests; log in, or try later");
        }
        return answer;
    }

    private Answer once(Request request) throws IOException {
        HttpUrl url = request.url();
        Unreadable earlier = down.get(origin(url));
        if (earlier != null) {
            throw earlier;
        }
        Call call = client(url)
                .newCall(request.newBuilder()
                        .header("User-Agent", "kubectl-secperm")
                        .header("Accept-Encoding", "identity")
                        .build());
        Watchdog.Watch watch = watchdog.watch(call::cancel);
        try {
            Response response = call.execute();
            return new Answer(response, new Body(response, watch));
        } catch (IOException e) {
            watch.end();
            throw failure(url, watch, e);
        }
    }

    private OkHttpClient client(HttpUrl url) throws IOException {
        URI proxy = proxy(url);
        return clients.get(url.scheme() + " " + proxy, () -> {
            OkHttpClient.Builder builder = new OkHttpClient.Builder()
                    .dns(this::lookUp)
                    .connectTimeout(Watchdog.PATIENCE)
                    .readTimeout(Watchdog.PATIENCE);
            Network.route(builder, proxy);
            if (url.isHttps()) {
                Network.trustSystem(builder, host);
            }
            return builder.connectionSpecs(
                            List.of(url.isHttps() ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
                    .build();
        });
    }

    /** The library's own words may quote the address or the answer, and either may hold a credential. */
    private Unreadable failure(HttpUrl url, Watchdog.Watch watch, IOException e) {
        if (watch.late() || e instanceof SocketTimeoutException) {
            return giveUp(url, name(url) + " has stalled, or is too slow");
        }
        return e instanceof ConnectException || e instanceof SSLException
                ? giveUp(url, "cannot reach " + name(url) + ": " + Network.reason(e))
                : new Unreadable("the connection to " + name(url) + " failed or broke off");
    }

    private Unreadable giveUp(HttpUrl url, String reason) {
        return down.computeIfAbsent(origin(url), origin -> new Unreadable(reason));
    }

    private final class Body extends ProxyInputStream {
        private final Response response;
        private final Watchdog.Watch watch;

        Body(Response response, Watchdog.Watch watch) {
            super(requireNonNull(response.body()).byteStream());
            this.response = response;
            this.watch = watch;
        }

        @Override
        protected void afterRead(int taken) {
            watch.received(Math.max(0, taken));
        }

        @Override
        protected void handleIOException(IOException e) throws IOException {
            throw failure(response.request().url(), watch, e);
        }

        @Override
        public void close() {
            response.close();
            watch.end();
        }
    }
}
