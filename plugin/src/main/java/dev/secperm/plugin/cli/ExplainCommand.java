package dev.secperm.plugin.cli;

import dev.secperm.engine.RequestReports;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.evidence.Unknown;
import dev.secperm.fix.FixOptions;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.live.Targets;
import dev.secperm.plugin.live.WorkloadPods;
import dev.secperm.report.HelmOutput;
import dev.secperm.report.Report;
import dev.secperm.source.World;
import dev.secperm.usecase.AskCan;
import dev.secperm.usecase.Explain;
import dev.secperm.usecase.ExplainInTurn;
import dev.secperm.usecase.FixWorlds;
import dev.secperm.usecase.Impact;
import dev.secperm.usecase.Input;
import dev.secperm.usecase.Worlds;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm explain}. */
@Command(
        name = "explain",
        description = "Show what mode and owner a pod's files get, why, and what will fail.",
        customSynopsis = {
            "kubectl secperm explain (TYPE NAME... | TYPE/NAME... | TYPE [-l SELECTOR] [-A]) [flags]",
            "       kubectl secperm explain -f FILE|DIR|- [--given FILE|DIR]... [--live] [flags]",
            "       kubectl secperm explain (-k DIR | --chart CHART [--values FILE]... [--set KEY=VALUE]...) [flags]",
            "       kubectl secperm explain apply -f FILE|DIR|- --actor USER [--applier TOOL] [flags]",
            ""
        },
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "kubectl's other connection flags, such as --token, --server and --as-group, work too.",
            "",
            "Examples:",
            "  kubectl secperm explain pod mongo-0 -n db",
            "  kubectl secperm explain sts/mongo --path /etc/mongo/keyfile",
            "  kubectl secperm explain pod mongo-0 --observe",
            "  kubectl secperm explain -f app.yaml --error 'open /data/db: permission denied'",
            "  kubectl secperm explain -f app.yaml --openshift",
            "  kubectl secperm explain sa/web --can 'get secrets tls'",
            "  kubectl secperm explain apply -f app/ --actor ci --applier flux --live",
            "  kubectl secperm explain --chart ./mongodb --values prod.yaml --fail-on warning",
            "  kubectl secperm explain -R -f gitops/ --charts charts/",
            "",
            "Exit codes: 0 nothing at --fail-on, 1 findings, 2 bad usage or input, 3 no answer from the cluster."
        })
final class ExplainCommand implements Action {

    @Mixin
    TargetFlags targets = new TargetFlags();

    @Mixin
    InputFlags input = new InputFlags();

    @Option(
            names = {"-c", "--container"},
            paramLabel = "NAME",
            description = "Explain only this container.")
    @Nullable
    String container;

    @Option(
            names = "--path",
            paramLabel = "PATH",
            description = "Explain only this path in the container, with its causes. Repeatable.")
    List<String> paths = new ArrayList<>();

    @Option(names = "--observe", description = "Run id, ls and stat in the containers, and use what they show.")
    boolean observe;

    @Mixin
    ErrorFlags error = new ErrorFlags();

    @Mixin
    CanFlag can = new CanFlag();

    @Mixin
    ApplyFlags applyFlags = new ApplyFlags();

    @Mixin
    DryRunFlag dryRun = new DryRunFlag();

