package dev.secperm.plugin.cli;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.install.Certificate;
import dev.secperm.plugin.install.InstallManifests;
import dev.secperm.plugin.install.Installation;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Pods;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm install}. */
@Command(
        name = "install",
        description = "Print the manifests of the admission webhook.",
        customSynopsis = {"kubectl secperm install --image IMAGE [flags]", ""},
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "Nothing is applied. The cluster is only read, to see what is installed already.",
            "",
            "Examples:",
            "  kubectl secperm install --image IMAGE | kubectl apply -f -",
            "  kubectl secperm install --image IMAGE --host deployment --resource nodes"
        })
final class InstallCommand implements Action {
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    /** What the cluster holds already. The namespace is null only if it is known to be absent. */
    private record Earlier(
            @Nullable Mapping namespace,
            @Nullable String certificate,
            @Nullable String flags) {
        static final Earlier NOTHING = new Earlier(Mapping.EMPTY, null, null);
    }

    enum Platform {
        KNATIVE,
        DEPLOYMENT;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    enum FailurePolicy {
        IGNORE,
        FAIL;

        @Override
        public String toString() {
            return this == IGNORE ? "Ignore" : "Fail";
        }
    }

    @Option(names = "--image", paramLabel = "IMAGE", description = "The function's image.")
    String image = "";

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "knative (default), or deployment for a cluster without it.")
    Platform platform = Platform.KNATIVE;

    @Option(names = "--expose", paramLabel = "WAY", description = "direct (default), gateway (through Kourier) or url.")
    Installation.Exposure exposure = Installation.Exposure.DIRECT;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "With --expose url: https://DOMAIN, which must lead to Knative's gateway.")
    @Nullable
    String url;

    @Option(
            names = "--gateway-namespace",
            paramLabel = "NAME",
            description = "Where Kourier runs. Default: kourier-system.")
    String gatewayNamespace = Installation.USUAL_GATEWAY;

    @Option(names = "--cert-manager", description = "Have cert-manager make and renew the certificate.")
    boolean certManager;

    @Option(names = "--rotate-certificate", description = "Make a new certificate, and trust the old one beside it.")
    boolean rotate;

    @Option(
            names = "--failure-policy",
            paramLabel = "POLICY",
            description = "Ignore (default), or Fail to refuse pods while the function is down.")
    FailurePolicy failurePolicy = FailurePolicy.IGNORE;

    @Option(
            names = "--resource",
            paramLabel = "PLURAL[.GROUP]",
            split = ",",
            description = "Send this kind to the mutations too, such as nodes. Repeatable.")
    List<String> resources = new ArrayList<>();

    @Option(
            names = "--exclude-namespace",
            paramLabel = "NAME",
            split = ",",
            description = "Keep the webhook out of this namespace too. Repeatable.")
    List<String> excluded = new ArrayList<>();

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        Installation choices = choices();
        Earlier earlier = earlier(choices, host);
        Certificate certificate =
                certManager ? null : Certificate.after(earlier.certificate(), choices.serverName(), rotate);
        boolean ownNamespace = choices.ownsNamespace(earlier.namespace());
        ManifestText.yaml(
                new InstallManifests(Bundled.text("install.yaml"), choices).objects(certificate, ownNamespace),
                host.out());
        String flags = earlier.flags();
        if (flags != null && !flags.equals(choices.flags())) {
            host.tell(
                    "warning",
                    "the installed webhook was printed with " + (flags.isEmpty() ? "no flag but --image" : flags)
                            + "; repeat that to upgrade or uninstall it as it is");
        }
        if (!ownNamespace) {
            host.tell(
                    "note",
                    "namespace " + choices.namespace()
                            + " is not known to be secperm's own, so it is left out and must exist; the webhook will skip every pod in it");
        }
        if (certificate != null) {
            host.tell(
                    "note",
                    certificate.key() == null
                            ? "the installed certificate is kept, so its Secret is left out"
                            : "the output holds a new private key; keep it out of version control");
        }
        if (exposure != Installation.Exposure.DIRECT) {
            host.tell(
                    "warning",
                    "a DomainMapping is reachable from outside: anyone who can reach the gateway can call the function");
        }
        return ExitCode.CLEAN;
    }

    private Installation choices() {
        String namespace = connection.namespaceOr(Installation.HOME);
        if (image.isBlank()) {
            throw Failure.usage("name the function's image with --image");
        } else if (platform == Platform.DEPLOYMENT && exposure != Installation.Exposure.DIRECT) {
            throw Failure.usage("--expose " + exposure + " needs Knative");
        } else if ((url != null) != (exposure == Installation.Exposure.URL)
                || (url != null && !url.matches("https://[a-z0-9]([-a-z0-9.]*[a-z0-9])?(:[0-9]{1,5})?/?"))) {
            throw Failure.usage("--expose url goes with --url https://DOMAIN, with no path");
        }
        Stream.concat(Stream.of(namespace, gatewayNamespace), excluded.stream())
                .filter(name -> !DNS_LABEL.matcher(name).matches())
                .findFirst()
                .ifPresent(name -> {
                    throw Failure.usage("\"" + name + "\" cannot be the name of a namespace");
                });
        resources.stream()
                .filter(name -> !name.matches("[a-z][-a-z0-9.]*") || Kind.named(name) == Kind.SECRET)
                .findFirst()
                .ifPresent(name -> {
                    throw Failure.usage(
                            "--resource takes a name such as nodes or ingresses.networking.k8s.io, and never secrets, which the function must not see");
                });
        return new Installation(
                image,
                namespace,
                platform == Platform.KNATIVE,
                exposure,
                url == null ? null : URI.create(url),
                gatewayNamespace,
                certManager,
                failurePolicy.toString(),
                resources,
                excluded);
    }

    private Earlier earlier(Installation choices, Host host) {
        try (ApiClient api = new ApiClient(Connections.resolve(connection, host, false), host)) {
            Reply namespace = api.await(
                    api.start(ApiPath.of(Query.one(Kind.NAMESPACE, "", choices.namespace())), ApiClient.OBJECTS));
            Reply webhooks = api.await(
                    api.start(ApiPath.of(Query.one(Kind.MUTATING_WEBHOOKS, "", Installation.NAME)), ApiClient.OBJECTS));
            return new Earlier(
                    namespace.ok() ? namespace.body() : namespace.notFound() ? null : Mapping.EMPTY,
                    certManager ? null : Certificate.installed(api, choices.namespace()),
                    webhooks.ok() ? Pods.annotations(webhooks.body()).text(Installation.FLAGS_ANNOTATION) : null);
        } catch (Failure e) {
            if (e.code() != ExitCode.NO_ANSWER) {
                throw e;
            }
            host.tell(
                    "warning",
                    "no earlier installation could be looked for (" + e.getMessage() + ")"
                            + (certManager
                                    ? ""
                                    : ". Over a running one, a new certificate makes calls fail for about a minute"));
            return Earlier.NOTHING;
        }
    }
}
