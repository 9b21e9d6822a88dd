package dev.secperm.plugin.host;

import org.jline.terminal.impl.jni.JniTerminalProvider;
import org.jline.terminal.spi.SystemStream;

/** Asks JLine about each stream alone, since a manifest is often piped in while the answer goes to the screen. */
final class SystemTerminal implements Terminal {
    private static final int USUAL_WIDTH = 80;

    @Override
    public int width() {
        JniTerminalProvider provider = new JniTerminalProvider();
        if (!provider.isSystemStream(SystemStream.Output)) {
            return 0;
        }
        int width = provider.systemStreamWidth(SystemStream.Output);
        return width > 0 ? width : USUAL_WIDTH;
    }

    @Override
    public boolean hasInput() {
        return new JniTerminalProvider().isSystemStream(SystemStream.Input);
    }
}
