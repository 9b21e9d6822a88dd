package dev.secperm.shell.run;

/** How a program ends, and what it prints. */
public record Outcome(Status status, String output) {
    public static final Outcome UNKNOWN = new Outcome(Status.UNKNOWN, Texts.UNKNOWN);
}
