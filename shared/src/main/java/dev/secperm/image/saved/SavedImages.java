package dev.secperm.image.saved;

import dev.secperm.evidence.Lists;
import dev.secperm.image.Image;
import dev.secperm.image.ImageConfig;
import dev.secperm.image.ImageEntry;
import dev.secperm.image.ImageReader;
import dev.secperm.image.ImageRequest;
import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The images that snapshots hold, and the form in which they hold them. */
public record SavedImages(Map<ImageName, Image> byName) implements ImageReader {
    private static final String VERSION = "secperm.dev/v1alpha1";
    private static final String TITLE = "Image";
    private static final Pattern STAT =
            Pattern.compile("(file|directory|link|device) ([0-7]{1,4}) ([0-9]{1,10}):([0-9]{1,10})");

    public static boolean holds(Resource object) {
        return object.ref().kind().equals(TITLE) && object.apiVersion().equals(VERSION);
    }

    public static SavedImages in(List<Resource> objects) {
        Map<ImageName, Image> byName = new HashMap<>();
        for (Resource object : Lists.filter(objects, SavedImages::holds)) {
            Optional.ofNullable(restore(object.spec()))
                    .ifPresent(image -> byName.put(ImageName.parse(object.spec().text("reference", "")), image));
        }
        return new SavedImages(byName);
    }

    @Override
    public @Nullable Image read(ImageRequest request) {
        return byName.get(ImageName.parse(request.reference()));
    }

    static Mapping manifest(String reference, ImageConfig config, NotedFiles noted) {
        Map<String, Mapping> files = new TreeMap<>();
        List<String> missing = new ArrayList<>();
        noted.entries.forEach((path, entry) -> {
            if (entry.exists()) {
                files.put(path, describe(entry));
            } else if (entry.type() == ImageEntry.Type.MISSING) {
                missing.add(path);
            }
        });
        String name = ImageName.parse(reference).lastSegment().replaceAll("[^a-z0-9]+", "-") + "-"
                + Integer.toHexString(reference.hashCode());
        return Nodes.mapping(
                "apiVersion",
                VERSION,
                "kind",
                TITLE,
                "metadata",
                Nodes.mapping("name", name),
                "spec",
                Nodes.mapping(
                        "reference", reference,
                        "user", config.user(),
                        "env", config.env(),
                        "entrypoint", config.entrypoint(),
                        "cmd", config.cmd(),
                        "workingDir", config.workingDir(),
                        "volumes", config.volumes(),
                        "layers", config.instructions(),
                        "files", files,
                        "missing", missing,
                        "listings", noted.names,
                        "emptyDirectories", noted.emptyDirectories));
    }

    private static Mapping describe(ImageEntry entry) {
        return Nodes.mapping(
                "stat",
                        entry.type().name().toLowerCase(Locale.ROOT) + " " + Integer.toOctalString(entry.mode()) + " "
                                + entry.uid() + ":" + entry.gid(),
                "layer", entry.layer() < 0 ? null : Long.valueOf(entry.layer()),
                "target", entry.target().isEmpty() ? null : entry.target(),
                "capabilities", entry.capabilities() == 0 ? null : Long.valueOf(entry.capabilities()),
                "text", entry.text());
    }

    private static @Nullable Image restore(Mapping spec) {
        NotedFiles noted = new NotedFiles(null, null);
        spec.texts("missing").forEach(path -> noted.entries.put(path, ImageEntry.MISSING));
        noted.entries.putAll(each(spec.mapping("files"), (files, path) -> entry(files.mapping(path))));
        noted.names.putAll(each(spec.mapping("listings"), Mapping::texts));
        noted.emptyDirectories.putAll(each(spec.mapping("emptyDirectories"), Mapping::texts));
        return Image.of(
                new ImageConfig(
                        spec.text("user", ""),
                        each(spec.mapping("env"), (env, name) -> env.text(name, "")),
                        spec.texts("entrypoint"),
                        spec.texts("cmd"),
                        UnixPaths.absolute(spec.text("workingDir", "")),
                        Lists.map(spec.texts("volumes"), UnixPaths::absolute),
                        spec.texts("layers")),
                noted);
    }

    private static ImageEntry entry(Mapping file) {
        Matcher stat = STAT.matcher(file.text("stat", ""));
        if (!stat.matches()) {
            throw new BadInputException(file.at(), "a saved file needs a stat such as \"file 644 0:0\"");
        }
        Field<Long> capabilities = file.number("capabilities");
        Field<Long> layer = file.number("layer");
        return new ImageEntry(
                ImageEntry.Type.valueOf(stat.group(1).toUpperCase(Locale.ROOT)),
                Integer.parseInt(stat.group(2), 8),
                Long.parseLong(stat.group(3)),
                Long.parseLong(stat.group(4)),
                file.text("target", ""),
                file.text("text"),
                capabilities == null ? 0 : capabilities.value(),
                layer == null ? -1 : Math.max(-1, layer.value().intValue()));
    }

    private static <T> Map<String, T> each(Mapping mapping, BiFunction<Mapping, String, T> value) {
        Map<String, T> values = new LinkedHashMap<>();
        mapping.fields().keySet().forEach(name -> values.put(name, value.apply(mapping, name)));
        return values;
    }
}
