package dev.secperm.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.image.Image;
import dev.secperm.image.ImageConfig;
import dev.secperm.image.ImageEntry;
import dev.secperm.image.ImageReader;
import dev.secperm.image.LayerListing;
import dev.secperm.image.Layers;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/** The {@code image} column of a case: a configuration, and one layer over a base that has the usual tools. */
final class DescribedImage {
    private static final List<String> TOOLS = List.of(
            "sh", "bash", "cat", "chgrp", "chmod", "chown", "cp", "env", "find", "gosu", "id", "ln", "mkdir", "rm",
            "sed", "sleep", "tini", "touch");

    private static final String BASE = """
            - [d 755 0:0 /bin]
            - [d 755 0:0 /etc]
            - [d 755 0:0 /run]
            - [d 1777 0:0 /tmp]
            - [f 644 0:0 /etc/passwd, "root:x:0:0::/root:/bin/sh\\napp:x:999:998::/home/app:/bin/sh"]
            - [f 644 0:0 /etc/group, "root:x:0:\\napp:x:998:\\nstaff:x:50:app"]
            """;

    private DescribedImage() {}

    static ImageReader reader(Mapping described) {
        List<Node> base = Lists.join(
                ((Node.Sequence) Documents.read("base", BASE.getBytes(UTF_8))
                                .nodes()
                                .get(0))
                        .items(),
                Lists.map(TOOLS, tool -> Nodes.of(List.of("f 755 0:0 /bin/" + tool))));
        List<LayerListing> layers = List.of(listing(base), listing(described.list("files")));
        Image image =
                Image.of(ImageConfig.of(Nodes.mapping("config", described)), new Layers(layers.size(), layers::get));
        return request -> image;
    }

    /** Each entry is {@code [TYPE MODE UID:GID PATH, TEXT or TARGET, CAPABILITY MASK]}. */
    private static LayerListing listing(List<Node> entries) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            LayerListing.Writer writer = new LayerListing.Writer(bytes);
            for (Node entry : entries) {
                List<String> parts =
                        Lists.map(((Node.Sequence) entry).items(), part -> Objects.toString(Nodes.scalar(part)));
                String[] head = parts.get(0).split("[ :]", 5);
                ImageEntry.Type type = ImageEntry.Type.values()["fdlh".indexOf(head[0])];
                String text = parts.size() > 1 && !parts.get(1).isEmpty() ? parts.get(1) : null;
                writer.add(
                        head[4],
                        new ImageEntry(
                                type,
                                Integer.parseInt(head[1], 8),
                                Long.parseLong(head[2]),
                                Long.parseLong(head[3]),
                                type == ImageEntry.Type.FILE || text == null ? "" : text,
                                type == ImageEntry.Type.FILE ? text : null,
                                parts.size() > 2 ? Long.parseLong(parts.get(2)) : 0,
                                0));
            }
            writer.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new LayerListing(ByteBuffer.wrap(bytes.toByteArray()));
    }
}
