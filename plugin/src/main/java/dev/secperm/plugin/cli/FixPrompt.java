package dev.secperm.plugin.cli;

import dev.secperm.fix.Fix;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.delivery.Sources;
import dev.secperm.plugin.delivery.UnifiedDiff;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.SafeText;
import dev.secperm.plugin.output.FixText;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code fix -i}: shows each fix with its diff, and asks. Nothing is changed before the last answer. */
final class FixPrompt implements Repair.Chooser {
    private static final int CTRL_C = 3;
    private static final int CTRL_D = 4;

    private final Host host;
    private final FixText text;
    private final Sources sources;
    private boolean finished;

    FixPrompt(Host host, FixText text, Sources sources) {
        this.host = host;
        this.text = text;
        this.sources = sources;
    }

    @Override
    public @Nullable Fix choose(List<Fix> alternatives) {
        for (int i = 0; !finished; i = (i + 1) % alternatives.size()) {
            Fix fix = alternatives.get(i);
            text.fix(fix, alternatives.size() == 1 ? "" : " " + (i + 1) + " of " + alternatives.size());
            text.diff(diff(fix));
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

    /** Between the text with the fixes that are accepted so far, and that with this one too. */
    private List<String> diff(Fix fix) {
        Resource object = fix.before();
        UnifiedDiff diff = UnifiedDiff.of(
                sources.edit(List.of(Map.entry(object, object.body())), false)
                        .get(0)
                        .after(),
                sources.edit(List.of(Map.entry(object, fix.after())), false)
                        .get(0)
                        .after(),
                host.folder());
        return diff == null
                ? List.of("(the diff is not shown: a line that it changes may hold a credential)")
                : diff.lines();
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
