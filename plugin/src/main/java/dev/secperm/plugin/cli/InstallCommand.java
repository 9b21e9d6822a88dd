package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.cli.InstallFlags.FailurePolicy;
import dev.secperm.plugin.cli.InstallFlags.Part;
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
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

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
    private static final Duration USUAL_WAIT = Duration.ofMinutes(5);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

    /** kube-proxy learns of a ready pod a moment after the API server does. */
    private static final int ANSWERS_IN_A_ROW = 3;

    @Mixin
    InstallFlags flags = new InstallFlags();

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        Installation choices = flags.choices(connection.namespaceOr(Installation.HOME));
        Installed earlier = earlier(choices, host);
        Certificate certificate = flags.certManager
                ? null
                : Certificate.after(earlier.certificate(), earlier.trusted(), choices.serverName(), flags.rotate);
        boolean newKey = certificate != null && certificate.key() != null;
        if (flags.part != Part.ALL && newKey && (flags.part == Part.WEBHOOKS || earlier.flags() != null)) {
            throw Failure.usage(
                    "a new certificate must reach the function and the webhooks together; leave out --only");
        }
        boolean ownNamespace = choices.ownsNamespace(earlier.namespace());
        int port = Objects.requireNonNullElse(
                flags.tlsPort, Objects.requireNonNullElse(earlier.tlsPort(), Installation.USUAL_TLS_PORT));
        ManifestText.yaml(
                Lists.filter(
                        new InstallManifests(
                                        Bundled.text("install.yaml"),
                                        choices,
                                        port,
                                        flags.openshift || earlier.mayBeOpenShift())
                                .objects(certificate, ownNamespace),
                        object -> flags.part == Part.ALL || object.has("webhooks") == (flags.part == Part.WEBHOOKS)),
                host.out());
        tellOfChanges(choices, earlier, port, host);
        if (flags.part != Part.WEBHOOKS) {
            tellOfParts(choices, ownNamespace, certificate, host);
        }
        return ExitCode.CLEAN;
    }

    private void tellOfChanges(Installation choices, Installed earlier, int port, Host host) {
        String installedFlags = earlier.flags();
        if (installedFlags == null
                && earlier.tlsPort() == null
                && flags.part == Part.ALL
                && flags.failurePolicy == FailurePolicy.FAIL) {
            host.tell(
                    "warning",
                    "if all of this is applied at once, pods are refused until the function is up; apply --only function, and then --only webhooks");
        }
        if (earlier.lacksKnative() && flags.part != Part.WEBHOOKS) {
            host.tell(
                    "note",
                    "this cluster has no Knative Serving, so the function cannot be applied; add --host deployment");
        }
        if (flags.tlsPort == null && port != Installation.USUAL_TLS_PORT) {
            host.tell(
                    "note",
                    "the installed port " + port
                            + " is kept. A private GKE cluster cannot reach it, which `kubectl secperm status` shows");
        }
        if (installedFlags != null && !installedFlags.equals(choices.flags())) {
            host.tell(
                    "warning",
                    "the installed webhook was printed with "
                            + (installedFlags.isEmpty() ? "no flag but --image" : installedFlags)
                            + "; give the same flags to upgrade or uninstall it");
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
        if (flags.exposure != Installation.Exposure.DIRECT) {
            host.tell(
                    "warning",
                    "a DomainMapping is reachable from outside: anyone who can reach the gateway can call the function");
        }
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
            } else if (flags.part == Part.WEBHOOKS && installed.namespace() == null) {
                throw Failure.usage("the function is not installed; apply the output of --only function first");
            } else if (flags.part == Part.WEBHOOKS) {
                awaitFunction(api, choices, host);
            }
            return installed;
        } catch (Failure e) {
            if (e.code() != ExitCode.NO_ANSWER || flags.part == Part.WEBHOOKS) {
                throw e;
            }
            host.tell(
                    "warning",
                    "no earlier installation could be looked for (" + e.getMessage() + ")"
                            + (flags.certManager
                                    ? ""
                                    : ". Over a running one, a new certificate makes calls fail for about a minute"));
            return Installed.UNKNOWN;
        }
    }
}
