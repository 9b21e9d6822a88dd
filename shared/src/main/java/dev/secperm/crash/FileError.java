package dev.secperm.crash;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.files.uses.FileUse;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a container was refused.
 *
 * @param path absolute, or empty if a program's message names none
 * @param check the rule of the program whose own message this is
 * @param where the text that it was read from, as in "its log"
 */
public record FileError(String path, Type type, FileUse.@Nullable Check check, String where) {
    public enum Type {
        REFUSED("refusing the mode or owner of"),
        READ("permission denied to read"),
        WRITE("permission denied to write"),
        EXECUTE("permission denied to run"),
        ALTER("no permission to change the mode or owner of"),
        READ_ONLY("a read-only file system at"),
        DENIED("permission denied on");

        private final String words;

        Type(String words) {
            this.words = words;
        }
    }

    public Cause cause() {
        String subject = check == null ? "" : check.program().name() + " ";
        return Cause.of(
                where + " shows " + subject + type.words + " "
                        + (check != null && path.isEmpty() ? check.role() : path),
                Evidence.OBSERVED);
    }
}
