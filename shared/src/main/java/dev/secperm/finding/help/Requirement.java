package dev.secperm.finding.help;

import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Acceptance;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Stat;
import dev.secperm.files.uses.FileUse;
import dev.secperm.knowledge.Demand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a process needs of a file: access that the kernel grants, and a mode and owner that the program accepts. */
public record Requirement(Access access, List<Demand> demands) {
    public static Requirement of(Access access, FileUse.@Nullable Check check) {
        return new Requirement(access, check == null ? List.of() : check.rule().accepts());
    }

    Truth met(Credentials process, Stat stat) {
        // A script must be readable as well, or its interpreter fails.
        Truth kernel = access.allows(process, stat).and(Access.READ.allows(process, stat));
        return kernel.and(Acceptance.of(demands, process, stat));
    }
}
