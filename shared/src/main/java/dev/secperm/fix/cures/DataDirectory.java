package dev.secperm.fix.cures;

import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.Locator;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Moves a program's data into a subdirectory of its volume. The program must own the directory, and cannot own the root. */
final class DataDirectory {
    private DataDirectory() {}

    static List<Edit> moveDown(FixContext context) {
        Pods.Slot container = context.container();
        ContainerFiles files = context.files();
        FileEntry file = context.file();
        if (container == null || files == null || file == null || !file.mountPoint()) {
            return List.of();
        }
        return files.uses().stream()
                .filter(use -> use.path().equals(file.path()))
                .map(FileUse::check)
                .filter(Objects::nonNull)
                .map(FileUse.Check::rule)
                .filter(rule -> rule.is(FileRule.Trait.DIRECTORY) && rule.is(FileRule.Trait.WRITES))
                .limit(1)
                .map(rule -> edit(context, container, rule.locator(), file.path()))
                .toList();
    }

    private static Edit edit(FixContext context, Pods.Slot container, Locator locator, String root) {
        return context.edit(
                Edit.Method.SUBDIRECTORY,
                "point the program at the subdirectory " + below(locator, root) + ", which it makes and so owns",
                pointedBelow(context, container, locator, root),
                "data that lies directly in " + root + " must be moved there first, or the program starts empty");
    }

    static String below(Locator locator, String root) {
        return UnixPaths.join(root, locator.env().contains("PGDATA") ? "pgdata" : "data");
    }

    /** The pod as it is if neither an argument nor a variable can tell the program. */
    static Mapping pointedBelow(FixContext context, Pods.Slot container, Locator locator, String root) {
        String below = below(locator, root);
        Mapping pod = context.pod();
        for (Pointer word : Stream.of("command", "args")
                .flatMap(list -> context.items(container.path().child(list)))
                .toList()) {
            String text = Nodes.display(word.in(pod));
            String changed = text.replaceAll(
                    "(?<=^|=|-D )" + Pattern.quote(root) + "/?(?=$|\\s)", Matcher.quoteReplacement(below));
            pod = changed.equals(text) ? pod : word.set(pod, Nodes.of(changed));
        }
        Pointer env = container.path().child("env");
        for (String name : locator.env()) {
            Pointer variable = context.item(env, node -> name.equals(node.text("name")));
            if (variable != null) {
                pod = variable.set(
                        pod, variable.mappingIn(pod).with("valueFrom", null).with("value", Nodes.of(below)));
            } else if (pod == context.pod()) {
                pod = FixContext.splice(
                        pod, env, Integer.MAX_VALUE, 0, List.of(Nodes.mapping("name", name, "value", below)));
            }
        }
        return pod;
    }
}
