package dev.secperm.plugin.cli;

import dev.secperm.finding.catalog.FindingTypes;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.SafeText;
import dev.secperm.plugin.input.InputFiles;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Kubeconfig;
import dev.secperm.plugin.live.ClusterNames;
import dev.secperm.plugin.live.Targets;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Answers kubectl's completion protocol: one candidate per line, then a directive. It never fails or speaks up. */
final class Completer {
    /** kubectl sets no limit, and a shell that hangs on a tab is worse than one that offers nothing. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final int FILES = 0;
    private static final int NO_FILES = 4;
    private static final Set<String> FILE_FLAGS = Set.of(
            "--filename",
            "--kustomize",
            "--given",
            "--chart",
            "--values",
            "--charts",
            "--images",
            "--error-file",
            "--kubeconfig",
            "--install",
            "--client-certificate",
            "--client-key",
            "--certificate-authority");

    private record Answer(List<String> candidates, int directive) {
        static Answer of(Collection<String> candidates) {
            return new Answer(List.copyOf(candidates), NO_FILES);
        }
    }

    private final Host host;
    private final List<String> before;
    private final String typed;

    private Completer(List<String> words, Host host) {
        this.host = host;
        this.before = words.isEmpty() ? words : words.subList(0, words.size() - 1);
        this.typed = words.isEmpty() ? "" : words.get(words.size() - 1);
    }

    static void print(List<String> words, Host host) {
        Answer nothing = Answer.of(List.of());
        Answer answer = CompletableFuture.supplyAsync(new Completer(words, host)::answer)
                .completeOnTimeout(nothing, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> nothing)
                .join();
        answer.candidates().forEach(candidate -> host.out().print(candidate + "\n"));
        host.out().print(":" + answer.directive() + "\n");
        if (answer == nothing) {
            // A credential command that is still waiting would otherwise outlive the tab that started it.
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
        }
    }

    private Answer answer() {
        CommandLine root = SecpermCommand.commandLine(List.of());
        CommandLine command = before.isEmpty() ? null : root.getSubcommands().get(before.get(0));
        if (command == null) {
            return before.isEmpty()
                    ? matching(root.getSubcommands().values().stream().map(Completer::described), typed)
                    : Answer.of(List.of());
        }
        CommandSpec spec = command.getCommandSpec();
        spec.parser().collectErrors(true).unmatchedArgumentsAllowed(true);
        String last = before.get(before.size() - 1);
        OptionSpec pending = last.startsWith("-") ? spec.optionsMap().get(last) : null;
        boolean takesValue = pending != null && pending.arity().max() > 0;
        root.parseArgs(before.subList(0, before.size() - (takesValue ? 1 : 0)).toArray(String[]::new));
        if (pending != null && takesValue) {
            return values(command, pending, typed);
        }
        if (!typed.startsWith("-")) {
            return matching(operands(command), typed);
        }
        // After --flag= the shells expect the bare values.
        String[] flagAndValue = typed.split("=", 2);
        OptionSpec joined = flagAndValue.length == 2 ? spec.optionsMap().get(flagAndValue[0]) : null;
        return joined == null
                ? matching(spec.options().stream().flatMap(Completer::described), typed)
                : values(command, joined, flagAndValue[1]);
    }

    private Stream<String> operands(CommandLine command) {
        if (command.getCommand() instanceof RulesCommand rules && rules.id == null) {
            return findingIds();
        }
        return command.getMixins().get("targets") instanceof TargetFlags targets
                        && command.getMixins().get("input") instanceof InputFlags input
                        && !input.any()
                ? new ClusterNames(connection(command), host).targets(targets.words, typed)
                : Stream.of();
    }

    private static Stream<String> findingIds() {
        return FindingTypes.ALL.stream().map(type -> type.id() + "\t" + type.summary());
    }

    private static ConnectionFlags connection(CommandLine command) {
        return (ConnectionFlags) Objects.requireNonNull(command.getMixins().get("connection"));
    }

    private Answer values(CommandLine command, OptionSpec option, String prefix) {
        String name = option.longestName();
        if (FILE_FLAGS.contains(name)) {
            return new Answer(List.of(), FILES);
        } else if (option.type().isEnum()) {
            return matching(Arrays.stream(option.type().getEnumConstants()).map(Object::toString), prefix);
        }
        if (!command.getMixins().containsKey("connection")) {
            return Answer.of(List.of());
        }
        ClusterNames cluster = new ClusterNames(connection(command), host);
        return matching(
                switch (name) {
                    case "--context", "--cluster", "--user" ->
                        Kubeconfig.load(connection(command), host).names(name.substring(2)).stream();
                    case "--ignore" -> findingIds();
                    case "--applier" -> Stream.of("kubectl", "server-dry-run", "flux", "helm", "argocd");
                    case "--namespace" -> cluster.names(Kind.NAMESPACE);
                    case "--container" -> containers((ExplainCommand) command.getCommand(), cluster);
                    default -> Stream.of();
                },
                prefix);
    }

    private Stream<String> containers(ExplainCommand explain, ClusterNames cluster) {
        List<String> files =
                explain.input.files.stream().filter(file -> !file.equals("-")).toList();
        Manifests manifests = new Manifests("default", false);
        InputFiles.read(files, explain.input.recursive, manifests, host);
        List<Resource> objects = explain.targets.words.isEmpty()
                ? manifests.resources()
                : cluster.objects(Targets.parse(explain.targets.words, explain.targets.selector, false));
        return objects.stream()
                .flatMap(object -> Workload.in(object).stream())
                .flatMap(workload -> workload.containers().stream())
                .map(Container::name)
                .map(SafeText::of);
    }

    private static Answer matching(Stream<String> candidates, String prefix) {
        return Answer.of(candidates
                .filter(candidate -> candidate.startsWith(prefix))
                .distinct()
                .toList());
    }

    private static String described(CommandLine command) {
        return command.getCommandName() + "\t"
                + String.join(" ", command.getCommandSpec().usageMessage().description());
    }

    private static Stream<String> described(OptionSpec option) {
        return Arrays.stream(option.names())
                .map(name -> (name + "\t" + String.join(" ", option.description())).strip());
    }
}
