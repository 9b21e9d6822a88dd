package dev.secperm.plugin.host;

/** One line on a terminal that counts what has been read, and is gone before the result comes. */
public final class Progress implements AutoCloseable {
    private static final int STEP = 500;

    private final Host host;
    private int count;

    public Progress(Host host) {
        this.host = host;
    }

    public void tick(String what) {
        if (++count % STEP == 0 && host.terminal().showsErrors()) {
            host.err().print("\rread " + count + " " + what);
            host.err().flush();
        }
    }

    @Override
    public void close() {
        if (count >= STEP && host.terminal().showsErrors()) {
            host.err().print("\r" + " ".repeat(50) + "\r");
            host.err().flush();
        }
    }
}
