package dev.secperm.plugin.cli;

import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;

/** A command that does something. */
interface Action {
    ExitCode run(Host host);
}
