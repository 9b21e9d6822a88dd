package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Neighbours;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Explains why the kernel denies a process a file. */
final class Denial {
    private Denial() {}

    /** The file's history, who the process is, and which bits therefore count. */
    static List<Cause> chain(ContainerFiles container, Identity process, Access access, FileEntry file) {
        FileEntry barrier = container.mounts().above(file).stream()
                .filter(directory -> Judgement.of(
                                process.readings(), directory.inode().readings(), Access.EXECUTE::allows)
                        .denied())
                .findFirst()
                .orElse(file);
        List<Cause> chain = new ArrayList<>(barrier.inode().because());
        chain.add(process.uidCause());
        Stat stat = barrier.stat();
        Credentials credentials = process.credentials();
        if (barrier != file) {
            chain.add(Cause.derived("the process cannot enter " + barrier.path() + ", which is " + stat));
        } else if (access == Access.EXECUTE && stat.mode().hasAny(0111) == Truth.NO) {
            chain.set(chain.size() - 1, Cause.derived("nobody may execute a file that has no x bit, not even root"));
        } else if (stat.mode().exact() != null && stat.uid() != null && credentials.uid() != null) {
            chain.addAll(whichBits(process, stat));
        }
        return chain;
    }

    private static List<Cause> whichBits(Identity process, Stat stat) {
        Credentials credentials = process.credentials();
        List<Cause> causes = new ArrayList<>();
        String bits = stat.mode().symbolic();
        if (credentials.isRoot() == Truth.YES) {
            causes.add(Cause.derived("without the capability DAC_OVERRIDE, root is an ordinary user"));
        }
        if (Objects.equals(credentials.uid(), stat.uid())) {
            causes.add(Cause.derived("it is the owner, so only the owner's bits count: " + bits.substring(0, 3)));
        } else if (credentials.inGroup(stat.gid()) == Truth.YES) {
            causes.add(Cause.derived("it is not the owner but is in group " + stat.gid()
                    + ", so only the group's bits count: " + bits.substring(3, 6)));
        } else {
            causes.add(process.gidCause());
            causes.add(Cause.derived("it is neither the owner nor known to be in group " + stat.gid()
                    + ", so the bits for others count: " + bits.substring(6)));
        }
        return causes;
    }

    /** A program's own objection, or a directory in a file's place, says more than the kernel's refusal. */
    static boolean explained(Finding finding, Neighbours others) {
        return others.atSameFile(
                finding,
                other -> other.type() == ProgramRefuses.TYPE
                        || other.type() == NotExecutable.TYPE
                        || other.type() == SubPathMissing.TYPE);
    }
}
