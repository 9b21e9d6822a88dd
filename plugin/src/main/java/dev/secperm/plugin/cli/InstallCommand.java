package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.install.Certificate;
import dev.secperm.plugin.install.InstallManifests;
import dev.secperm.plugin.install.Installation;
import dev.secperm.plugin.install.Installed;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.plugin.output.ManifestText;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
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
            "  kubectl secperm install --image IMAGE --only function | kubectl apply -f -",
            "  kubectl secperm install --image IMAGE --only webhooks | kubectl apply -f -",
            "  kubectl secperm install --image IMAGE --host deployment --resource nodes"
        })
final class InstallCommand implements Action {
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    private static final List<Integer> TAKEN_PORTS = List.of(8008, 8012, 8013, 8022, 8080, 8112, 9090, 9091);
    private static final Duration USUAL_WAIT = Duration.ofMinutes(5);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

    /** kube-proxy learns of a ready pod a moment after the API server does. */
    private static final int ANSWERS_IN_A_ROW = 3;

    enum Part {
        ALL,
        FUNCTION,
        WEBHOOKS;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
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
            names = "--only",
            paramLabel = "PART",
            description = "function, or webhooks, which first waits until the function answers. Default: all.")
    Part part = Part.ALL;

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

    @Option(
            names = "--max-replicas",
            paramLabel = "N",
            description = "The most replicas that Knative scales to. Default: 10.")
    int maxReplicas = Installation.USUAL_MAX_REPLICAS;

    @Option(
            names = "--scale-target",
            paramLabel = "N",
            description = "The reviews a second that Knative aims at for one replica. Default: 200.")
    int target = Installation.USUAL_TARGET;

    @Option(
            names = "--tls-port",
            paramLabel = "PORT",
            description = "Where the pods take reviews. Default: as installed, or else 10250.")
    @Nullable
    Integer tlsPort;

    @Option(
            names = "--openshift",
            description = "Leave OpenShift's own namespaces alone. Default: if the cluster may be OpenShift.")
    boolean openshift;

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
        validateScale();
        Installed earlier = earlier(choices, host);
        Certificate certificate = certManager
                ? null
                : Certificate.after(earlier.certificate(), earlier.trusted(), choices.serverName(), rotate);
        boolean newKey = certificate != null && certificate.key() != null;
        if (part != Part.ALL && newKey && (part == Part.WEBHOOKS || earlier.flags() != null)) {
            throw Failure.usage(
                    "a new certificate must reach the function and the webhooks together; leave out --only");
        }
        boolean ownNamespace = choices.ownsNamespace(earlier.namespace());
        int port = Objects.requireNonNullElse(
                tlsPort, Objects.requireNonNullElse(earlier.tlsPort(), Installation.USUAL_TLS_PORT));
        ManifestText.yaml(
                Lists.filter(
                        new InstallManifests(
                                        Bundled.text("install.yaml"),
                                        choices,
                                        port,
                                        openshift || earlier.mayBeOpenShift())
                                .objects(certificate, ownNamespace),
                        object -> part == Part.ALL || object.has("webhooks") == (part == Part.WEBHOOKS)),
                host.out());
        tellOfChanges(choices, earlier, port, host);
        if (part != Part.WEBHOOKS) {
            tellOfParts(choices, ownNamespace, certificate, host);
        }
        return ExitCode.CLEAN;
    }

    private void tellOfChanges(Installation choices, Installed earlier, int port, Host host) {
        String flags = earlier.flags();
        if (flags == null && earlier.tlsPort() == null && part == Part.ALL && failurePolicy == FailurePolicy.FAIL) {
            host.tell(
                    "warning",
                    "applied at once, this refuses pods until the function is up; apply --only function, and then --only webhooks");
        }
        if (tlsPort == null && port != Installation.USUAL_TLS_PORT) {
            host.tell(
                    "note",
                    "the installed port " + port
                            + " is kept. A private GKE cluster cannot reach it, which `kubectl secperm status` shows");
        }
        if (flags != null && !flags.equals(choices.flags())) {
            host.tell(
                    "warning",
                    "the installed webhook was printed with " + (flags.isEmpty() ? "no flag but --image" : flags)
                            + "; repeat that to upgrade or uninstall it as it is");
        }
    }

    private void tellOfParts(Installation choices, boolean ownNamespace, @Nullable Certificate certificate, Host host) {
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
    }

    private void validateScale() {
        if (maxReplicas < 2 || target < 1) {
            throw Failure.usage("--max-replicas must be 2 or more, and --scale-target 1 or more");
        } else if (platform == Platform.DEPLOYMENT
                && (maxReplicas != Installation.USUAL_MAX_REPLICAS || target != Installation.USUAL_TARGET)) {
            throw Failure.usage("--max-replicas and --scale-target need Knative; scale a Deployment with kubectl");
        } else if (tlsPort != null && (tlsPort < 1024 || tlsPort > 65_535 || TAKEN_PORTS.contains(tlsPort))) {
            throw Failure.usage("--tls-port takes a port from 1024 on that neither the function nor Knative uses");
        }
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
                excluded,
                maxReplicas,
                target);
    }

    private void awaitFunction(ApiClient api, Installation choices, Host host) {
        Instant deadline = Instant.now().plus(connection.timeout().isZero() ? USUAL_WAIT : connection.timeout());
        boolean told = false;
        for (int answers = 0; answers < ANSWERS_IN_A_ROW; LockSupport.parkNanos(BETWEEN_TRIES.toNanos())) {
            String silence = Installed.silence(api, choices);
            answers = silence == null ? answers + 1 : 0;
            if (silence != null && Instant.now().isAfter(deadline)) {
                throw Failure.cluster("the function does not answer, so no webhook is printed: " + silence);
            } else if (silence != null && !told) {
                host.tell("note", "waiting for the function in namespace " + choices.namespace() + " to answer");
                host.err().flush();
                told = true;
            }
        }
    }

    private Installed earlier(Installation choices, Host host) {
        try (ApiClient api = new ApiClient(Connections.resolve(connection, host, false), host)) {
            Installed installed = Installed.read(api, choices);
            if (installed.terminating()) {
                throw Failure.usage("namespace " + choices.namespace()
                        + " is being deleted, so the function could not start; wait until it is gone");
            } else if (part == Part.WEBHOOKS && installed.namespace() == null) {
                throw Failure.usage("the function is not installed; apply the output of --only function first");
            } else if (part == Part.WEBHOOKS) {
                awaitFunction(api, choices, host);
            }
            return installed;
        } catch (Failure e) {
            if (e.code() != ExitCode.NO_ANSWER || part == Part.WEBHOOKS) {
                throw e;
            }
            host.tell(
                    "warning",
                    "no earlier installation could be looked for (" + e.getMessage() + ")"
                            + (certManager
                                    ? ""
                                    : ". Over a running one, a new certificate makes calls fail for about a minute"));
            return Installed.UNKNOWN;
        }
    }
}
