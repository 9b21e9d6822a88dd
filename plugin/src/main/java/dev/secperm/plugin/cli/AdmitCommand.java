package dev.secperm.plugin.cli;

import dev.secperm.admission.Admission;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.usecase.Admit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm admit}. */
@Command(
        name = "admit",
        description = "Print objects as the admission policies would leave them.",
        customSynopsis = {"kubectl secperm admit -f FILE|DIR|- [--given FILE|DIR]... [--live] [flags]", ""},
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "A refused object is printed as it came, and the refusal goes to standard error.",
            "",
            "Examples:",
            "  kubectl secperm admit -f app.yaml --given policies/",
            "  kubectl secperm admit -f app.yaml --openshift --pods",
            "  kubectl secperm admit -f node.yaml --given policies/ --operation UPDATE --actor admin",
            "",
            "Exit codes: 0 all admitted, 1 a refusal, 2 bad usage or input, 3 no answer from the cluster."
        })
final class AdmitCommand implements Action {
    enum Format {
        YAML,
        JSON;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    @Mixin
    InputFlags input = new InputFlags();

    @Option(
            names = "--operation",
            paramLabel = "OPERATION",
            description = "CREATE (default) or UPDATE. The old object comes from --given, or is the object itself.")
    Request.Operation operation = Request.Operation.CREATE;

    @Option(names = "--pods", description = "Print each workload's pod instead of the workload.")
    boolean pods;

    @Mixin
    DryRunFlag dryRun = new DryRunFlag();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "yaml (default), or json for a List.")
    Format format = Format.YAML;

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        input.requireFiles("admit");
        try (Workspace workspace = new Workspace(input, null, connection, dryRun.server(), host)) {
            Admit admit = new Admit(
                    workspace.runner(), workspace.input(), operation, dryRun.server() ? workspace.cluster() : null);
            List<Admit.Result> results = admit.results();
            List<InputError> errors = admit.errors(results);
            List<Mapping> printed = Lists.map(results, pods ? Admit.Result::podOrObject : Admit.Result::admitted);
            boolean refused = false;
            for (Admit.Result result : results) {
                refused |= tell(result, host);
            }
            if (format == Format.JSON) {
                ManifestText.json(printed, host.out());
            } else {
                ManifestText.yaml(printed, host.out());
            }
            errors.forEach(error -> host.tell("error", error.toString()));
            return !errors.isEmpty() ? ExitCode.BAD_INPUT : refused ? ExitCode.FINDINGS : ExitCode.CLEAN;
        }
    }

    /** Returns whether there was an error among the findings. */
    private boolean tell(Admit.Result outcome, Host host) {
        String name = outcome.subject().ref().display() + ": ";
        boolean refused = false;
        Set<Map.Entry<String, String>> lines = new LinkedHashSet<>();
        for (Admission admission : outcome.admissions()) {
            Remarks remarks = admission.remarks();

            for (Finding finding : AdmissionFindings.of(outcome.subject(), admission)) {
                lines.add(Map.entry(
                        finding.label(),
                        finding.message()
                                + finding.because().stream()
                                        .filter(cause ->
                                                cause.evidence() == Evidence.OBSERVED && cause.object() == null)
                                        .map(cause -> "; " + cause.text())
                                        .collect(Collectors.joining())));
                refused |= finding.severity() == Severity.ERROR;
            }
            remarks.warnings().forEach(warning -> lines.add(Map.entry("warning", warning)));
            remarks.context().forEach(cause -> lines.add(Map.entry("note", cause.text())));
            remarks.notEvaluated()
                    .forEach(entry ->
                            lines.add(Map.entry("not evaluated", entry.policy().display() + ": " + entry.reason())));
        }
        if (!pods && outcome.pod() != null && !outcome.pod().changes().isEmpty()) {
            lines.add(Map.entry("note", "its pods are changed as they are created; --pods prints one"));
        }
        lines.forEach(line -> host.tell(line.getKey(), name + line.getValue()));
        return refused;
    }
}
