package dev.secperm.image;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.knowledge.ShellessImages;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one container's image.
 *
 * @param stated what {@code --image-user} says, which outranks the rest
 * @param read null if it was not read
 * @param usual its row in the table. If the image was read, the row tells only what the program writes and needs
 */
public record ImageFacts(
        String reference,
        ImageName name,
        ImageUsers.@Nullable Stated stated,
        @Nullable Image read,
        @Nullable KnownImage usual) {
    /** The table's row if the image was not read; else null. */
    public @Nullable KnownImage standIn() {
        return read == null ? usual : null;
    }

    public boolean wasRead() {
        return read != null;
    }

    /** Whether every question about its files has had an answer. */
    public boolean wasReadWhole() {
        return read != null && read.files().whole();
    }

    public Map<String, String> env() {
        return read != null ? read.config().env() : usual == null ? Map.of() : usual.env();
    }

    public List<String> volumes() {
        return read != null ? read.config().volumes() : usual == null ? List.of() : usual.volumes();
    }

    public @Nullable Accounts accounts() {
        return read == null ? null : read.accounts();
    }

    /** The name in its {@code USER}; null if that is a number, or is not known. */
    public @Nullable String userName() {
        return stated != null
                ? null
                : read != null
                        ? (read.config().userIsName() ? read.config().user() : null)
                        : usual == null ? null : usual.userName();
    }

    /** The user that it is made for; null if that is root, or is not known. */
    public @Nullable Long serviceUid() {
        Long own = read == null ? null : read.uid();
        return own != null && own != 0 ? own : usual == null ? null : usual.serviceUid();
    }

    /** Whether it is known to lack the shell or the tools that a copy of files takes. */
    public boolean lacksShell() {
        return read == null
                ? ShellessImages.contain(name)
                : Lists.any(List.of("sh", "cp", "chmod"), program -> !read.hasProgram(program));
    }

    /** Whether the image is known to have {@code sh}, {@code cp} and {@code chmod}. */
    public boolean hasShell() {
        return (read != null || (usual != null && usual.shell())) && !lacksShell();
    }

    /** The directories in which a bare command is looked for. */
    public static List<String> searchPath(@Nullable String path) {
        return Stream.of(
                        Objects.requireNonNullElse(path, "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
                                .split(":", -1))
                .limit(50)
                .toList();
    }
}
