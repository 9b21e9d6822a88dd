package dev.secperm.files.uses;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.files.identity.Identity;
import dev.secperm.knowledge.Program;
import java.util.List;

/** What a program needs of its process, beside files. The doubts are what must be true for it to run. */
public record ProgramNeed(Kind kind, Program program, Identity by, List<Condition> doubts, Cause cause) {
    public enum Kind {
        /** The capabilities to leave root by itself. */
        LEAVE_ROOT,
        /** A line in /etc/passwd. */
        ACCOUNT
    }
}
