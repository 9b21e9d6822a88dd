package dev.secperm.plugin.cli;

import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import picocli.CommandLine.Command;

/** {@code kubectl secperm version}. */
@Command(name = "version", description = "Print the version.")
final class VersionCommand implements Action {
    @Override
    public ExitCode run(Host host) {
        host.out().print("secperm " + Bundled.text("version.txt").strip() + "\n");
        return ExitCode.CLEAN;
    }
}
