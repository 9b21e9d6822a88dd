package dev.secperm.fix.source;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The lines, counted from 0, that hold a Secret's data or its annotations, where kubectl keeps a copy. */
public final class SecretLines {
    private SecretLines() {}

    public static BitSet in(SourceFile file) {
        String text = file.text();
        List<Span> secret = new ArrayList<>();
        file.spans().forEach(document -> findSecrets(document, false, secret));
        BitSet lines = new BitSet();
        int line = 0;
        int offset = 0;
        for (Span span : secret) {
            for (; offset < span.end() - 1; offset++) {
                lines.set(line, lines.get(line) || offset >= span.start());
                line += text.charAt(offset) == '\n' ? 1 : 0;
            }
            lines.set(line);
        }
        return lines;
    }

    private static void findSecrets(Span span, boolean inSecretList, List<Span> found) {
        int kind = span.shape() == Span.Shape.MAPPING ? span.indexOf("kind") : -1;
        String title = kind < 0 ? "" : span.value(kind).key();
        for (int i = 0; i < span.entries(); i++) {
            String key = span.first(i).key();
            if (span.shape() == Span.Shape.LIST || key.equals("items")) {
                findSecrets(span.value(i), inSecretList || title.equals("SecretList"), found);
            } else if (key.equals("stringData")
                    || ((inSecretList || title.equals("Secret"))
                            && List.of("data", "metadata").contains(key))) {
                found.add(span.value(i));
            }
        }
    }
}
