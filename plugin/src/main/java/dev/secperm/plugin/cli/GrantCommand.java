package dev.secperm.plugin.cli;

import dev.secperm.admission.Replay;
import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.admission.scc.Sccs;
import dev.secperm.engine.Engine;
import dev.secperm.files.FileModel;
import dev.secperm.grant.HelmTemplates;
import dev.secperm.grant.Plan;
import dev.secperm.grant.Planner;
import dev.secperm.grant.RequiredPolicy;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.plugin.delivery.FileReplacement;
import dev.secperm.plugin.delivery.Sources;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm grant}. */
@Command(
        name = "grant",
        description = "Print the least-privilege accounts and bindings that workloads need for an SCC or PSP.",
        customSynopsis = {"kubectl secperm grant -f FILE|DIR|- --for psp|scc [--helm | --write] [flags]", ""},
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "Examples:",
            "  kubectl secperm grant -f app.yaml --for scc --openshift",
            "  kubectl secperm grant -f app.yaml --for psp --policy privileged=anything --policy nonprivileged=strict --write",
            "  helm template CHART | kubectl secperm grant -f - --for psp --helm"
        })
final class GrantCommand implements Action {
    enum Target {
        PSP,
        SCC;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    @Mixin
    InputFlags input = new InputFlags();

    @Option(names = "--for", paramLabel = "KIND", description = "psp or scc.")
    @Nullable
    Target target;

    @Option(
            names = "--policy",
            paramLabel = "LEVEL=NAME",
            description = "The policy for the level nonprivileged or privileged, where none are given. Repeatable.")
    Map<String, String> policies = new HashMap<>();

    @Option(names = "--helm", description = "Print a chart template, with its values in a comment.")
    boolean helm;

    @Option(names = "--write", description = "Change serviceAccountName in the files, and print only the new objects.")
    boolean write;

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        input.requireFiles("grant");
        if (target == null
                || !Set.of(RequiredPolicy.NONPRIVILEGED.name(), RequiredPolicy.PRIVILEGED.name())
                        .containsAll(policies.keySet())) {
            throw Failure.usage(
                    target == null
                            ? "say --for psp or --for scc"
                            : "--policy takes the levels nonprivileged and privileged");
        } else if (write && (helm || !input.editable())) {
            throw Failure.usage("--write edits plain manifest files");
        }
        Kind kind = target == Target.SCC ? Kind.SCC : Kind.PSP;
        try (Workspace workspace = new Workspace(input, null, connection, false, host)) {
            if (!workspace.errors().isEmpty()) {
                workspace.errors().forEach(error -> host.tell("error", error.toString()));
                return ExitCode.BAD_INPUT;
            }
            List<Workload> workloads = workspace.subjects().stream()
                    .map(Workload::of)
                    .filter(Objects::nonNull)
                    .map(FileModel::requireReadable)
                    .toList();
            Set<ObjectRef> refused = new LinkedHashSet<>();
            Plan plan = workspace.complete(() -> plan(workloads, workspace, kind, refused));
            print(plan, workloads, workspace, host);
            doubts(workspace, kind).forEach(note -> host.tell("note", note));
            plan.notes().forEach(note -> host.tell("note", note));
            refused.forEach(workload -> host.tell("error", "no " + kind.title() + " admits " + workload.display()));
            return refused.isEmpty() ? ExitCode.CLEAN : ExitCode.FINDINGS;
        }
    }

    private Plan plan(List<Workload> workloads, Workspace workspace, Kind kind, Set<ObjectRef> refused) {
        Engine engine = workspace.engine();
        Map<String, String> names = new HashMap<>(
                kind == Kind.SCC ? Map.of(RequiredPolicy.NONPRIVILEGED.name(), "restricted-v2") : Map.of());
        names.putAll(policies);
        List<Map.Entry<Workload, RequiredPolicy>> needs = new ArrayList<>();
        refused.clear();
        for (Workload workload : workloads) {
            Optional.ofNullable(need(workload, engine, kind, names))
                    .ifPresentOrElse(need -> needs.add(Map.entry(workload, need)), () -> refused.add(workload.ref()));
        }
        return new Planner(engine.snapshot(), kind, names).plan(needs, workspace.subjects());
    }

    private @Nullable RequiredPolicy need(
            Workload workload, Engine engine, Kind kind, Map<String, String> policyOfLevel) {
        Replay replay = engine.replay();
        for (PolicySelection given : engine.chain().selections(replay.unjudgedPod(workload))) {
            if (given.kind() == kind) {
                return helm || !policies.isEmpty()
                        ? RequiredPolicy.level(given, policyOfLevel, workload, replay)
                        : RequiredPolicy.among(given, workload, replay);
            }
        }
        return RequiredPolicy.level(workload);
    }

    private List<String> doubts(Workspace workspace, Kind kind) {
        Snapshot snapshot = workspace.engine().snapshot();
        if (kind == Kind.PSP && snapshot.versionKnown() && snapshot.version().atLeast(25)) {
            return List.of(
                    "Kubernetes " + snapshot.version() + " has no PodSecurityPolicy, so these grants do nothing there");
        }
        List<String> known = Stream.concat(
                        workspace.complete(() -> snapshot.list(kind, "")).stream(),
                        input.openshift ? Sccs.DEFAULTS.stream() : Stream.of())
                .filter(policy -> policy.kind() == kind)
                .map(policy -> policy.ref().name())
                .toList();
        return policies.values().stream()
                .filter(name -> !known.isEmpty() && !known.contains(name))
                .sorted()
                .map(name -> "no " + kind.title() + " is named " + name)
                .toList();
    }

    private void print(Plan plan, List<Workload> workloads, Workspace workspace, Host host) {
        if (helm) {
            String release = workloads.stream()
                    .map(Workload::resource)
                    .map(object -> object.labels()
                            .text("app.kubernetes.io/instance", object.labels().text("release", "")))
                    .filter(name -> !name.isEmpty())
                    .findFirst()
                    .orElse("release-name");
            String namespace = workloads.stream()
                    .map(workload -> workload.ref().namespace())
                    .findFirst()
                    .orElse(workspace.namespace());
            host.out().print(new HelmTemplates(plan, String.valueOf(target), release, namespace).text());
            return;
        } else if (write) {
            List<Sources.Edited> edited = new Sources(workspace.files()).edit(plan.changes(), false);
            FileReplacement.write(edited);
            edited.forEach(file -> host.tell("wrote", file.before().name()));
        }
        ManifestText.yaml(
                Stream.concat(
                                plan.additions().stream()
                                        .map(addition -> addition.object().body()),
                                write ? Stream.of() : plan.changes().stream().map(Map.Entry::getValue))
                        .toList(),
                host.out());
    }
}
