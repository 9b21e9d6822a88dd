package dev.secperm.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.engine.Runner;
import dev.secperm.report.Report;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.usecase.Explain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Reads the trees that tests write inline or keep in files. */
public final class Trees {
    private Trees() {}

    public static Mapping of(String yaml) {
        Documents documents = Documents.read("test", yaml.getBytes(UTF_8));
        assertThat(documents.error()).as(yaml).isNull();
        return (Mapping) documents.nodes().get(0);
    }

    public static List<Resource> objects(String yaml) {
        Manifests manifests = new Manifests("default", true).add("test", yaml.getBytes(UTF_8));
        assertThat(manifests.errors()).isEmpty();
        return manifests.resources();
    }

    public static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public static Snapshot snapshot(List<Resource> objects) {
        Snapshot.Builder builder = Snapshot.EMPTY.builder();
        objects.forEach(builder::add);
        return builder.build();
    }

    public static Runner runner(List<Resource> objects, Assumptions assumptions) {
        return new Runner(new Engine(snapshot(objects), assumptions, Observations.NONE), Fetcher.NONE);
    }

    public static Report explain(List<Resource> objects) {
        return new Explain(runner(objects, Assumptions.NONE)).of(objects);
    }
}
