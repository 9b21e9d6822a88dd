package dev.secperm.files.commands;

import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.volumes.Backing;
import java.util.function.UnaryOperator;

/** What a storage server says to a change of owner or mode that the client's kernel would allow. */
public final class ServerRights {
    private ServerRights() {}

    /** Whether the server allows a change. {@code change} gives the file's owner after a chown. */
    public static Judgement allows(
            Backing backing, Identity process, Inode inode, boolean chmod, UnaryOperator<Stat> change) {
        if (backing.is(Backing.Trait.ACCESS_POINT)) {
            return chmod
                    ? Judgement.ALLOWED
                    : Judgement.of(
                            process.readings(),
                            inode.readings(),
                            (ignored, stat) -> keepsOwner(stat, change.apply(stat)));
        }
        boolean squashed = backing.is(Backing.Trait.NFS)
                && process.credentials().isRoot() == Truth.YES
                && (chmod || keepsOwner(inode.stat(), change.apply(inode.stat())) != Truth.YES);
        return squashed
                ? new Judgement(
                        Truth.NO,
                        Evidence.ASSUMED,
                        Lists.plus(Reading.reported(process.readings()).conditions(), Premise.SQUASHES_ROOT.of()))
                : Judgement.ALLOWED;
    }

    private static Truth keepsOwner(Stat before, Stat after) {
        return Truth.same(before.uid(), after.uid()).and(Truth.same(before.gid(), after.gid()));
    }
}
