package dev.secperm.files.uses;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Acceptance;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.knowledge.Demand;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.Program;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path that the container is seen to need.
 *
 * @param check the program that needs it, if it is a known one
 * @param by the process that opens it
 * @param doubts what must be true for the use to happen; empty if it is certain
 * @param target for a command's write, the file or directory that decides, as the command finds it
 */
public record FileUse(
        String path,
        Need need,
        @Nullable Check check,
        Identity by,
        List<Condition> doubts,
        Cause cause,
        @Nullable FileEntry target) {
    public FileUse(String path, Need need, @Nullable Check check, Identity by, List<Condition> doubts, Cause cause) {
        this(path, need, check, by, doubts, cause, null);
    }

    public enum Need {
        READ,
        WRITE,
        EXECUTE,
        /** Make it as a directory, unless it is there. */
        MKDIR,
        /** Have it as a home to write to. */
        HOME,
        /** Take it out of its directory. */
        REMOVE,
        /** Change its mode or owner. */
        ALTER;

        public Access access() {
            return switch (this) {
                case READ -> Access.READ;
                case WRITE, MKDIR, ALTER, HOME, REMOVE -> Access.WRITE;
                case EXECUTE -> Access.EXECUTE;
            };
        }
    }

    /**
     * A program's rule for the file.
     *
     * @param chowned whether the image's entrypoint first gives the path to the program's user
     * @param chmodded whether the image's entrypoint first sets the mode that the program wants
     */
    public record Check(Program program, FileRule rule, boolean chowned, boolean chmodded) {
        public Truth accepts(Credentials process, Stat stat) {
            return accepts(rule.accepts(), process, stat);
        }

        public Truth accepts(List<Demand> demands, Credentials process, Stat stat) {
            Truth exempt =
                    rule.is(FileRule.Trait.ONLY_AS_ROOT) ? process.isRoot().not() : Truth.NO;
            return exempt.or(Acceptance.of(demands, process, afterEntrypoint(process, stat)));
        }

        public Stat afterEntrypoint(Credentials process, Stat stat) {
            Stat owned = chowned ? stat.withUid(process.uid()) : stat;
            return chmodded ? owned.withMode(Mode.of(0700)) : owned;
        }

        /** For sentences: "its key file". */
        public String role() {
            return "its " + rule.role();
        }
    }

    public boolean certain() {
        return doubts.isEmpty();
    }

    /** Whether it is certain, or rests only on what a volume holds. */
    public boolean likely() {
        return !Lists.any(
                doubts, doubt -> doubt.premise() != Premise.FIRST_RUN && doubt.premise() != Premise.FOREIGN_FILE);
    }

    public Access access() {
        return need.access();
    }
}
