package dev.secperm.files;

import static java.util.Objects.requireNonNullElse;

import dev.secperm.evidence.Judgement;
import dev.secperm.files.access.Access;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.FileGroup;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.mounts.MountListing;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.uses.ProgramNeed;
import dev.secperm.image.Image;
import dev.secperm.image.ImageEntry;
import dev.secperm.image.ImageFacts;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One container's identity, its mounts, and what it needs of them.
 *
 * @param dropped the user that its image's entrypoint switches to, if any
 * @param optionalFiles those that its script uses only if they are there
 */
public record ContainerFiles(
        Container container,
        ImageFacts image,
        Identity identity,
        MountTable mounts,
        MountListing listing,
        List<FileUse> uses,
        @Nullable Identity dropped,
        List<String> dataDirectories,
        List<FailedCommand> failedCommands,
        List<ProgramNeed> needs,
        Set<String> optionalFiles) {
    public ContainerFiles withUses(List<FileUse> others) {
        return new ContainerFiles(
                container,
                image,
                identity,
                mounts,
                listing,
                others,
                dropped,
                dataDirectories,
                failedCommands,
                needs,
                optionalFiles);
    }

    /** Null if neither the manifest nor the image says. */
    public @Nullable String workingDirectory() {
        Image read = image.read();
        String stated = container.node().text("workingDir", "");
        return stated.startsWith("/")
                ? UnixPaths.absolute(stated)
                : read == null ? null : read.config().workingDir();
    }

    /** Who its program runs as: the user that the entrypoint switches to, or else the container's own. */
    public Identity runner() {
        return requireNonNullElse(dropped, identity);
    }

    public Judgement can(Access access, FileEntry file) {
        return mounts.judge(identity, access, file);
    }

    public FileEntry fileOf(FileUse use) {
        return mounts.locate(use.path());
    }

    /** Every file of every mount, by path. There can be very many; rules go by {@link #groups}. */
    public List<FileEntry> files() {
        return mounts.mounts().stream()
                .flatMap(mount -> files(mount).stream())
                .sorted(Comparator.comparing(FileEntry::path))
                .toList();
    }

    /** The mount point first, then its files by path. */
    public List<FileEntry> files(Mount mount) {
        return withNamed(mount, mounts.list(mount), file -> file, file -> file);
    }

    /** As {@link #files(Mount)}, but a large volume's files are grouped by mode and owner. */
    public List<FileGroup> groups(Mount mount) {
        return listing.repeatable(mount)
                ? listing.groups(mount)
                : withNamed(mount, listing.groups(mount), FileGroup::first, file -> new FileGroup(file, 1));
    }

    /** A file that a flag names is listed even if the Secret that holds it is not known. */
    private <T> List<T> withNamed(
            Mount mount, List<T> listed, Function<T, FileEntry> fileOf, Function<FileEntry, T> itemOf) {
        if (uses.isEmpty()
                || mount.volume().unnamed() == null
                || !mount.backing().projected()) {
            return listed;
        }
        Map<String, T> items = new TreeMap<>();
        listed.forEach(item -> items.put(fileOf.apply(item).path(), item));
        for (FileUse use : uses) {
            FileEntry file = UnixPaths.within(mount.path(), use.path()) ? fileOf(use) : null;
            if (file != null
                    && file.mount() == mount
                    && file.projection() != null
                    && use.certain()
                    && !use.path().contains("*")) {
                items.putIfAbsent(file.path(), itemOf.apply(file));
            }
        }
        return List.copyOf(items.values());
    }

    /** The file or directory whose mode decides whether a write succeeds. */
    public FileEntry targetOf(FileUse write) {
        return Objects.requireNonNullElseGet(write.target(), () -> mounts.toWrite(write.path()));
    }

    /** The user that its image is made for, or that its entrypoint switches to; null if that is root, or is not known. */
    public @Nullable Long serviceUid() {
        Stream<Long> switched = Stream.concat(
                Stream.ofNullable(dropped).map(Identity::uid),
                failedCommands.stream()
                        .map(failed -> failed instanceof FailedCommand.FailedSwitch attempt ? attempt.uid() : null));
        return Stream.of(
                        switched,
                        Stream.ofNullable(image.serviceUid()),
                        needs.stream()
                                .map(need -> need.kind() == ProgramNeed.Kind.LEAVE_ROOT
                                        ? need.by().uid()
                                        : null),
                        uses.stream()
                                .filter(use -> use.check() != null && use.need() == FileUse.Need.WRITE)
                                .map(this::listedOwner))
                .flatMap(uids -> uids)
                .filter(uid -> uid != null && uid != 0)
                .findFirst()
                .orElse(null);
    }

    /** An image that gives a program's directory to one of its accounts is made for that account. */
    private @Nullable Long listedOwner(FileUse write) {
        Image read = image.read();
        return read == null
                ? null
                : Stream.iterate(write.path(), path -> path.length() > 1, UnixPaths::parent)
                        .map(read::follow)
                        .filter(ImageEntry::exists)
                        .findFirst()
                        .map(ImageEntry::uid)
                        .filter(uid -> read.accounts().withUid(uid) != null)
                        .orElse(null);
    }
}
