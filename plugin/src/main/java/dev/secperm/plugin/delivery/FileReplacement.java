package dev.secperm.plugin.delivery;

import dev.secperm.evidence.Lists;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.source.text.Edited;
import dev.secperm.source.text.SourceFile;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Replaces files all at once: every new text is on the disk before the first old one goes. */
public final class FileReplacement {
    private FileReplacement() {}

    /** Puts a staged text in the place of a file. */
    interface Replacer {
        void replace(Path target, Path staged) throws IOException;
    }

    static void createAndWrite(List<Edited> edits, Host host) {
        createAndWrite(edits, host, FileReplacement::replace);
    }

    /** New files come first, since an edit may refer to them. They are deleted again only if no such edit is on the disk. */
    static void createAndWrite(List<Edited> edits, Host host, Replacer replacer) {
        List<Path> created = new ArrayList<>();
        try {
            for (Edited edit : Lists.filter(edits, Edited::isNew)) {
                Path target = host.path(edit.after().name());
                boolean existed = Files.exists(target);
                create(edit.after(), host);
                created.addAll(existed ? List.of() : List.of(target));
            }
            write(Lists.filter(edits, edit -> !edit.isNew()), host, (target, staged) -> {
                // Even a failed replacement leaves its new text behind.
                created.clear();
                replacer.replace(target, staged);
            });
        } catch (Failure e) {
            created.forEach(file -> file.toFile().delete());
            throw e;
        }
    }

    private static void write(List<Edited> edits, Host host, Replacer replacer) {
        Map<Path, Path> staged = new LinkedHashMap<>();
        List<String> written = new ArrayList<>();
        String name = "";
        try {
            for (Edited edit : edits) {
                name = edit.before().name();
                Path target = host.path(name).toRealPath();
                if (!Files.isRegularFile(target) || !Files.isWritable(target)) {
                    throw new IOException("it is not a writable file");
                } else if (!staged.containsKey(target)) {
                    staged.put(target, Files.createTempFile(target.getParent(), ".secperm", ".tmp"));
                    stage(staged.get(target), edit.after().bytes(), target);
                }
            }
            for (Edited edit : edits) {
                name = edit.before().name();
                if (!Arrays.equals(
                        Files.readAllBytes(host.path(name)), edit.before().bytes())) {
                    throw new IOException("it has changed since it was read");
                }
            }
            for (Path target : List.copyOf(staged.keySet())) {
                name = target.toString();
                replacer.replace(target, Objects.requireNonNull(staged.remove(target)));
                written.add(name);
            }
        } catch (IOException e) {
            throw Failure.usage("cannot write " + name + ": " + Failure.reason(e)
                    + (written.isEmpty() ? "" : "; already written: " + Lists.inWords(written)));
        } finally {
            staged.values().forEach(temporary -> temporary.toFile().delete());
        }
    }

    /** A rename would part a file from its other hard links, so such a file is written over, with the new text safe beside it. */
    private static void replace(Path target, Path staged) throws IOException {
        try {
            if (target.getFileSystem().supportedFileAttributeViews().contains("unix")
                    && (int) Files.getAttribute(target, "unix:nlink") > 1) {
                fill(target, Files.readAllBytes(staged));
                Files.delete(staged);
            } else {
                Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new IOException(Failure.reason(e) + "; its new text is in " + staged.getFileName() + " beside it", e);
        }
    }

    private static void fill(Path file, byte[] bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
                channel.write(rest);
            }
            channel.truncate(bytes.length).force(true);
        }
    }

    /** Writes a new file, and never over another that exists. */
    private static void create(SourceFile file, Host host) {
        Path target = host.path(file.name());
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
        // Only a copy takes along every extended attribute, ACLs and labels included.
        Files.copy(target, temporary, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
        fill(temporary, bytes);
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
