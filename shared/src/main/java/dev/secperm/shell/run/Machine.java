package dev.secperm.shell.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a script runs on: its programs and its files. */
public interface Machine {
    Outcome run(Call call);

    /** The text of the file that a {@code .} names; null if it is not known. */
    @Nullable
    String source(Call call);

    /** The paths that a pattern matches; null if they are not known. */
    @Nullable
    List<String> glob(String pattern);

    /** The number of calls answered so far. The next call gets this number. */
    int calls();

    /** Reports that the script is sure to exit with a failure here, because of a test that made the calls in this range. */
    void givesUp(Call at, int firstCall, int afterLastCall);
}
