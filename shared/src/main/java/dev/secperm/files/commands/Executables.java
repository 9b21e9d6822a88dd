package dev.secperm.files.commands;

import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.image.ImageFacts;
import dev.secperm.shell.run.Texts;
import org.jspecify.annotations.Nullable;

/** Finds the file that a command runs. */
final class Executables {
    private Executables() {}

    /** Null if that is not known. A file that is missing stands for a program that is nowhere on the path. */
    static @Nullable FileEntry find(Invocation command, String name, @Nullable String searchPath) {
        MountTable mounts = command.mounts();
        if (name.contains("/")) {
            String path = command.path(name);
            return path == null ? null : mounts.locate(path);
        } else if (mounts.image().tree() == null || name.isEmpty() || name.contains("$")) {
            return null;
        }
        return search(command, name, searchPath);
    }

    private static @Nullable FileEntry search(Invocation command, String name, @Nullable String searchPath) {
        MountTable mounts = command.mounts();
        FileEntry best = null;
        for (String directory : ImageFacts.searchPath(searchPath)) {
            String path =
                    Texts.known(directory) ? command.path((directory.isEmpty() ? "." : directory) + "/" + name) : null;
            FileEntry file = path == null ? null : mounts.locate(path);
            if (file == null || file.presence() == FileEntry.Presence.POSSIBLE) {
                return null;
            } else if (file.present()
                    && !file.stat().directory()
                    && !mounts.judge(command.by(), Access.EXECUTE, file).denied()) {
                return file;
            } else if (best == null || (file.present() && !best.present())) {
                best = file;
            }
        }
        return best;
    }
}
