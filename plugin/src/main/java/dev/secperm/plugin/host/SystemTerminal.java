package dev.secperm.plugin.host;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** Asks JLine about each stream alone, since a manifest is often piped in while the answer goes to the screen. */
final class SystemTerminal implements Terminal {
    private static final int USUAL_WIDTH = 80;
    private static final int TYPE_BITS = 0170000;
    private static final int CHARACTER_DEVICE = 0020000;

    @Override
    public int width() {
        try {
            int width = isTerminal(SystemStream.Output, "/dev/stdout")
                    ? provider().systemStreamWidth(SystemStream.Output)
                    : -1;
            return width < 0 ? 0 : width > 0 ? width : USUAL_WIDTH;
        } catch (IOException e) {
            return 0;
        }
    }

    private static TerminalProvider provider() throws IOException {
        return TerminalProvider.load(TerminalBuilder.PROP_PROVIDER_JNI);
    }

    @Override
    public boolean hasInput() {
        return isTerminal(SystemStream.Input, "/dev/stdin");
    }

    @Override
    public int readKey() {
        return Keyboard.read();
    }

    /** JLine unpacks a library into the temporary folder, so it is not asked about a pipe, a file or /dev/null. */
    private static boolean isTerminal(SystemStream stream, String device) {
        try {
            boolean possible = File.separatorChar != '/'
                    || (((int) Files.getAttribute(Path.of(device), "unix:mode") & TYPE_BITS) == CHARACTER_DEVICE
                            && !Files.isSameFile(Path.of(device), Path.of("/dev/null")));
            return possible && provider().isSystemStream(stream);
        } catch (IOException | RuntimeException | LinkageError e) {
            // The temporary folder is read-only or noexec. Plain text serves as well.
            return false;
        }
    }

    @Override
    public boolean showsErrors() {
        return isTerminal(SystemStream.Error, "/dev/stderr");
    }
}
