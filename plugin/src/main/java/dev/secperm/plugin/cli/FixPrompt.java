package dev.secperm.plugin.cli;

import dev.secperm.fix.Fix;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.delivery.UnifiedDiff;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.SafeText;
import dev.secperm.plugin.output.FixText;
import dev.secperm.source.Draft;
import dev.secperm.source.Drift;
import dev.secperm.source.Source;
import dev.secperm.source.text.Edited;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code fix -i}: shows each fix with its diff, and asks. Nothing is changed before the last answer. */
final class FixPrompt {
    private static final int CTRL_C = 3;
    private static final int CTRL_D = 4;

    private final Host host;
    private final FixText text;
    private boolean finished;

    FixPrompt(Host host, FixText text) {
        this.host = host;
        this.text = text;
    }

    /** For the objects of one source. */
    Repair.Chooser in(Source source, Draft draft) {
        return alternatives -> choose(alternatives, fix -> diff(fix, source, draft));
    }

    private @Nullable Fix choose(List<Fix> alternatives, Function<Fix, List<String>> diff) {
        for (int i = 0; !finished; i = (i + 1) % alternatives.size()) {
            Fix fix = alternatives.get(i);
            text.fix(fix, alternatives.size() == 1 ? "" : " " + (i + 1) + " of " + alternatives.size());
            text.diff(diff.apply(fix));
            char answer = ask(
                    host,
                    "Accept? [y]es, [n]o, " + (alternatives.size() > 1 ? "[a]lternative, " : "")
                            + "[q]uit and keep what is accepted: ",
                    alternatives.size() > 1 ? "ynaq" : "ynq");
            if (answer != 'a') {
                finished = answer == 'q';
                return answer == 'y' ? fix : null;
            }
        }
        return null;
    }

    /** The diff from the text with the fixes accepted so far to the text with this fix too. */
    private List<String> diff(Fix fix, Source source, Draft draft) {
        Resource original = source.render().objects().stream()
                .filter(object -> object.identity().equals(fix.before().identity()))
                .findFirst()
                .orElse(fix.before());
        Function<Mapping, Repair> repair = body -> new Repair(original, body, List.of(), List.of(), List.of());
        Function<Mapping, Draft> placed = body -> Nodes.same(body, original.body())
                ? draft
                : source.place(List.of(repair.apply(body)), draft).findFirst().orElse(draft);
        Draft accepted = placed.apply(fix.before().body());
        List<String> lines = new ArrayList<>();
        placed.apply(fix.after()).edits().forEach((name, edit) -> {
            Edited earlier = accepted.edits().get(name);
            UnifiedDiff diff = UnifiedDiff.of(
                    earlier == null ? edit : new Edited(earlier.after(), edit.after()),
                    source.exact() ? Set.of() : Drift.confidentialTexts(List.of(repair.apply(fix.after()))),
                    host.folder());
            lines.addAll(
                    diff == null
                            ? List.of("(the diff is not shown: a line that it changes may hold a credential)")
                            : diff.lines());
        });
        return lines;
    }

    static boolean confirm(Host host, String title) {
        return ask(host, "Accept \"" + SafeText.of(title) + "\"? [y]es, [n]o: ", "yn") == 'y';
    }

    private static char ask(Host host, String prompt, String keys) {
        host.out().print(prompt);
        host.out().flush();
        while (true) {
            int key = Character.toLowerCase(host.terminal().readKey());
            if (key < 0 || key == CTRL_C || key == CTRL_D) {
                host.out().print("\n");
                host.out().flush();
                throw Failure.interrupted();
            } else if (keys.indexOf(key) >= 0) {
                host.out().print((char) key + "\n");
                return (char) key;
            }
        }
    }
}
