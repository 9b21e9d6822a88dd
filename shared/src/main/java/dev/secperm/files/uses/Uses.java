package dev.secperm.files.uses;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** All that a container is seen to need of its mounts, the known programs' needs first. */
public final class Uses {
    private Uses() {}

    public static List<FileUse> of(ContainerContext context) {
        boolean onlyToken = !Lists.any(context.container().mounts(), mount -> mount.node() != Mapping.EMPTY);
        if (onlyToken) {
            return CommandUses.of(context);
        }
        List<FileUse> uses = new ArrayList<>(ProgramUses.of(context));
        Set<String> explained = new HashSet<>(Lists.map(uses, FileUse::path));
        for (FileUse use : CommandUses.of(context)) {
            if (use.need() != FileUse.Need.READ || !explained.contains(use.path())) {
                uses.add(use);
            }
        }
        return uses;
    }
}
