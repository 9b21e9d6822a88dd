package dev.secperm.files.commands;

import dev.secperm.evidence.Lists;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.MountTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The command line of {@code cp} or {@code install}.
 *
 * @param plain whether it copies the content of single files, and keeps no attributes or links
 * @param installMode the mode that {@code install} sets; null for {@code cp}
 */
record FileCopy(
        List<String> operands, boolean plain, @Nullable String installMode) {
    private static final int USUAL_UMASK = 0022;

    static FileCopy of(Invocation command) {
        boolean install = command.name().equals("install");
        String mode = install ? "0755" : null;
        boolean plain = true;
        List<String> operands = new ArrayList<>();
        Iterator<String> words = command.arguments().iterator();
        while (words.hasNext()) {
            String word = words.next();
            if (install && word.equals("-m") && words.hasNext()) {
                mode = words.next();
            } else if (install && (word.startsWith("-m") || word.startsWith("--mode="))) {
                mode = word.replaceFirst("-m|--mode=", "");
            } else if (word.startsWith("-")) {
                plain &= word.matches("-[LHfvD]+|--|--dereference");
            } else {
                operands.add(word);
            }
        }
        return new FileCopy(operands, plain, mode);
    }

    /** A name at the top of a projected volume that is copied as a link, without the {@code ..data} that it leads to. */
    @Nullable
    FileEntry danglingLink(Invocation command, MountTable mounts) {
        boolean keepsLinks = installMode == null
                && (command.hasOption("rRadP")
                        || command.arguments().contains("--recursive")
                        || command.arguments().contains("--archive"))
                && !(command.hasOption("LH") || command.arguments().contains("--dereference"));
        if (!keepsLinks
                || operands.size() < 2
                || command.hasOption("t")
                || Lists.any(operands, operand -> operand.matches(".*/\\.[.*?\\[].*"))) {
            return null;
        }
        return operands.subList(0, operands.size() - 1).stream()
                .filter(operand -> !operand.endsWith("/") && !operand.endsWith("/."))
                .map(command::path)
                .filter(Objects::nonNull)
                .map(mounts::resolve)
                .filter(file -> file != null && file.link())
                .findFirst()
                .orElse(null);
    }

    Mode mode(Mode original) {
        if (installMode != null) {
            return ChmodMode.apply(installMode, Stat.ofRoot(Stat.Type.FILE, 0));
        }
        return original.known() == 0 ? original : original.clear(07000 | USUAL_UMASK);
    }
}
