package dev.secperm.plugin.host;

import java.io.File;
import java.io.IOException;
import java.util.EnumSet;
import org.jline.terminal.Attributes;
import org.jline.terminal.impl.jni.JniTerminalProvider;
import org.jline.terminal.spi.Pty;
import org.jline.terminal.spi.SystemStream;

/** Reads single keys. Ctrl-C comes as a key too, so that the terminal is always restored. */
final class Keyboard {
    private Keyboard() {}

    static int read() {
        try {
            if (File.separatorChar != '/') {
                return System.in.read();
            }
            Pty terminal = new JniTerminalProvider().current(SystemStream.Output);
            Attributes usual = terminal.getAttr();
            Attributes raw = new Attributes(usual);
            raw.setLocalFlags(
                    EnumSet.of(Attributes.LocalFlag.ICANON, Attributes.LocalFlag.ECHO, Attributes.LocalFlag.ISIG),
                    false);
            raw.setControlChar(Attributes.ControlChar.VMIN, 1);
            raw.setControlChar(Attributes.ControlChar.VTIME, 0);
            terminal.setAttr(raw);
            try {
                return System.in.read();
            } finally {
                terminal.setAttr(usual);
            }
        } catch (IOException e) {
            throw Failure.usage("cannot read the terminal: " + Failure.reason(e));
        }
    }
}
