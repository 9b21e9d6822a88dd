package dev.secperm.plugin.images.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageCacheTest {
    @Test
    void whatWasUsedLongestAgoGoesFirst(@TempDir Path folder) throws IOException {
        List<Digest> digests = Stream.of("a", "b", "c")
                .map(name -> Digest.of(name.getBytes(UTF_8)))
                .toList();
        ImageCache cache = new ImageCache(folder, 25_000);
        for (Digest digest : digests) {
            cache.get(digest, "json", out -> out.write(new byte[10_000]));
            assertThat(folder.resolve(digest.hex() + ".json").toFile().setLastModified(1000L * digests.indexOf(digest)))
                    .isTrue();
        }
        assertThat(cache.get(digests.get(0), "json", out -> out.write(1)).remaining())
                .isEqualTo(10_000);

        cache.close();

        assertThat(digests.stream().map(digest -> cache.has(digest, "json"))).containsExactly(true, false, true);
    }
}
