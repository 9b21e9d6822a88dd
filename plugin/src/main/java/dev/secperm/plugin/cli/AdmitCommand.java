package dev.secperm.plugin.cli;

import dev.secperm.admission.Admission;
import dev.secperm.admission.Replay;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.evidence.Evidence;
import dev.secperm.files.FileModel;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.live.DryRuns;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

    /** The pod is null unless the object runs pods. */
    private record Outcome(
            Resource subject, Admission object, @Nullable Admission pod) {}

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
            Set<InputError> errors = new LinkedHashSet<>(workspace.errors());
            Map<ObjectRef, Mapping> old = workspace.given().stream()
                    .collect(Collectors.toMap(Resource::ref, Resource::body, (earlier, later) -> later));
            List<Outcome> outcomes = workspace.complete(() -> workspace.subjects().stream()
                    .map(subject -> replay(subject, workspace.engine().replay(), old))
                    .toList());
            errors.addAll(workspace.engine().policyErrors());
            List<Mapping> printed = new ArrayList<>();
            boolean refused = false;
            for (Outcome replayed : outcomes) {
                Outcome outcome = dryRun.server() ? asked(replayed, workspace) : replayed;
                refused |= tell(outcome, host, errors);
                printed.add(shown(outcome));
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

    private Outcome replay(Resource subject, Replay replay, Map<ObjectRef, Mapping> old) {
        try {
            if (subject.kind() == Kind.SECRET) {
                return new Outcome(subject, Admission.untouched(subject.body()), null);
            }
            Admission object = replay.object(
                    subject,
                    operation,
                    operation == Request.Operation.UPDATE ? old.getOrDefault(subject.ref(), subject.body()) : null);
            Workload workload = Workload.of(subject.withBody(object.object()));
            if (workload == null) {
                return new Outcome(subject, object, null);
            }
            FileModel.requireReadable(workload);
            boolean createsPods =
                    subject.kind() != Kind.POD && object.remarks().refusals().isEmpty();
            return new Outcome(subject, object, createsPods ? replay.podOfStored(workload) : null);
        } catch (BadInputException e) {
            Admission failed = Admission.untouched(subject.body());
            failed.remarks().errors().add(e.error().about(subject.ref()));
            return new Outcome(subject, failed, null);
        }
    }

    private static Outcome asked(Outcome replayed, Workspace workspace) {
        Resource subject = replayed.subject();
        if (subject.kind() == Kind.SECRET) {
            return replayed;
        }
        DryRuns server = new DryRuns(workspace.api());
        Admission object =
                (subject.kind() == Kind.POD ? server.pod(subject) : server.object(subject)).over(replayed.object());
        return new Outcome(
                subject,
                object,
                replayed.pod() == null
                        ? null
                        : server.pod(subject.withBody(object.object())).over(replayed.pod()));
    }

    private Mapping shown(Outcome outcome) {
        Admission pod = outcome.pod();
        if (pods && pod != null) {
            ObjectRef ref = outcome.subject().ref();
            return Nodes.mapping(
                    "apiVersion",
                    "v1",
                    "kind",
                    "Pod",
                    "metadata",
                    pod.object()
                            .mapping("metadata")
                            .with("name", Nodes.of(ref.name()))
                            .with("namespace", Nodes.of(ref.namespace())),
                    "spec",
                    pod.object().get("spec"));
        }
        return outcome.object().remarks().refusals().isEmpty()
                ? outcome.object().object()
                : outcome.subject().body();
    }

    /** Returns whether there was an error among the findings. */
    private boolean tell(Outcome outcome, Host host, Set<InputError> errors) {
        String name = outcome.subject().ref().display() + ": ";
        boolean refused = false;
        Set<Map.Entry<String, String>> lines = new LinkedHashSet<>();
        for (Admission admission : Stream.of(outcome.object(), outcome.pod())
                .filter(Objects::nonNull)
                .toList()) {
            Remarks remarks = admission.remarks();
            errors.addAll(remarks.errors());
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
