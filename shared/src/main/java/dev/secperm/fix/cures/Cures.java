package dev.secperm.fix.cures;

import dev.secperm.manifest.Nodes;
import java.util.List;
import java.util.function.Function;

/** Which changes are worth trying for which finding. */
public final class Cures {
    private Cures() {}

    public static List<Edit> propose(FixContext context) {
        List<Function<FixContext, List<Edit>>> cures = switch (context.finding().type()) {
            case PROGRAM_REFUSES, FILE_UNREADABLE, NOT_EXECUTABLE ->
                List.of(
                        Modes::asMeant,
                        Modes::forFile,
                        SecurityContexts::entrypointsUser,
                        SecurityContexts::makerAsReader,
                        FsGroups::add,
                        FsGroups::drop,
                        DataDirectory::moveDown,
                        Mounts::fileByFile,
                        PrivateCopy::propose);
            case DIRECTORY_UNWRITABLE -> List.of(FsGroups::add, Mounts::writable, PrivateCopy::propose);
            case MODE_WIDENED -> List.of(PrivateCopy::propose);
            case MODE_DECIMAL, MODE_INVALID -> List.of(Modes::asMeant);
            case FIELD_MISPLACED -> List.of(StrayFields::move);
            case SUBPATH_MISSING -> List.of(Typos::subPath, Mounts::forgottenSubPath);
            case SOURCE_MISSING -> List.of(Typos::source);
            case MOUNT_CONFLICT -> List.of(Mounts::intoOneVolume);
            case REMOUNT_WIDENS -> List.of(FsGroups::onRootMismatch);
            case CHANGE_POLICY_IGNORED -> List.of(FsGroups::withoutChangePolicy);
            case GROUP_WITHOUT_USER -> List.of(SecurityContexts::groupPerContainer);
            case ROOT_CONFLICT -> List.of(SecurityContexts::imagesUser);
            case ADMISSION_REFUSED -> List.of(SecurityContexts::asPolicyAsks);
            default -> List.of();
        };
        return cures.stream()
                .flatMap(cure -> cure.apply(context).stream())
                .filter(edit -> !Nodes.same(edit.body(), context.body()))
                .toList();
    }
}
