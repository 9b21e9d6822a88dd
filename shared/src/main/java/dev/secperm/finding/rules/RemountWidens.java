package dev.secperm.finding.rules;

import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Acceptance;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.knowledge.FileRule;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A program keeps a private file on a persistent volume, and the fsGroup pass reopens it at each mount. */
public final class RemountWidens implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "remount-widens", Severity.WARNING, "the next mount reopens a program's private files")
            .with(FindingType.Trait.RESTS_ON_IDS);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            for (FileUse use : container.uses()) {
                FileUse.Check check = use.check();
                Finding finding = check == null || check.chmodded() ? null : judge(container, use, check);
                if (finding != null) {
                    report.accept(finding);
                }
            }
        }
    }

    private @Nullable Finding judge(ContainerFiles container, FileUse use, FileUse.Check check) {
        FileEntry file = container.fileOf(use);
        boolean stored = file.mount().backing().nature() == Backing.Nature.PERSISTENT && !file.mountPoint();
        if (!stored || (file.presence() == FileEntry.Presence.PRESENT && file.predicted() == null)) {
            return null;
        }
        // The file as the next fsGroup pass will leave it. For an observed file that is the prediction, not what was
        // seen.
        Stat afterPass = Objects.requireNonNullElse(file.predicted(), file.stat());
        Credentials owner =
                use.by().credentials().withIds(Credentials.STRANGER, use.by().gid());
        boolean refused =
                Acceptance.of(check.rule().accepts(), owner, afterPass.withUid(Credentials.STRANGER)) == Truth.NO;
        boolean refusedAlready = file.predicted() != null
                && Acceptance.of(check.rule().accepts(), use.by().credentials(), file.stat()) == Truth.NO;
        if (!refused || refusedAlready || check.rule().is(FileRule.Trait.ONLY_AS_ROOT)) {
            return null;
        }
        boolean directory = check.rule().is(FileRule.Trait.DIRECTORY);
        return Finding.of(
                        TYPE,
                        check.program().name() + " " + check.rule().outcome() + " in the next pod: each mount opens "
                                + check.role() + " to the group")
                .about(container, file)
                .provided(use.doubts())
                .provided(file.mount().backing().fsGroup().conditions())
                .demanding(directory ? "0700 becomes 2770" : "0600 becomes 0660")
                .because(use.cause())
                .because(
                        file.mount().volume().unnamed() == null
                                ? List.of()
                                : file.mount().volume().unnamed().inode().because())
                .cure(Advice.BY_FIX);
    }
}
