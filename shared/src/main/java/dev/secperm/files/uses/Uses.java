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

    public static List<FileUse> of(Scene scene) {
        boolean onlyToken = !Lists.any(scene.container().mounts(), mount -> mount.node() != Mapping.EMPTY);
        if (onlyToken) {
            return CommandUses.of(scene);
        }
        List<FileUse> uses = new ArrayList<>(ProgramUses.of(scene));
        Set<String> explained = new HashSet<>(Lists.map(uses, FileUse::path));
        for (FileUse use : CommandUses.of(scene)) {
            if (use.need() != FileUse.Need.READ || !explained.contains(use.path())) {
                uses.add(use);
            }
        }
        return uses;
    }
}
