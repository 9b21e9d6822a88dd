package dev.secperm.plugin.kubeconfig;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Combines the kubeconfig, the flags and the environment into a connection. */
public final class Connections {
    private static final Path IN_CLUSTER = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    private final ConnectionFlags flags;
    private final Host host;
    private final Kubeconfig.Entry context;
    private final Kubeconfig.Entry cluster;
    private final Kubeconfig.Entry user;

    private Connections(ConnectionFlags flags, Host host) {
        Kubeconfig config = Kubeconfig.load(flags, host);
        this.flags = flags;
        this.host = host;
        this.context = config.entry("context", first(flags.context, config.currentContext()));
        this.cluster =
                config.entry("cluster", first(flags.cluster, context.fields().text("cluster", "")));
        String userName = first(flags.user, context.fields().text("user", ""));
        // As in kubectl, a context may name a user who is not defined, but --user may not.
        this.user = flags.user != null || config.names("user").contains(userName)
                ? config.entry("user", userName)
                : Kubeconfig.Entry.NONE;
    }

    /** A credential command may talk to the user unless {@code quiet} is set. */
    public static Connection resolve(ConnectionFlags flags, Host host, boolean quiet) {
        return new Connections(flags, host).resolve(quiet);
    }

    private Connection resolve(boolean quiet) {
        Duration timeout = flags.timeout();
        String server = first(flags.server, cluster.fields().text("server", ""));
        if (server.isEmpty()) {
            return inCluster(timeout);
        }
        Endpoint endpoint = endpoint(server);
        // kubectl sends no credentials over plain HTTP.
        Login login = endpoint.secure() ? login(endpoint, quiet) : Login.ANONYMOUS;
        return new Connection(
                endpoint,
                login,
                impersonation(),
                flags.namespaceOr(context.fields().text("namespace", "default")),
                timeout,
                flags.choice());
    }

    private Connection inCluster(Duration timeout) {
        String address = host.variable("KUBERNETES_SERVICE_HOST");
        String port = host.variable("KUBERNETES_SERVICE_PORT");
        if (address.isEmpty() || port.isEmpty() || !Files.exists(IN_CLUSTER.resolve("token"))) {
            throw Failure.cluster("no cluster is configured: set KUBECONFIG or --context, or explain a file with -f");
        }
        URI server =
                url("https://" + (address.contains(":") ? "[" + address + "]" : address) + ":" + port, "the server");
        Endpoint endpoint = new Endpoint(
                server, text(IN_CLUSTER.resolve("ca.crt")), false, null, Proxies.fromEnvironment(server, host), true);
        Login login = new Login(Login.bearer(first(flags.token, text(IN_CLUSTER.resolve("token")))), null, null);
        String namespace = first(
                host.variable("POD_NAMESPACE"),
                text(IN_CLUSTER.resolve("namespace")).strip());
        return new Connection(endpoint, login, impersonation(), flags.namespaceOr(namespace), timeout, flags.choice());
    }

    private Endpoint endpoint(String address) {
        Mapping fields = cluster.fields();
        boolean insecure =
                flags.insecure || (fields.isTrue("insecure-skip-tls-verify") && flags.certificateAuthority == null);
        String authority = flags.insecure ? null : pem(flags.certificateAuthority, cluster, "certificate-authority");
        if (insecure && authority != null) {
            throw Failure.usage("the cluster has both a certificate authority and insecure-skip-tls-verify; drop one");
        }
        String scheme = address.contains("://") ? "" : authority != null || insecure ? "https://" : "http://";
        URI server = url(scheme + address.replaceFirst("/+$", ""), "the server");
        // A name in the kubeconfig belongs to the kubeconfig's server, not to one given by flag.
        String serverName = first(flags.tlsServerName, flags.server == null ? fields.text("tls-server-name", "") : "");
        String proxy = fields.text("proxy-url", "");
        return new Endpoint(
                server,
                authority,
                insecure,
                serverName.isEmpty() ? null : serverName,
                proxy.isEmpty() ? Proxies.fromEnvironment(server, host) : url(proxy, "proxy-url"),
                !flags.disableCompression && !fields.isTrue("disable-compression"));
    }

