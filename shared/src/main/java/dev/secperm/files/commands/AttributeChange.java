package dev.secperm.files.commands;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.volumes.Backing;
import dev.secperm.image.Accounts;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One {@code chmod}, {@code chown} or {@code chgrp}, which takes effect only if the process has the right to it. */
record AttributeChange(Invocation command, String argument, Identity process, Backing backing) {
    private static final Pattern ID = Pattern.compile("[0-9]{1,10}");

    /** Drops guesses about the image's user, which are too weak for a warning. Guesses about a new disk stay. */
    AttributeChange withoutGuesses() {
        return new AttributeChange(command, argument, process.withoutGuesses(), backing);
    }

    /** On an access point every process counts as the owner. */
    Judgement right(Inode inode) {
        return backing.is(Backing.Trait.ACCESS_POINT)
                ? Judgement.ALLOWED
                : Judgement.of(
                        process.readings(),
                        inode.readings(),
                        command.name().equals("chmod") ? AttributeChange::mayChmod : this::mayChown);
    }

    Judgement serversAnswer(Inode inode) {
        return ServerRights.allows(backing, process, inode, command.name().equals("chmod"), this::chown);
    }

    Inode apply(Inode inode, Cause cause) {
        boolean chmod = command.name().equals("chmod");
        UnaryOperator<Stat> forget =
                stat -> chmod ? stat.withMode(Mode.UNKNOWN) : stat.withUid(null).withGid(null);
        Judgement right = right(inode);
        if (right.denied() && right.evidence().certain()) {
            return inode.because(List.of(new Cause(
                    cause.text() + ", which it has no right to do", cause.evidence(), null, cause.source(), null)));
        }
        if (!chmod && backing.is(Backing.Trait.ACCESS_POINT)) {
            return inode;
        } else if (serversAnswer(inode).denied()) {
            return inode.obscure(
                    forget,
                    new Cause(
                            cause.text() + ", which fails if the server squashes root",
                            cause.evidence(),
                            null,
                            cause.source(),
                            null));
        }
        if (command.mayNotRun() || !right.allowed()) {
            return inode.obscure(forget, cause);
        }
        return inode.change(stat -> chmod ? stat.withMode(ChmodMode.apply(argument, stat)) : chown(stat), cause)
                .assuming(right.conditions());
    }

    private static Truth mayChmod(Credentials process, Stat stat) {
        return Truth.same(process.uid(), stat.uid())
                .or(process.isRoot().and(process.capabilities().fowner()));
    }

    /** Without CHOWN an owner may only change the group, to one of its own. */
    private Truth mayChown(Credentials credentials, Stat stat) {
        Stat after = chown(stat);
        Truth keepsOwner = Truth.same(credentials.uid(), stat.uid()).and(Truth.same(stat.uid(), after.uid()));
        Truth ownGroup = Truth.same(stat.gid(), after.gid()).or(credentials.inGroup(after.gid()));
        return credentials.isRoot().and(credentials.capabilities().chown()).or(keepsOwner.and(ownGroup));
    }

    private Stat chown(Stat stat) {
        if (command.name().equals("chgrp")) {
            return stat.withGid(id(argument, true));
        }
        String[] ids = argument.split("[:.]", 2);
        Stat owned = ids[0].isEmpty() ? stat : stat.withUid(id(ids[0], false));
        return ids.length == 1 ? owned : owned.withGid(ids[1].isEmpty() ? loginGroup(ids[0]) : id(ids[1], true));
    }

    private @Nullable Long id(String text, boolean group) {
        Accounts accounts = command.accounts();
        if (accounts != null) {
            return group ? accounts.gid(text) : accounts.uid(text);
        }
        return text.equals("root") ? Long.valueOf(0) : ID.matcher(text).matches() ? Long.valueOf(text) : null;
    }

    /** {@code chown user:} gives the user's own group. */
    private @Nullable Long loginGroup(String user) {
        Accounts accounts = command.accounts();
        Accounts.Account account = accounts == null ? null : accounts.user(user);
        return account == null ? null : account.gid();
    }
}
