package dev.secperm.plugin.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.plugin.host.Host;
import dev.secperm.source.text.Edited;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Delivers edits of files: as diffs, or in place.
 *
 * @param mayPrint whether standard output is free for the diff of a file that must not be written
 */
public record FileEditor(Host host, Consumer<List<String>> printer, boolean mayPrint) {
    public static Consumer<List<String>> plain(Host host) {
        return lines -> lines.forEach(line -> host.out().print(line + "\n"));
    }

    public void printDiff(Edited file) {
        printDiff(file, Set.of());
    }

    /** {@code copied} holds the texts that a fix may have copied into the file, and that may be credentials. */
    public void printDiff(Edited file, Set<String> copied) {
        String name = file.before().name();
        UnifiedDiff diff = UnifiedDiff.of(file, copied, host.folder());
        if (diff == null) {
            host.tell(
                    "note",
                    "the diff of " + name + " is not shown: a line that it changes may hold a credential. "
                            + (file.before().encrypted()
                                    ? "Make the change by hand"
                                    : "--write makes the change, and -o yaml prints the result"));
            return;
        }
        printer.accept(diff.lines());
        if (file.before().encrypted()) {
            host.tell(
                    "note",
                    name
                            + " is encrypted with SOPS, and any edit would fail its MAC check; make the change with `sops edit`");
        } else if (!file.before().charset().equals(UTF_8)) {
            host.tell(
                    "note",
                    "git cannot apply a diff to " + name + ", which is "
                            + file.before().charset() + "; use --write");
        } else if (diff.lacksContext()) {
            host.tell(
                    "note",
                    "the diff of " + name
                            + " leaves out lines that may hold a credential; apply it with `git apply --unidiff-zero`, or use --write");
        }
    }

    /** Returns the files that were written. The change to an encrypted one is printed instead. */
    public List<Edited> write(List<Edited> files) {
        Map<Boolean, List<Edited>> encrypted = files.stream()
                .collect(Collectors.partitioningBy(file -> file.before().encrypted()));
        List<Edited> writable = Objects.requireNonNull(encrypted.get(false));
        FileReplacement.createAndWrite(writable, host);
        writable.forEach(file -> host.tell("wrote", file.before().name()));
        for (Edited file : Objects.requireNonNull(encrypted.get(true))) {
            host.tell("not written", file.before().name() + ", which has a sops block");
            if (mayPrint) {
                printDiff(file);
            }
        }
        return writable;
    }
}
