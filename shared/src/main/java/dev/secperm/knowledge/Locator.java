package dev.secperm.knowledge;

import dev.secperm.manifest.Mapping;
import java.util.List;
import java.util.regex.Pattern;

/** The ways in which a program is told where a file is, and where it looks by default. */
public record Locator(
        List<String> flags,
        List<String> settings,
        List<String> env,
        List<Pattern> patterns,
        boolean operands,
        List<String> worksIn,
        List<String> paths,
        List<String> names,
        List<String> children,
        List<String> except,
        List<String> builtIn,
        List<String> usually) {

    static Locator of(Mapping row) {
        return new Locator(
                row.texts("flags"),
                row.texts("settings"),
                row.texts("env"),
                row.texts("patterns").stream().map(Pattern::compile).toList(),
                row.isTrue("operands"),
                row.texts("worksIn"),
                row.texts("paths"),
                row.texts("names"),
                row.texts("children"),
                row.texts("except"),
                row.texts("builtIn"),
                row.texts("usually"));
    }

    /** The part that points to a program even where the program itself is not seen. */
    Locator telltale(List<String> telltaleFlags) {
        return new Locator(
                telltaleFlags,
                List.of(),
                env,
                List.of(),
                false,
                List.of(),
                paths,
                names,
                children,
                except,
                List.of(),
                List.of());
    }
}
