package dev.secperm.plugin;

import dev.secperm.plugin.cli.SecpermCommand;
import dev.secperm.plugin.host.Host;

/** Starts kubectl-secperm. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // An explicit exit skips the wait for the HTTP client's idle threads.
        System.exit(SecpermCommand.run(Host.system(), arguments));
    }
}
