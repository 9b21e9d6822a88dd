package dev.secperm.plugin.cli;

import static java.util.Objects.requireNonNullElse;

import dev.secperm.crash.PastedText;
import dev.secperm.evidence.Lists;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The error that the user saw. */
final class ErrorFlags {
    private static final int LONGEST = 16 << 20;

    @Option(
            names = "--error",
            paramLabel = "TEXT",
            description = "The error that you saw: log lines, events or a refusal. Repeatable.")
    List<String> texts = new ArrayList<>();

    @Option(names = "--error-file", paramLabel = "FILE", description = "The same from a file, or - for standard input.")
    @Nullable
    String file;

    boolean given() {
        return !texts.isEmpty() || file != null;
    }

    /** Prints a note if nothing in the text is recognised. */
    PastedText read(InputFlags input, Host host) {
        if (!given()) {
            return PastedText.NONE;
        }
        input.requireOneStandardInput(file == null ? List.of() : List.of(file));
        PastedText text =
                PastedText.of(String.join("\n", file == null ? texts : Lists.plus(texts, content(file, host))));
        if (text.messages().isEmpty()) {
            host.tell("note", "nothing in the error was recognised as a refused file, request or pod");
        }
        return text;
    }

    /** The text itself may hold a credential, so a suggested command does not repeat it. */
    List<String> context() {
        return file != null && texts.isEmpty()
                ? List.of("--error-file", file)
                : given() ? List.of("--error", "TEXT") : List.of();
    }

    /** A log may hold any bytes, so invalid ones are replaced instead of refused. */
    private static String content(String name, Host host) {
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(name.equals("-") ? host.in() : Files.newInputStream(host.path(name)))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            byte[] bytes = in.readNBytes(LONGEST + 1);
            if (bytes.length > LONGEST) {
                throw Failure.usage("--error-file: it is over " + (LONGEST >> 20) + " megabytes; pass its last lines");
            }
            return new String(bytes, requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
        } catch (IOException e) {
            throw Failure.usage("--error-file " + name + ": " + Failure.reason(e));
        }
    }
}
