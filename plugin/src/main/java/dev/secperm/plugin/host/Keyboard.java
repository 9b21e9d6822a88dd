package dev.secperm.plugin.host;

import java.io.File;
import java.io.IOException;
import java.util.EnumSet;
import org.jline.terminal.Attributes;
import org.jline.terminal.TerminalBuilder;

/** Reads single keys. Ctrl-C comes as a key too, so that the terminal is always restored. */
final class Keyboard {
    private Keyboard() {}

    static int read() {
        try {
            if (File.separatorChar != '/') {
                return System.in.read();
            }
            return readRaw();
        } catch (IOException e) {
            throw Failure.usage("cannot read the terminal: " + Failure.reason(e));
        }
    }

    private static int readRaw() throws IOException {
        try (org.jline.terminal.Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .providers(TerminalBuilder.PROP_PROVIDER_JNI)
                .type("ansi")
                .dumb(false)
                .nativeSignals(false)
                .build()) {
            Attributes usual = terminal.getAttributes();
            Attributes raw = new Attributes(usual);
            raw.setLocalFlags(
                    EnumSet.of(Attributes.LocalFlag.ICANON, Attributes.LocalFlag.ECHO, Attributes.LocalFlag.ISIG),
                    false);
            raw.setControlChar(Attributes.ControlChar.VMIN, 1);
            raw.setControlChar(Attributes.ControlChar.VTIME, 0);
            terminal.setAttributes(raw);
            try {
                return System.in.read();
            } finally {
                terminal.setAttributes(usual);
            }
        }
    }
}
