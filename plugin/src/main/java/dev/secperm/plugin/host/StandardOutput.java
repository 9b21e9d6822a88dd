package dev.secperm.plugin.host;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Ends the command at the first write that fails, which a PrintWriter would pass over. */
final class StandardOutput extends OutputStream {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            throw Failure.reason(e).contains("pipe")
                    ? Failure.closedPipe()
                    : Failure.usage("cannot write to standard output: " + Failure.reason(e));
        }
    }
}
