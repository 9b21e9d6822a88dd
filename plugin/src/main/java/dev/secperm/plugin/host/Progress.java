package dev.secperm.plugin.host;

/** One line on a terminal that counts what has been read, and is gone before the result comes. */
public final class Progress implements AutoCloseable {
    private static final int STEP = 500;
    private static final long BYTE_STEP = 2 << 20;

    private final Host host;
    private int count;
    private long bytes;
    private boolean shown;

    public Progress(Host host) {
        this.host = host;
    }

    public void tick(String what) {
        if (++count % STEP == 0) {
            show("read " + count + " " + what);
        }
    }

    /** May be called from several threads. */
    public void rendered(int sources) {
        show("rendered " + sources + (sources == 1 ? " source" : " sources"));
    }

    /** May be called from several threads. */
    public synchronized void addImageBytes(long more) {
        bytes += more;
        if (bytes / BYTE_STEP > (bytes - more) / BYTE_STEP) {
            show("read " + (bytes >> 20) + " MiB of images");
        }
    }

    private synchronized void show(String line) {
        if (host.terminal().showsErrors()) {
            shown = true;
            host.err().print("\r" + line);
            host.err().flush();
        }
    }

    @Override
    public synchronized void close() {
        if (shown) {
            shown = false;
            host.err().print("\r" + " ".repeat(50) + "\r");
            host.err().flush();
        }
    }
}
