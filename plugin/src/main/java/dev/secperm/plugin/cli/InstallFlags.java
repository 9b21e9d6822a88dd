package dev.secperm.plugin.cli;

import dev.secperm.manifest.Kind;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.install.Installation;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the user chooses for an installation of the webhook. */
final class InstallFlags {
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    private static final List<Integer> TAKEN_PORTS = List.of(8008, 8012, 8013, 8022, 8080, 8112, 9090, 9091);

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

    /** Refuses flags that are malformed or contradict each other. */
    Installation choices(String namespace) {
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
        validateScale();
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

    private void validateScale() {
        if (maxReplicas < 2 || target < 1) {
            throw Failure.usage("--max-replicas must be 2 or more, and --scale-target 1 or more");
        } else if (platform == Platform.DEPLOYMENT
                && (maxReplicas != Installation.USUAL_MAX_REPLICAS || target != Installation.USUAL_TARGET)) {
            throw Failure.usage("--max-replicas and --scale-target need Knative; scale a Deployment with kubectl");
        } else if (tlsPort != null && (tlsPort < 1024 || tlsPort > 65_535 || TAKEN_PORTS.contains(tlsPort))) {
            throw Failure.usage(
                    "--tls-port takes a port from 1024 to 65535 that neither the function nor Knative uses");
        }
    }
}
