package dev.secperm.files.uses;

import dev.secperm.evidence.Lists;
import dev.secperm.files.commands.Invocation;
import dev.secperm.manifest.Mapping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** All that a container is seen to need of its mounts, the known programs' needs first. */
public final class Uses {
    private Uses() {}

    public record Found(List<FileUse> uses, List<ProgramNeed> needs) {}

    public static Found of(ContainerContext context) {
        boolean onlyToken = !Lists.any(context.container().mounts(), mount -> mount.node() != Mapping.EMPTY);
        if (onlyToken
                && !context.container().securityContext().has("capabilities")
                && !context.judgesImage()
                && !context.container().node().has("command")) {
            return new Found(CommandUses.of(context), List.of());
        }
        Found programs = ProgramUses.of(context);
        List<FileUse> uses = new ArrayList<>(programs.uses);
        Set<String> explained = new HashSet<>(Lists.map(uses, FileUse::path));
        for (FileUse use : CommandUses.of(context)) {
            if (use.need() != FileUse.Need.READ || !explained.contains(use.path())) {
                uses.add(use);
            }
        }
        return new Found(uses, programs.needs);
    }

    /** The paths that a script tests with {@code -f}. A directory in such a file's place fails the test, and so does no harm. */
    public static Set<String> optionalFiles(List<Invocation> commands) {
        Set<String> tested = new HashSet<>();
        for (Invocation command : commands) {
            List<String> words = command.words();
            int flag = command.name().equals("test") ? words.indexOf("-f") : -1;
            if (flag > 0 && flag + 1 < words.size()) {
                Optional.ofNullable(command.path(words.get(flag + 1))).ifPresent(tested::add);
            }
        }
        return tested.isEmpty() ? Set.of() : tested;
    }
}