    @Mixin
    OutputFlags output = new OutputFlags();

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        boolean nothingNamed = targets.words.isEmpty() && !input.any();
        boolean onlyAsks = can.asked() && nothingNamed;
        boolean clusterScope = can.takeClusterScope(targets);
        input.pasted = error.read(input, host);
        input.container = container;
        input.dryRuns = dryRun.server();
        if (error.given() && !can.asked() && nothingNamed) {
            return explainText(host);
        }
        Targets named = onlyAsks ? null : targets.parse("explain", input);
        if (applyFlags.asked(targets)) {
            return explainApply(host);
        } else if (observe && named == null) {
            throw Failure.usage("--observe is for objects in a cluster, not for -f");
        } else if (Lists.any(paths, path -> !path.startsWith("/"))) {
            throw Failure.usage("--path takes an absolute path in the container");
        }
        input.mayFollow = !can.asked();
        input.asked = can.wanted();
        input.explains = !observe;
        try (Workspace workspace = new Workspace(input, named, connection, onlyAsks && input.given.isEmpty(), host)) {
            workspace.withImagesRead();
            if (printsInTurn(workspace)) {
                Input all = workspace.input();
                ExplainInTurn explain =
                        new ExplainInTurn(workspace.runner(), this::fixCommand, output.verdict.ignored());
                return output.show(printer -> all.completing(explain.of(all.subjects(), printer)), host);
            }
            Report result = can.asked()
                    ? new AskCan(workspace.runner(), workspace.input(), workspace.cluster())
                            .answer(narrowed(report(workspace, host)), input.asked, clusterScope)
                    : everyWorld(workspace, named != null && named.survey(), host);
            workspace.settle();
            return output.show(result, host);
        }
    }

    /** An answer that is narrowed down is made from the whole report. */
    private boolean printsInTurn(Workspace workspace) {
        return !can.asked() && container == null && paths.isEmpty() && workspace.canPrintInTurn();
    }

    private Report everyWorld(Workspace workspace, boolean survey, Host host) {
        FixWorlds fixes = new FixWorlds(workspace.worlds(), FixOptions.ANY, workspace.draft());
        Report all = Report.EMPTY;
        for (World world : workspace.worlds().all()) {
            Worlds.Reading reading = workspace.worlds().read(world, workspace.draft());
            Report report = report(reading, workspace, host);
            Report folded = survey
                    ? reading.runner().run(engine -> workspace.replicas().fold(report, engine.snapshot()))
                    : report;
            all = all.plus(
                    new Explain(reading.runner()).withHelp(folded, fixes.forHelp(world, report), this::fixCommand));
        }
        if (all.workloads().isEmpty()
                && all.objects().isEmpty()
                && all.bindings().accounts().isEmpty()
                && all.errors().isEmpty()) {
            host.tell("note", "no object in the input runs pods");
        }
        if (all.workloads().isEmpty() && input.any() && Lists.any(workspace.subjects(), Impact::isPolicy)) {
            host.tell(
                    "hint",
                    "`" + ImpactCommand.line(input, connection)
                            + "` shows which of your workloads it would change or break");
        }
        if (input.charts.chart == null
                && workspace.runner().asFetched().onOpenShift()
                && HelmOutput.ignoresOpenShift(all)) {
            host.tell("note", HelmOutput.ADVICE);
        }
        return narrowed(all);
    }

    private ExitCode explainText(Host host) {
        if (input.pasted.messages().isEmpty()) {
            throw Failure.usage(
                    "there is nothing to explain; name the pod or its manifest, as in `kubectl secperm explain pod NAME`");
        }
        Workspace found = TextTarget.lookUp(input, connection, host);
        try (Workspace workspace = found != null ? found : new Workspace(input, null, connection, false, host)) {
            workspace.withImagesRead();
            Unknown cause = new Unknown(
                    RequestReports.TEXT,
                    "its cause, which lies in the pod and its bindings",
                    TextTarget.next("explain", input.pasted, error));
            return output.show(
                    found != null
                            ? everyWorld(workspace, false, host)
                            : report(workspace, host).withUnobserved(List.of(cause)),
                    host);
        }
    }

    private ExitCode explainApply(Host host) {
        if (observe || !paths.isEmpty() || targets.selector != null) {
            throw Failure.usage(
                    "--observe, --path and -l are for pods; `explain apply` judges the requests of an apply");
        }
        try (Workspace workspace = Workspace.ofApply(input, connection, host)) {
            return output.show(applyFlags.study(workspace).report(), host);
        }
    }

    private String fixCommand(Resource object) {
        List<String> words = new ArrayList<>(List.of("kubectl", "secperm", "fix"));
        if (object.body().at() instanceof Position at) {
            words.addAll(
                    input.files.contains("-")
                            ? List.of("-f", "-")
                            : input.files.size() > 2 && !at.inNoFile()
                                    ? List.of("-f", at.file())
                                    : input.files.stream()
                                            .flatMap(file -> Stream.of("-f", file))
                                            .toList());
            words.addAll(connection.namespaceOr("").isEmpty() ? List.of() : List.of("-n", connection.namespaceOr("")));
        } else {
            words.addAll(List.of(Targets.wordFor(object), "-n", object.ref().namespace()));
        }
        return ShellWords.line(Stream.of(words, input.context(), error.context(), connection.choice())
                .flatMap(List::stream)
                .toList());
    }

    private Report report(Workspace workspace, Host host) {
        return report(new Worlds.Reading(workspace.runner(), workspace.input()), workspace, host);
    }

    private Report report(Worlds.Reading world, Workspace workspace, Host host) {
        List<Resource> named = world.input().subjects();
        List<Resource> subjects =
                observe ? Lists.map(named, workload -> WorkloadPods.toObserve(workspace.api(), workload, host)) : named;
        world.runner().observe(world.runner().asFetched().observations().sharedWith(named, subjects));
        Explain explain = new Explain(world.runner());
        Report predicted = explain.of(subjects);
        Report result = observe ? explain.observed(subjects, narrowed(predicted), workspace.live()) : predicted;
        return world.input().completing(observe ? explain.withTemplates(result, predicted, named, subjects) : result);
    }

    private Report narrowed(Report report) {
        Report narrowed = report.narrow(container, Lists.map(paths, UnixPaths::absolute));
        if (!narrowed.workloads().isEmpty() || report.workloads().isEmpty()) {
            return narrowed;
        }
        String names = report.workloads().stream()
                .flatMap(workload -> workload.workload().containers().stream())
                .map(Container::name)
                .distinct()
                .limit(10)
                .collect(Collectors.joining(", "));
        return narrowed.withEarlierErrors(
                List.of(new InputError(null, "no container is named " + container + "; choose from " + names)));
    }
}
