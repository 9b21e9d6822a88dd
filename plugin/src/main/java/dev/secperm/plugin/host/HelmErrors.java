package dev.secperm.plugin.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/** Helm 4 throws away a post-renderer's standard error, so the plugin writes to Helm's own, or to the terminal. */
final class HelmErrors {
    /**
     * If standard error is a file, Helm later writes its last line at its own old offset. This padding is overwritten
     * instead of our text.
     */
    private static final String ROOM = " ".repeat(200) + "\n";

    private HelmErrors() {}

    /** Null if this is not Helm's post-renderer, or if there is nowhere better to write. */
    static @Nullable OutputStream open(Map<String, String> env) {
        if (!"secperm".equals(env.get("HELM_PLUGIN_NAME"))) {
            return null;
        }
        long helm = ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(0L);
        OutputStream helms = open(new File("/proc/" + helm + "/fd/2"));
        return helms == null ? open(new File("/dev/tty")) : helms;
    }

    private static @Nullable OutputStream open(File place) {
        try {
            return place.exists() ? new Appending(new FileOutputStream(place, true), place.isFile()) : null;
        } catch (IOException e) {
            return null;
        }
    }

    private static final class Appending extends ProxyOutputStream {
        private boolean needsRoom;

        Appending(OutputStream place, boolean file) {
            super(place);
            this.needsRoom = file;
        }

        @Override
        protected void beforeWrite(int count) throws IOException {
            if (needsRoom) {
                needsRoom = false;
                out.write(ROOM.getBytes(UTF_8));
            }
        }
    }
}
