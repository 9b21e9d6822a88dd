package dev.secperm.plugin.cli;

import dev.secperm.grant.Plan;
import dev.secperm.grant.RequiredPolicy;
import dev.secperm.manifest.Kind;
import dev.secperm.plugin.delivery.FileEditor;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.output.FixText;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.plugin.output.Page;
import dev.secperm.source.text.Edited;
import dev.secperm.usecase.GrantPolicies;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
            "  kubectl secperm grant -f app.yaml --openshift",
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

    @Option(names = "--for", paramLabel = "KIND", description = "psp or scc. With --openshift, the default is scc.")
    @Nullable
    Target named;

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
        Target target = target();
        if (!Set.of(RequiredPolicy.NONPRIVILEGED.name(), RequiredPolicy.PRIVILEGED.name())
                .containsAll(policies.keySet())) {
            throw Failure.usage("--policy takes the levels nonprivileged and privileged");
        } else if (write && (helm || !input.editable())) {
            throw Failure.usage("--write edits plain manifest files");
        }
        Kind kind = target == Target.SCC ? Kind.SCC : Kind.PSP;
        try (Workspace workspace = new Workspace(input, null, connection, false, host)) {
            if (!workspace.input().errors().isEmpty()) {
                workspace.input().errors().forEach(error -> host.tell("error", error.toString()));
                return ExitCode.BAD_INPUT;
            }
            GrantPolicies grant = new GrantPolicies(workspace.runner(), workspace.input(), kind, policies, helm);
            GrantPolicies.Result result = grant.plan();
            boolean complete = true;
            if (helm) {
                host.out().print(grant.chartTemplate(result.plan(), String.valueOf(target)));
            } else {
                complete = print(result.plan(), workspace, host);
            }
            result.notes().forEach(note -> host.tell("note", note));
            result.refused()
                    .forEach(workload -> host.tell("error", "no " + kind.title() + " admits " + workload.display()));
            return result.refused().isEmpty() && complete ? ExitCode.CLEAN : ExitCode.FINDINGS;
        }
    }

    private Target target() {
        if (named == null && !input.openshift) {
            throw Failure.usage("say --for psp or --for scc");
        }
        return named == null ? Target.SCC : named;
    }

    /** False if a file had to be left as it is. Its change then goes to standard error, since the manifests take the output. */
    private boolean print(Plan plan, Workspace workspace, Host host) {
        List<Edited> edited = write ? workspace.texts().edit(plan.changes(), false) : List.of();
        boolean complete = new FileEditor(host, new FixText(new Page(host.err(), 0, false))::diff, true)
                        .write(edited)
                        .size()
                == edited.size();
        ManifestText.yaml(
                Stream.concat(
                                plan.additions().stream()
                                        .map(addition -> addition.object().body()),
                                write ? Stream.of() : plan.changes().stream().map(Map.Entry::getValue))
                        .toList(),
                host.out());
        return complete;
    }
}