    private Login login(Endpoint endpoint, boolean quiet) {
        Mapping fields = user.fields();
        String certificate = pem(flags.clientCertificate, user, "client-certificate");
        String key = pem(flags.clientKey, user, "client-key");
        if (certificate != null && key == null) {
            throw Failure.usage("the client certificate has no client-key");
        }
        Path tokenFile = user.file("tokenFile");
        String token = flags.token == null && tokenFile != null
                ? text(tokenFile)
                : first(flags.token, fields.text("token", ""));
        String username = first(flags.username, fields.text("username", ""));
        if (!token.isEmpty()) {
            return new Login(Login.bearer(token), certificate, key);
        } else if (!username.isEmpty()) {
            return new Login(
                    Login.basic(username + ":" + first(flags.password, fields.text("password", ""))), certificate, key);
        } else if (certificate == null && fields.has("exec")) {
            return new CredentialCommand(fields.mapping("exec"), user.folder(), host, quiet)
                    .run(endpoint, cluster.fields());
        }
        // The oidc provider's stored token is used as it is: a refresh would have to rewrite the user's kubeconfig.
        String idToken = fields.mapping("auth-provider").mapping("config").text("id-token", "");
        return new Login(idToken.isEmpty() ? null : Login.bearer(idToken), certificate, key);
    }

    private List<Map.Entry<String, String>> impersonation() {
        Mapping fields = user.fields();
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        String uid = first(flags.asUid, fields.text("as-uid", ""));
        if (!uid.isEmpty()) {
            headers.add(Map.entry("Impersonate-Uid", uid));
        }
        (flags.asGroups.isEmpty() ? fields.texts("as-groups") : flags.asGroups)
                .forEach(group -> headers.add(Map.entry("Impersonate-Group", group)));
        Mapping extras = flags.asExtras.isEmpty() ? fields.mapping("as-user-extra") : Mapping.EMPTY;
        extras.fields().keySet().forEach(key -> extras.texts(key).forEach(value -> headers.add(extra(key, value))));
        for (String extra : flags.asExtras) {
            String[] parts = extra.split("=", 2);
            if (parts.length < 2) {
                throw Failure.usage("--as-user-extra takes KEY=VALUE");
            }
            headers.add(extra(parts[0], parts[1]));
        }
        String name = first(flags.as, fields.text("as", ""));
        if (name.isEmpty() && !headers.isEmpty()) {
            throw Failure.usage("impersonating a group, uid or extra needs a user too: add --as");
        }
        return name.isEmpty() ? headers : Lists.plus(headers, Map.entry("Impersonate-User", name));
    }

    private static Map.Entry<String, String> extra(String key, String value) {
        return Map.entry(
                "Impersonate-Extra-"
                        + URLEncoder.encode(key, StandardCharsets.UTF_8).replace("+", "%20"),
                value);
    }

    /** From the flag's file, else the entry's inline data, else the entry's file. */
    private @Nullable String pem(@Nullable String flag, Kubeconfig.Entry entry, String field) {
        String data = entry.fields().text(field + "-data", "");
        if (flag == null && !data.isEmpty()) {
            try {
                return new String(Base64.getMimeDecoder().decode(data), StandardCharsets.UTF_8);
            } catch (IllegalArgumentException e) {
                throw Failure.usage(field + "-data in the kubeconfig is not base64");
            }
        }
        Path file = flag == null ? entry.file(field) : host.path(flag);
        return file == null ? null : text(file);
    }

    static URI url(String text, String what) {
        try {
            URI url = URI.create(text);
            if (url.getAuthority() != null && url.getScheme() != null) {
                return url;
            }
        } catch (IllegalArgumentException e) {
            // The parser's message would quote the URL, and a proxy's may hold a password.
            throw Failure.usage(what + " is not a URL");
        }
        throw Failure.usage(what + " is not a URL with a host");
    }

    private static String text(Path file) {
        return new String(Kubeconfig.read(file), StandardCharsets.UTF_8);
    }

    private static String first(@Nullable String preferred, String fallback) {
        return preferred == null || preferred.isEmpty() ? fallback : preferred;
    }
}
