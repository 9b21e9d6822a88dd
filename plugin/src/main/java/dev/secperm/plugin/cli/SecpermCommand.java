package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The root of the command line, and the one place where failures become messages and exit codes. */
@Command(
        name = "kubectl secperm",
        description = "Explains why a pod's file permissions or bindings came out as they did, and fixes them.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        optionListHeading = "%nFlags:%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kubectl secperm explain pod mongo-0",
            "  helm template CHART | kubectl secperm explain -f -",
            "  kubectl secperm fix -f app.yaml --write",
            "  kubectl secperm rules program-refuses"
        })
public final class SecpermCommand {
    /**
     * Reading a command's flags takes a sixth of a short run, so the binary holds the commonest commands ready-made. A parser keeps
     * the values of its flags, so each serves only one run.
     */
    private static final Map<String, CommandLine> READY = new ConcurrentHashMap<>();

    static {
        if ("buildtime".equals(System.getProperty("org.graalvm.nativeimage.imagecode"))) {
            List.of("explain", "fix").forEach(name -> READY.put(name, commandLine(List.of(name))));
        }
    }

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private SecpermCommand() {}

    public static int run(Host host, String... arguments) {
        try {
            int code = execute(host, arguments);
            host.out().flush();
            return code;
        } catch (ParameterException e) {
            host.tell("error", String.valueOf(e.getMessage()));
            if (e instanceof CommandLine.UnmatchedArgumentException unmatched
                    && !unmatched.getSuggestions().isEmpty()) {
                host.tell("hint", "did you mean " + unmatched.getSuggestions().get(0) + "?");
            }
            host.tell("hint", "see " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
            return ExitCode.BAD_INPUT.number();
        } catch (Failure e) {
            if (e.code() != ExitCode.CLOSED_PIPE) {
                host.tell("error", String.valueOf(e.getMessage()));
            }
            return e.code().number();
        } catch (BadInputException e) {
            host.tell("error", e.error().toString());
            return ExitCode.BAD_INPUT.number();
        } catch (OutOfMemoryError e) {
            host.tell("error", "out of memory; explain fewer objects at a time");
            return ExitCode.BAD_INPUT.number();
        } catch (RuntimeException | LinkageError e) {
            StackTraceElement[] trace = e.getStackTrace();
            host.tell(
                    "error",
                    "a fault in secperm; please report it: " + e.getClass().getName()
                            + (trace.length == 0 ? "" : " in " + trace[0]));
            return ExitCode.BAD_INPUT.number();
        }
    }

    /** Reading every command's flags would take a third of a run, so a line that starts with a command gets that one alone. */
    static CommandLine commandLine(List<String> words) {
        List<Action> all = List.of(
                new ExplainCommand(),
                new FixCommand(),
                new ImpactCommand(),
                new AdmitCommand(),
                new GrantCommand(),
                new SnapshotCommand(),
                new InstallCommand(),
                new StatusCommand(),
                new RulesCommand(),
                new CompletionCommand(),
                new VersionCommand());
        List<Action> named = Lists.filter(
                all,
                command -> words.indexOf(
                                command.getClass().getAnnotation(Command.class).name())
                        == 0);
        CommandLine root = new CommandLine(new SecpermCommand());
        (named.isEmpty() ? all : named).forEach(root::addSubcommand);
        return root.setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setUsageHelpWidth(100);
    }

    private static int execute(Host host, String... arguments) {
        List<String> words = List.of(arguments);
        if (!words.isEmpty() && words.get(0).equals(CompletionCommand.HIDDEN_COMMAND)) {
            Completer.print(words.subList(1, words.size()), host);
            return ExitCode.CLEAN.number();
        }
        boolean helpWord = !words.isEmpty() && words.get(0).equals("help");
        String[] parsed =
                helpWord ? Lists.plus(words.subList(1, words.size()), "--help").toArray(String[]::new) : arguments;
        CommandLine ready = words.isEmpty() ? null : READY.remove(words.get(0));
        List<CommandLine> chain = (ready == null ? commandLine(words) : ready)
                .parseArgs(words.equals(List.of("--version")) ? new String[] {"version"} : parsed)
                .asCommandLineList();
        CommandLine last = chain.get(chain.size() - 1);
        if (last.getCommand() instanceof Action action && chain.stream().noneMatch(CommandLine::isUsageHelpRequested)) {
            return action.run(host).number();
        }
        last.usage(host.out(), CommandLine.Help.Ansi.OFF);
        return ExitCode.CLEAN.number();
    }
}
