package dev.secperm.plugin.host;

/** Whether the standard streams are a terminal. */
public interface Terminal {
    /** The width of standard output in columns; 0 if it is not a terminal. */
    int width();

    boolean hasInput();

    /** Whether standard error is a terminal. */
    boolean showsErrors();

    /** Waits for one key; -1 at the end of input. */
    int readKey();
}
