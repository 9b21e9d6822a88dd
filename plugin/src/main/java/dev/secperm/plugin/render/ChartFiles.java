package dev.secperm.plugin.render;

import dev.secperm.plugin.input.InputFiles;
import dev.secperm.source.RenderException;
import dev.secperm.source.helm.Chart;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Reads the files of a chart, from a folder or an archive. */
final class ChartFiles {
    /** Helm's own limit for an unpacked chart. */
    private static final long MOST_BYTES = 100 << 20;

    private static final int DEEPEST = 20;

    private final Map<String, byte[]> files = new TreeMap<>();
    private final boolean unpacking;
    private long size;

    private ChartFiles(boolean unpacking) {
        this.unpacking = unpacking;
    }

    /** Reads a chart for analysis: packed subcharts are unpacked, and only templates, YAML files and schemas are kept. */
    static Chart read(Path place, String shown) {
        return new Chart(place.toString(), shown, new ChartFiles(true).of(place, shown));
    }

    /** Reads all of a chart's files unchanged, for a copy that helm will render. */
    static Map<String, byte[]> copy(Path folder, String shown) {
        return new ChartFiles(false).of(folder, shown);
    }

    private Map<String, byte[]> of(Path place, String shown) {
        try {
            if (Files.isDirectory(place)) {
                addFolder(place);
            } else {
                try (InputStream in = Files.newInputStream(place)) {
                    addArchive(in, "", 0);
                }
            }
        } catch (IOException e) {
            throw LocalDisk.unreadable(shown, e);
        } catch (UncheckedIOException e) {
            throw LocalDisk.unreadable(shown, Objects.requireNonNull(e.getCause()));
        }
        if (!files.containsKey("Chart.yaml")) {
            throw new RenderException(shown + " is not a chart: it has no Chart.yaml");
        }
        return files;
    }

    private void addFolder(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder, DEEPEST, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
                if (!name.startsWith(".git/") && wanted(name)) {
                    try (InputStream in = Files.newInputStream(file)) {
                        add(name, in, 0);
                    }
                }
            }
        }
    }

    private void addArchive(InputStream packed, String prefix, int depth) throws IOException {
        TarArchiveInputStream tar = new TarArchiveInputStream(new GZIPInputStream(packed, 1 << 16));
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            String name = prefix + entry.getName().replaceFirst("^[^/]*/", "");
            count(entry.getSize());
            if (entry.isFile() && wanted(name)) {
                add(name, tar, depth);
            }
        }
    }

    private void add(String name, InputStream in, int depth) throws IOException {
        if (unpacking && name.matches("(.*/)?charts/[^/]+\\.tgz") && depth < DEEPEST) {
            addArchive(in, name + "/", depth + 1);
        } else {
            byte[] bytes = InputFiles.bytes(in);
            count(in instanceof TarArchiveInputStream ? 0 : bytes.length);
            files.put(name, bytes);
        }
    }

    private boolean wanted(String name) {
        return !unpacking
                || name.contains("templates/")
                || (name.matches(".*(\\.ya?ml|\\.tgz|schema\\.json)") && !name.matches("(.*/)?(?<!charts/)crds/.*"));
    }

    private void count(long bytes) throws IOException {
        size += bytes;
        if (size > MOST_BYTES) {
            throw new IOException("the chart is over " + (MOST_BYTES >> 20) + " megabytes");
        }
    }
}
