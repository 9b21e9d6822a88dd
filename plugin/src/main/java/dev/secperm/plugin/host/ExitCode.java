package dev.secperm.plugin.host;

/** The plugin's exit codes. A higher one outranks a lower. */
public enum ExitCode {
    CLEAN(0),
    FINDINGS(1),
    BAD_INPUT(2),
    NO_ANSWER(3),
    INTERRUPTED(130),
    /** As a shell reports a program that SIGPIPE ended. */
    CLOSED_PIPE(141);

    private final int number;

    ExitCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
