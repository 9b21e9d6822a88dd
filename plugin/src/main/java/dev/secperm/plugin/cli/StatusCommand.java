package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.SafeText;
import dev.secperm.plugin.install.WebhookStatus;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.webhook.StatusProbe;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm status}. */
@Command(
        name = "status",
        description = "Say whether the API server really calls the webhook.",
        customSynopsis = {"kubectl secperm status [-n NAMESPACE] [-o json] [flags]", ""},
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "It sends a dry run of a pod to the namespace. Nothing is stored.",
            "",
            "Exit codes: 0 all is well, 1 the webhook is not called or has skipped a policy, 2 bad usage, 3 no answer from the cluster."
        })
final class StatusCommand implements Action {
    enum Format {
        TEXT,
        JSON;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text or json.")
    Format format = Format.TEXT;

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        try (ApiClient api = new ApiClient(Connections.resolve(connection, host, false), host)) {
            WebhookStatus status = WebhookStatus.of(api);
            if (format == Format.JSON) {
                StructuredReport.json(out -> JsonWriter.write(json(status), out), host.out());
            } else {
                lines(status).forEach(line -> host.out().print(SafeText.of(line) + "\n"));
            }
            return status.healthy() ? ExitCode.CLEAN : ExitCode.FINDINGS;
        }
    }

    private static Mapping json(WebhookStatus status) {
        StatusProbe.Answered answered = status.answered();
        return Nodes.mapping(
                "namespace", status.namespace(),
                "called", status.why().isEmpty(),
                "routes", Lists.filter(WebhookStatus.ROUTES, answered.routes()::contains),
                "reason", status.why().isEmpty() ? null : status.why(),
                "failurePolicy", status.failurePolicy(),
                "certificateExpires", status.expiry(),
                "policies", answered.policies() < 0 ? null : answered.policies(),
                "skipped", answered.skipped());
    }

    private static List<String> lines(WebhookStatus status) {
        StatusProbe.Answered answered = status.answered();
        Instant expiry = status.expiry();
        List<String> lines = new ArrayList<>(Lists.map(
                WebhookStatus.ROUTES,
                route -> "/" + route + (answered.routes().contains(route) ? " is called" : " is not called")
                        + " for pods in namespace " + status.namespace()));
        lines.add(status.why());
        lines.add(status.failurePolicy() == null ? "" : "failurePolicy: " + status.failurePolicy());
        lines.add(
                expiry == null
                        ? ""
                        : "certificate: " + (expiry.isAfter(Instant.now()) ? "expires" : "expired") + " on "
                                + LocalDate.ofInstant(expiry, ZoneOffset.UTC));
        lines.add(answered.policies() < 0 ? "" : "policies in force: " + answered.policies());
        answered.skipped().forEach(policy -> lines.add("skipped: " + policy + "; the function's log says why"));
        return Lists.filter(lines, line -> !line.isEmpty());
    }
}
