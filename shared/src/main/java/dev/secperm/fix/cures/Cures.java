package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.rules.ChangePolicyIgnored;
import dev.secperm.finding.rules.DataNotPersisted;
import dev.secperm.finding.rules.DirectoryUnwritable;
import dev.secperm.finding.rules.FieldMisplaced;
import dev.secperm.finding.rules.FileUnreadable;
import dev.secperm.finding.rules.GroupWithoutUser;
import dev.secperm.finding.rules.ModeDecimal;
import dev.secperm.finding.rules.ModeInvalid;
import dev.secperm.finding.rules.ModeWidened;
import dev.secperm.finding.rules.MountConflict;
import dev.secperm.finding.rules.NotExecutable;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.finding.rules.RemountWidens;
import dev.secperm.finding.rules.RootConflict;
import dev.secperm.finding.rules.SourceMissing;
import dev.secperm.finding.rules.SubPathMissing;
import dev.secperm.finding.rules.UserUnlisted;
import java.util.List;
import java.util.Map;

/** Which changes are worth trying for which finding. */
public final class Cures {
    /** A copy takes an init container, and ranks behind every cure that works on the files where they are. */
    public enum Tier {
        IN_PLACE,
        COPY
    }

    private interface Cure {
        List<Edit> propose(FixContext context);
    }

    private static final List<Cure> FOR_A_FILE = List.of(
            Modes::asMeant,
            Modes::forFile,
            SecurityContexts::entrypointsUser,
            SecurityContexts::forImageFile,
            SecurityContexts::makerAsReader,
            FsGroups::add,
            FsGroups::drop,
            Waivers::set,
            DataDirectory::moveDown,
            Mounts::fileByFile);

    private static final Map<FindingType, List<Cure>> BY_TYPE = Map.ofEntries(
            Map.entry(ProgramRefuses.TYPE, FOR_A_FILE),
            Map.entry(FileUnreadable.TYPE, FOR_A_FILE),
            Map.entry(NotExecutable.TYPE, Lists.plus(FOR_A_FILE, SecurityContexts::lowPorts)),
            cures(DataNotPersisted.TYPE, Mounts::whereTheDataIs),
            cures(UserUnlisted.TYPE, ScratchVolumes::home, SecurityContexts::imagesUser),
            cures(
                    DirectoryUnwritable.TYPE,
                    FsGroups::add,
                    Mounts::writable,
                    ScratchVolumes::mount,
                    NeedlessChown::remove,
                    SecurityContexts::withoutHandOver,
                    SecurityContexts::forImageFile),
            cures(ModeDecimal.TYPE, Modes::asMeant),
            cures(ModeInvalid.TYPE, Modes::asMeant),
            cures(FieldMisplaced.TYPE, StrayFields::move),
            cures(SubPathMissing.TYPE, Typos::subPath, Mounts::forgottenSubPath),
            cures(SourceMissing.TYPE, Typos::source),
            cures(MountConflict.TYPE, Mounts::intoOneVolume, Mounts::belowVarRun),
            cures(RemountWidens.TYPE, FsGroups::onRootMismatch),
            cures(ChangePolicyIgnored.TYPE, FsGroups::withoutChangePolicy),
            cures(GroupWithoutUser.TYPE, SecurityContexts::groupPerContainer),
            cures(RootConflict.TYPE, SecurityContexts::imagesUser),
            cures(AdmissionFindings.REFUSED, PolicySettings::propose, PolicyFields::propose));

    private static final Map<FindingType, List<Cure>> COPIES_BY_TYPE = Map.ofEntries(
            cures(ProgramRefuses.TYPE, PrivateCopy::propose),
            cures(FileUnreadable.TYPE, PrivateCopy::propose),
            cures(NotExecutable.TYPE, PrivateCopy::propose),
            cures(ModeWidened.TYPE, PrivateCopy::propose),
            cures(DirectoryUnwritable.TYPE, SeededVolume::propose, PrivateCopy::propose));

    private Cures() {}

    /** None of them is proved yet. */
    public static List<Edit> propose(Tier tier, FixContext context) {
        return (tier == Tier.COPY ? COPIES_BY_TYPE : BY_TYPE)
                .getOrDefault(context.finding().type(), List.of()).stream()
                        .flatMap(cure -> cure.propose(context).stream())
                        .filter(edit -> !edit.changes().isEmpty())
                        .toList();
    }

    private static Map.Entry<FindingType, List<Cure>> cures(FindingType type, Cure... all) {
        return Map.entry(type, List.of(all));
    }
}
