package dev.secperm.plugin.input;

import dev.secperm.plugin.host.Host;
import dev.secperm.source.Disk;
import dev.secperm.source.gitops.Repository;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the repository that a file or folder lies in. */
public final class GitRoot {
    private static final Pattern REMOTE = Pattern.compile("(?m)^\\s*url\\s*=\\s*(\\S+)");

    private GitRoot() {}

    /** The folder itself may be the root, or the nearest one above it that has a {@code .git}. */
    public static Repository.Home of(String folder, Host host) {
        Path start = host.path(folder).normalize();
        for (Path place = start; place != null; place = place.getParent()) {
            if (Files.exists(place.resolve(".git"))) {
                String root =
                        Disk.below(folder, start.relativize(place).toString().replace(File.separatorChar, '/'));
                return new Repository.Home(
                        Stream.of(Disk.clean(folder), root).distinct().toList(), remotes(place.resolve(".git/config")));
            }
        }
        return new Repository.Home(List.of(Disk.clean(folder)), List.of());
    }

    private static List<String> remotes(Path config) {
        try {
            return Files.isRegularFile(config, LinkOption.NOFOLLOW_LINKS)
                    ? REMOTE.matcher(Files.readString(config))
                            .results()
                            .map(match -> match.group(1))
                            .toList()
                    : List.of();
        } catch (IOException e) {
            return List.of();
        }
    }
}
