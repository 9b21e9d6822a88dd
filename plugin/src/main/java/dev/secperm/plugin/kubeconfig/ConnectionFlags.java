package dev.secperm.plugin.kubeconfig;

import dev.secperm.manifest.Nodes;
import dev.secperm.source.kustomize.Trust;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's connection flags. The rarely used ones are left out of the help, as kubectl leaves them out. */
public final class ConnectionFlags {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "The namespace to look in, and that of objects which name none.")
    @Nullable
    String namespace;

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The kubeconfig to use instead of KUBECONFIG.")
    @Nullable
    String kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context to use.")
    @Nullable
    String context;

    @Option(names = "--as", paramLabel = "USER", description = "The user to impersonate.")
    @Nullable
    String as;

    @Option(
            names = "--request-timeout",
            paramLabel = "TIME",
            description =
                    "How long to wait for one request, such as 5s. Default: no limit, and 60s for helm and kustomize.")
    String requestTimeout = "0";

    @Option(names = "--as-group", hidden = true)
    List<String> asGroups = new ArrayList<>();

    @Option(names = "--as-uid", hidden = true)
    @Nullable
    String asUid;

    @Option(names = "--as-user-extra", hidden = true)
    List<String> asExtras = new ArrayList<>();

    @Option(names = "--cluster", hidden = true)
    @Nullable
    String cluster;

    @Option(names = "--user", hidden = true)
    @Nullable
    String user;

    @Option(
            names = {"-s", "--server"},
            hidden = true)
    @Nullable
    String server;

    @Option(names = "--token", hidden = true)
    @Nullable
    String token;

    @Option(names = "--username", hidden = true)
    @Nullable
    String username;

    @Option(names = "--password", hidden = true)
    @Nullable
    String password;

    @Option(names = "--client-certificate", hidden = true)
    @Nullable
    String clientCertificate;

    @Option(names = "--client-key", hidden = true)
    @Nullable
    String clientKey;

    @Option(names = "--certificate-authority", hidden = true)
    @Nullable
    String certificateAuthority;

    @Option(names = "--tls-server-name", hidden = true)
    @Nullable
    String tlsServerName;

    @Option(names = "--insecure-skip-tls-verify", hidden = true)
    boolean insecure;

    @Option(names = "--disable-compression", hidden = true)
    boolean disableCompression;

    /** Accepted so that an alias for kubectl works unchanged. secperm keeps no cache. */
    @Option(names = "--cache-dir", hidden = true)
    @Nullable
    String cacheDir;

    /** Makes this the namespace, unless the user has named one. */
    public ConnectionFlags in(String fallback) {
        namespace = namespaceOr(fallback);
        return this;
    }

    /** Zero if the user sets no limit. */
    public Duration timeout() {
        return GoDuration.parse(requestTimeout);
    }

    public String namespaceOr(String fallback) {
        return namespace == null || namespace.isEmpty() ? fallback : namespace;
    }

    /** The flags that choose a cluster and a user, for a suggested command. They name files, and hold no token or password. */
    public List<String> choice() {
        List<String> words = new ArrayList<>();
        Nodes.mapping(
                        "--kubeconfig",
                        kubeconfig,
                        "--context",
                        context,
                        "--cluster",
                        cluster,
                        "--server",
                        server == null ? null : Trust.address(server).replaceFirst("^[^/]*@", ""),
                        "--user",
                        user,
                        "--as",
                        as,
                        "--as-uid",
                        asUid,
                        "--certificate-authority",
                        certificateAuthority,
                        "--tls-server-name",
                        tlsServerName,
                        "--client-certificate",
                        clientCertificate,
                        "--client-key",
                        clientKey)
                .fields()
                .forEach((flag, value) -> words.addAll(List.of(flag, Nodes.display(value))));
        asGroups.forEach(group -> words.addAll(List.of("--as-group", group)));
        asExtras.forEach(extra -> words.addAll(List.of("--as-user-extra", extra)));
        if (insecure) {
            words.add("--insecure-skip-tls-verify");
        }
        return words;
    }
}
