package dev.secperm.source.kustomize;

import dev.secperm.source.Disk;
import dev.secperm.source.RenderException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a kustomization may refer to.
 *
 * @param root the repository, outside which nothing is read; null for a folder that the user has named
 * @param pull whether remote bases may be fetched
 */
public record Trust(@Nullable String root, boolean pull) {
    public static final Trust FULL = new Trust(null, true);

    private static final Pattern REMOTE =
            Pattern.compile("(?is)(git::|[a-z][a-z0-9+.-]*://|github\\.com[/:]|[a-z][a-z0-9-]*@[^/:]+[:/]).*");
    private static final Pattern FETCHABLE = Pattern.compile("(?is)(git::)?(https?://|ssh://|github\\.com[/:]|git@).*");

    /** The name of the file or folder that is meant; null if it is remote. */
    public @Nullable String resolve(Disk disk, String folder, String reference) {
        if (REMOTE.matcher(reference).matches()) {
            if (root != null && !(pull && FETCHABLE.matcher(reference).matches())) {
                throw new RenderException(folder + " refers to " + address(reference)
                        + (FETCHABLE.matcher(reference).matches()
                                ? ", which only --pull fetches"
                                : ", which lies outside the repository"));
            }
            return null;
        }
        String name = reference.startsWith("/") ? Disk.clean(reference) : Disk.below(folder, reference);
        if (root != null
                && (reference.matches("(?s)/.*|.*\\\\.*|[a-zA-Z]:.*")
                        || !Disk.holds(root, name)
                        || !disk.within(root, name))) {
            throw new RenderException(folder + " refers to " + reference + ", which lies outside the repository");
        }
        return name;
    }

    /** Without its login and its query, either of which may hold a credential. */
    public static String address(String url) {
        return url.replaceAll("//[^/\\s]*@", "//").replaceAll("(://[^\\s?]*)\\?[^\\s\"']*", "$1");
    }
}
