package dev.secperm.image;

import org.jspecify.annotations.Nullable;

/**
 * What lies at one path of an image.
 *
 * @param target where a link leads
 * @param text the content of a script or a configuration file; null for any other. No report shows it
 * @param capabilities the file capabilities without which it cannot be run, one bit for each
 * @param layer the index of the layer that has it; -1 if none does
 */
public record ImageEntry(
        Type type,
        int mode,
        long uid,
        long gid,
        String target,
        @Nullable String text,
        long capabilities,
        int layer) {
    public static final ImageEntry MISSING = of(Type.MISSING, 0);
    public static final ImageEntry UNKNOWN = of(Type.UNKNOWN, 0);

    /** A directory that no layer describes. */
    public static final ImageEntry IMPLIED = of(Type.DIRECTORY, 0755);

    public enum Type {
        FILE,
        DIRECTORY,
        LINK,
        HARD_LINK,
        DEVICE,
        MISSING,
        UNKNOWN
    }

    private static ImageEntry of(Type type, int mode) {
        return new ImageEntry(type, mode, 0, 0, "", null, 0, -1);
    }

    public ImageEntry withText(String other) {
        return new ImageEntry(type, mode, uid, gid, target, other, capabilities, layer);
    }

    public boolean exists() {
        return type != Type.MISSING && type != Type.UNKNOWN;
    }

    @Override
    public String toString() {
        return type.toString();
    }
}
