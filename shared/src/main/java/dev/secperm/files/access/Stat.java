package dev.secperm.files.access;

import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Placeholders;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file's type, mode and owner. A null id is unknown. */
public record Stat(
        Type type, Mode mode, @Nullable Long uid, @Nullable Long gid) {
    public enum Type {
        FILE('-'),
        DIRECTORY('d'),
        SOCKET('s'),
        DEVICE('c'),
        UNKNOWN('?');

        private final char letter;

        Type(char letter) {
            this.letter = letter;
        }
    }

    public static Stat unknown(Type type) {
        return new Stat(type, Mode.UNKNOWN, null, null);
    }

    public static Stat ofRoot(Type type, int mode) {
        return new Stat(type, Mode.of(mode), 0L, 0L);
    }

    public boolean directory() {
        return type == Type.DIRECTORY;
    }

    public Stat withMode(Mode other) {
        return new Stat(type, other, uid, gid);
    }

    public Stat withUid(@Nullable Long other) {
        return new Stat(type, mode, other, gid);
    }

    public Stat withGid(@Nullable Long other) {
        return new Stat(type, mode, uid, other);
    }

    /** Whether nothing that both know differs. */
    public boolean agreesWith(Stat other) {
        return (type == other.type || type == Type.UNKNOWN || other.type == Type.UNKNOWN)
                && mode.agreesWith(other.mode)
                && Truth.same(uid, other.uid) != Truth.NO
                && Truth.same(gid, other.gid) != Truth.NO;
    }

    public String symbolic() {
        return type.letter + mode.symbolic();
    }

    public String owner() {
        return Objects.toString(known(uid), "?") + ":" + Objects.toString(known(gid), "?");
    }

    /** An id as reports give it. One that a placeholder hides takes part in comparisons, but has no number. */
    public static @Nullable Long known(@Nullable Long id) {
        return id == null || id == Placeholders.UNKNOWN_NUMBER ? null : id;
    }

    @Override
    public String toString() {
        return mode + " " + owner();
    }
}
