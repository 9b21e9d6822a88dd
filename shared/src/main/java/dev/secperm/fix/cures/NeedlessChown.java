package dev.secperm.fix.cures;

import dev.secperm.admission.request.IdRules;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.finding.rules.FailedChanges;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Container;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes out a {@code chown} or {@code chmod} that cannot succeed, with its hook or init container if nothing else is left. */
final class NeedlessChown {

    /** What a script may do without any effect that lasts. */
    private static final Pattern NOTHING = Pattern.compile("(?:\\s|;|&&|#.*|set [-+][\\w ]*|echo [^;&|>$`\\n]*)*+");

    private NeedlessChown() {}

    /**
     * Proposes the removal alone, and with an fsGroup in its place. The trial shows which of them leaves the volume
     * writable.
     */
    static List<Edit> remove(FixContext context) {
        Pods.Slot container = context.container();
        ContainerFiles files = context.files();
        String path = context.finding().place().path();
        if (container == null
                || files == null
                || path == null
                || context.finding().detail() != FailedChanges.By.COMMAND) {
            return List.of();
        }
        for (Pointer holder :
                List.of(container.path(), container.path().resolve(Pointer.of("lifecycle", "postStart", "exec")))) {
            Mapping pod = without(context, holder, path, files.container().role() == Container.Role.INIT);
            if (pod != null) {
                boolean gone = Pods.containers(pod).size()
                        < Pods.containers(context.pod()).size();
                String title = (gone
                                ? "remove " + files.container().display() + ", which only changes"
                                : isChange(pod, words(context, holder))
                                        ? "narrow the command so that it no longer changes"
                                        : "remove the command that changes")
                        + " the owner or mode of " + path;
                String risk = "files that are there already keep their owner and mode";
                return Stream.concat(
                                Stream.of(context.edit(Edit.Method.WITHOUT_CHOWN, title, pod, risk)),
                                context.report().files().containers().stream()
                                        .filter(other -> other.container().role() == Container.Role.REGULAR
                                                && context.report().files().fsGroup() == null)
                                        .limit(1)
                                        .map(FsGroups::groupFor)
                                        .map(group -> context.edit(
                                                Edit.Method.WITHOUT_CHOWN,
                                                title + ", and set fsGroup: " + group + " instead",
                                                IdRules.FS_GROUP.set(pod, Nodes.of(group)),
                                                risk,
                                                FsGroups.chown(context))))
                        .toList();
            }
        }
        return List.of();
    }

    /** Null if the command does not stand there in plain words. */
    private static @Nullable Mapping without(FixContext context, Pointer holder, String path, boolean init) {
        Mapping pod = context.pod();
        List<Pointer> words = words(context, holder);
        boolean hook = holder.last().equals("exec");
        Mapping emptied = hook
                ? withoutEmpty(holder.parent().set(pod, null), holder.parent().parent())
                : init ? withoutEmpty(holder.set(pod, null), holder.parent()) : null;
        if (isChange(pod, words)) {
            List<Pointer> targets = targets(pod, words);
            List<Pointer> failing = Lists.filter(targets, word -> fails(context, word.textIn(pod)));
            if (targets.size() == 1 || failing.size() == targets.size()) {
                return emptied;
            }
            Mapping narrowed = pod;
            for (int i = failing.size() - 1; i >= 0; i--) {
                narrowed = withoutEmpty(
                        failing.get(i).set(narrowed, null), failing.get(i).parent());
            }
            return failing.isEmpty() ? null : narrowed;
        }
        // A command that names other paths too may succeed on those.
        String command =
                "(?<![^\\s;&])(?:chown|chgrp|chmod)(?: +-\\w+)* +(?!\"?/)(?:\\$\\([^()]*\\)|`[^`]*`|[^\\s;&|])++ +\"?"
                        + Pattern.quote(path) + "/?\"?[ \\t]*+";
        for (Pointer word : words) {
            String script = Nodes.display(word.in(pod));
            String left = script.replaceAll("(?m)^[ \\t]*" + command + "(?:\\n|\\z)", "")
                    .replaceAll(command + "(?:&&|;) *", "")
                    .replaceAll("(?m) *(?:&&|;) *" + command + "$", "");
            if (!left.equals(script)) {
                return NOTHING.matcher(left).matches() ? emptied : word.set(pod, Nodes.of(left));
            }
        }
        return null;
    }

    private static List<Pointer> words(FixContext context, Pointer holder) {
        return Stream.of("command", "args")
                .flatMap(list -> context.items(holder.child(list)))
                .toList();
    }

    private static boolean isChange(Mapping pod, List<Pointer> words) {
        return !words.isEmpty()
                && List.of("chown", "chgrp", "chmod")
                        .contains(UnixPaths.name(words.get(0).textIn(pod)));
    }

    /** The words that name files. An option may stand in for the owner or mode, as in {@code chmod -w}. */
    private static List<Pointer> targets(Mapping pod, List<Pointer> words) {
        boolean byOption = Lists.any(words, word -> word.textIn(pod).matches("--reference=.*|-[rwxXst]+"));
        return words.stream()
                .filter(word -> !word.textIn(pod).startsWith("-"))
                .skip(byOption ? 1 : 2)
                .toList();
    }

    private static boolean fails(FixContext context, String target) {
        return target.startsWith("/")
                && Lists.any(
                        context.report().findings(),
                        finding -> finding.detail() == FailedChanges.By.COMMAND
                                && Objects.equals(
                                        finding.place().container(),
                                        context.finding().place().container())
                                && UnixPaths.absolute(target)
                                        .equals(finding.place().path()));
    }

    private static Mapping withoutEmpty(Mapping pod, Pointer holder) {
        Node left = holder.in(pod);
        return (left instanceof Mapping mapping && mapping.fields().isEmpty())
                        || (left instanceof Node.Sequence list && list.items().isEmpty())
                ? holder.set(pod, null)
                : pod;
    }
}
