package dev.secperm.plugin.cli;

import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code kubectl secperm completion}. */
@Command(
        name = "completion",
        description = "Set up tab completion.",
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "kubectl 1.26 and later completes a plugin by running kubectl_complete-secperm from PATH.",
            "This command prints that script, or writes it. kubectl's own completion must be on in your shell.",
            "",
            "Examples:",
            "  kubectl secperm completion --install",
            "  kubectl secperm completion --install ~/.local/bin"
        })
final class CompletionCommand implements Action {
    static final String HIDDEN_COMMAND = "__complete";
    private static final boolean WINDOWS = File.separatorChar == '\\';
    private static final String SCRIPT_NAME = "kubectl_complete-secperm" + (WINDOWS ? ".cmd" : "");
    private static final String SCRIPT = WINDOWS
            ? "@kubectl-secperm " + HIDDEN_COMMAND + " %*\r\n"
            : "#!/bin/sh\n# kubectl runs this, from PATH, to complete `kubectl secperm`.\nexec kubectl-secperm "
                    + HIDDEN_COMMAND + " \"$@\"\n";

    @Option(
            names = "--install",
            arity = "0..1",
            paramLabel = "DIR",
            description = "Write the script into DIR, or beside the kubectl-secperm on PATH.")
    @Nullable
    String install;

    @Override
    public ExitCode run(Host host) {
        if (install == null) {
            host.out().print(SCRIPT);
            host.tell("note", "this belongs on PATH as " + SCRIPT_NAME + "; --install puts it there");
            return ExitCode.CLEAN;
        }
        Path folder = install.isEmpty() ? pluginFolder(host) : host.path(install);
        Path script = folder.resolve(SCRIPT_NAME);
        try {
            if (Files.exists(script)
                    && !new String(Files.readAllBytes(script), StandardCharsets.ISO_8859_1).equals(SCRIPT)) {
                throw Failure.usage(script + " exists and holds something else; remove it first");
            }
            Files.writeString(script, SCRIPT);
            if (!script.toFile().setExecutable(true, false)) {
                throw new IOException("cannot make it executable");
            }
        } catch (IOException e) {
            throw Failure.usage("cannot write " + script + ": " + Failure.reason(e)
                    + "; name another folder on PATH after --install");
        }
        boolean found = searchPath(host).anyMatch(entry -> entry.normalize().equals(folder.normalize()));
        host.tell("note", "wrote " + script + (found ? "" : "; kubectl finds it only if that folder is on PATH"));
        return ExitCode.CLEAN;
    }

    private static Path pluginFolder(Host host) {
        return searchPath(host)
                .filter(folder -> Stream.of("", ".exe", ".cmd")
                        .anyMatch(suffix -> Files.exists(folder.resolve("kubectl-secperm" + suffix))))
                .findFirst()
                .orElseThrow(() -> Failure.usage(
                        "kubectl-secperm is not on PATH; put it there, or name a folder after --install"));
    }

    private static Stream<Path> searchPath(Host host) {
        String path = host.variable("PATH").isEmpty() ? host.variable("Path") : host.variable("PATH");
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .map(host::path);
    }
}
