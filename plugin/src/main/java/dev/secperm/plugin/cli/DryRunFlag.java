package dev.secperm.plugin.cli;

import picocli.CommandLine.Option;

/** Whether the API server is asked beside the replay. */
final class DryRunFlag {
    enum Mode {
        NONE,
        CLIENT,
        SERVER;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    @Option(
            names = "--dry-run",
            paramLabel = "MODE",
            description = "server: ask the API server what it would admit, which covers every webhook.")
    Mode mode = Mode.NONE;

    boolean server() {
        return mode == Mode.SERVER;
    }
}
