package dev.secperm.image.saved;

import dev.secperm.image.Accounts;
import dev.secperm.image.Image;
import dev.secperm.image.ImageConfig;
import dev.secperm.image.ImageFacts;
import dev.secperm.image.Shebang;
import dev.secperm.knowledge.Program;
import dev.secperm.shell.run.Texts;
import dev.secperm.workload.UnixPaths;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each word of an image's scripts, settings and variables by the mark of an unknown, unless it is known to be
 * harmless: a script's own names, an account, a program, a plain path, a flag, or a word that secperm looks for.
 */
final class Blanker {
    private static final String BETWEEN_WORDS = "\u001f";
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
    private static final Pattern PIECE = Pattern.compile("(?<url>(?<!\\w)\\w++://[^\\s\"'`$;(){}\\x1f]*+)"
            + "|(?<path>(?:/(?:[a-z._-]{0,40}+(?:[0-9][0-9.]{0,4}+[a-z._-]{0,40}+)?|[A-Z_.]{1,20}+)(?![\\w+])){1,30}+)"
            + "|(?<flag>(?<![\\w}:-])-(?:-[a-z][a-z-]{0,40}+|[a-zA-Z]{1,3}+)(?!\\w))"
            + "|[\\p{L}\\p{N}_]+");
    private static final Pattern COMMENT = Pattern.compile("(?m)^[ \\t]*+#(?!!).*");
    private static final Pattern RUN = Pattern.compile(Texts.UNKNOWN + "(?:[-+@^~./]*+" + Texts.UNKNOWN + ")++");
    private static final Pattern AFTER_SECRET_NAME = Pattern.compile(
            "(?i)(?<![\\w${])[\\w-]*(?:pass|pwd|secret|token|key|pin|cred|auth)\\w*['\"]?(?:=|: |[ \\x1f]|:[-=])['\"]?$|(?:pass|pwd|secret|token|key|pin)\\w*(?::-|:?=)['\"]?$");
    private static final Pattern BEFORE_PATH = Pattern.compile("(?:^|[\\s\"'=:(,<>})\\x1f-]|\\$\\w+)$");
    private static final int CONTEXT = 60;

    private static final Set<String> KEYWORDS =
            wordsIn(Stream.of("if then elif else fi for while until do done case esac in function"));
    private static final Set<String> KNOWN =
            wordsIn(Stream.concat(Stream.of("""
                    true false yes no on off root sh bash env bin usr dev null tmp conf cnf envsh sql gz xz zst pid sock lock log data
                    set errexit pipefail nounset Eeuo euxo Eeuxo exec eval source cd exit return shift export local umask main _main
                    chown chmod chgrp mkdir touch cp mv rm ln find xargs id gosu su setpriv runuser chroot tini dumb init
                    user group uid gid type name path perm maxdepth mindepth xdev follow print print0 prune not execdir empty writable
                    rw rx wx rwx rX rwX ug go ugo passwd nss_wrapper libnss_wrapper getent FUNCNAME BASH_SOURCE EUID UID HOME PATH"""), Program.ALL.stream().flatMap(Program::words)));

    private final Image image;
    private final Set<String> harmless = new HashSet<>(KNOWN);

    Blanker(Image image) {
        this.image = image;
        Accounts accounts = image.accounts();
        harmless.addAll(wordsIn(Stream.of(
                        image.config().env().keySet().stream(),
                        accounts.users().stream().map(user -> user.name() + " " + user.uid()),
                        accounts.groups().stream().map(group -> group.name() + " " + group.gid()),
                        ImageFacts.searchPath(image.config().env().get("PATH")).stream()
                                .map(directory -> image.files()
                                        .names(image.walk(UnixPaths.absolute(directory), mount -> false)
                                                .path()))
                                .filter(Objects::nonNull)
                                .flatMap(List::stream))
                .flatMap(words -> words)));
    }

