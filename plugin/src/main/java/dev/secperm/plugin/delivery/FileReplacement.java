package dev.secperm.plugin.delivery;

import dev.secperm.fix.source.SourceFile;
import dev.secperm.plugin.host.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replaces files all at once: every new text is on the disk before the first old one goes. */
public final class FileReplacement {
    private FileReplacement() {}

    public static void write(List<Sources.Edited> edits) {
        Map<Path, Path> staged = new LinkedHashMap<>();
        String name = "";
        try {
            for (Sources.Edited edit : edits) {
                name = edit.before().name();
                Path target = Path.of(name).toRealPath();
                if (!Files.isRegularFile(target) || !Files.isWritable(target)) {
                    throw new IOException("it is not a writable file");
                } else if (!staged.containsKey(target)) {
                    staged.put(target, Files.createTempFile(target.getParent(), ".secperm", ".tmp"));
                    stage(staged.get(target), edit.after().bytes(), target);
                }
            }
            for (Sources.Edited edit : edits) {
                name = edit.before().name();
                if (!Arrays.equals(
                        Files.readAllBytes(Path.of(name)), edit.before().bytes())) {
                    throw new IOException("it has changed since it was read");
                }
            }
            for (Map.Entry<Path, Path> file : staged.entrySet()) {
                name = file.getKey().toString();
                Files.move(file.getValue(), file.getKey(), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw Failure.usage("cannot write " + name + ": " + Failure.reason(e));
        } finally {
            staged.values().forEach(temporary -> temporary.toFile().delete());
        }
    }

    /** Writes a new file, and never over another that exists. */
    public static void create(SourceFile file) {
        Path target = Path.of(file.name()).toAbsolutePath();
        Path temporary =
                target.resolveSibling(".secperm" + ProcessHandle.current().pid() + ".tmp");
        try {
            if (Files.isRegularFile(target) && Arrays.equals(Files.readAllBytes(target), file.bytes())) {
                return;
            }
            Files.move(Files.write(temporary, file.bytes(), StandardOpenOption.CREATE_NEW), target);
        } catch (IOException e) {
            throw Failure.usage("cannot write " + file.name() + ": "
                    + (e instanceof FileAlreadyExistsException ? "it exists already" : Failure.reason(e)));
        } finally {
            temporary.toFile().delete();
        }
    }

    private static void stage(Path temporary, byte[] bytes, Path target) throws IOException {
        try (FileChannel channel = FileChannel.open(temporary, StandardOpenOption.WRITE)) {
            for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
                channel.write(rest);
            }
            channel.force(true);
        }
        PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
        if (view != null) {
            PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
            view.setPermissions(old.permissions());
            if (!old.owner().equals(view.getOwner())
                    || !old.group().equals(view.readAttributes().group())) {
                view.setOwner(old.owner());
                view.setGroup(old.group());
            }
        }
    }
}