    ImageConfig config() {
        ImageConfig config = image.config();
        Map<String, String> env = new LinkedHashMap<>();
        config.env().forEach((name, value) -> env.put(name, blank(name + "=" + value, name.length() + 1, Set.of())));
        return new ImageConfig(
                config.user(),
                env,
                command(config.entrypoint()),
                command(config.cmd()),
                config.workingDir(),
                config.volumes(),
                config.instructions());
    }

    /** Blanks a file. Comments are removed, and line numbers stay the same. */
    String file(String path, String text) {
        if (path.equals(image.walk("/etc/passwd", mount -> false).path())) {
            return image.accounts().passwd();
        } else if (path.equals(image.walk("/etc/group", mount -> false).path())) {
            return image.accounts().group();
        }
        boolean script = Shebang.of(text).isShell() || path.matches(".*[.-](sh|envsh|bash|support)");
        return blank(
                COMMENT.matcher(text).replaceAll(""), 0, script ? wordsIn(ScriptNames.in(text).stream()) : Set.of());
    }

    private List<String> command(List<String> words) {
        Set<String> names = wordsIn(IntStream.range(1, words.size())
                .filter(i ->
                        words.get(i - 1).matches("-[a-z]*c") && Shebang.SHELLS.contains(UnixPaths.name(words.get(0))))
                .mapToObj(i -> ScriptNames.in(words.get(i)))
                .flatMap(List::stream));
        words.stream().limit(1).forEach(program -> names.addAll(wordsIn(Stream.of(program))));
        return words.isEmpty()
                ? words
                : List.of(blank(String.join(BETWEEN_WORDS, words), 0, names).split(BETWEEN_WORDS, -1));
    }

    private String blank(String text, int from, Set<String> names) {
        StringBuilder kept = new StringBuilder();
        Matcher piece = PIECE.matcher(text);
        int end = from;
        for (; piece.find(end); end = piece.end()) {
            String before = text.substring(Math.max(0, piece.start() - CONTEXT), piece.start());
            boolean exposed = AFTER_SECRET_NAME.matcher(before).find();
            kept.append(text, end, piece.start());
            if (piece.group("path") != null) {
                kept.append(
                        isPath(text, piece, before, exposed)
                                ? piece.group()
                                : WORD.matcher(piece.group())
                                        .replaceAll(part -> word(part.group(), exposed ? null : names)));
            } else if (piece.group("flag") != null) {
                kept.append(exposed && !before.matches("(?s).*[ \\x1f]") ? Texts.UNKNOWN : piece.group());
            } else {
                boolean spared = !exposed || (KEYWORDS.contains(piece.group()) && before.endsWith(" "));
                kept.append(piece.group("url") != null ? Texts.UNKNOWN : word(piece.group(), spared ? names : null));
            }
        }
        return RUN.matcher(kept.append(text, end, text.length())).replaceAll(Texts.UNKNOWN);
    }

    /** Base64 and the expressions of sed have slashes too. */
    private boolean isPath(String text, MatchResult piece, String before, boolean exposed) {
        String top = piece.group().replaceFirst("(/[^/]*).*", "$1");
        boolean inSed = piece.group().endsWith("/")
                && text.substring(text.lastIndexOf('\n', piece.start()) + 1, piece.start())
                        .contains("sed ");
        return BEFORE_PATH.matcher(before).find()
                && (!(exposed || inSed)
                        || (top.length() > 1 && image.files().entry(top).exists()));
    }

    /**
     * Keeps a harmless word, and blanks any other. {@code names} is null where a credential is likely, as after {@code
     * password=}, and every word is blanked there.
     */
    private String word(String word, @Nullable Set<String> names) {
        return names != null
                        && (word.matches(".|[0-9]{2}|0?[0-7]{3}|0?[12][0-7]{3}")
                                || KEYWORDS.contains(word)
                                || harmless.contains(word)
                                || names.contains(word))
                ? word
                : Texts.UNKNOWN;
    }

    private static Set<String> wordsIn(Stream<String> texts) {
        return texts.flatMap(text -> WORD.matcher(text).results())
                .map(MatchResult::group)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
