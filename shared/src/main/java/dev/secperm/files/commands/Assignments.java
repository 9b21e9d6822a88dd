package dev.secperm.files.commands;

import dev.secperm.manifest.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables that a container's own script sets for the programs that it starts. */
final class Assignments {
    static final Pattern FORM = Pattern.compile("(?s)([A-Za-z_][A-Za-z0-9_]*)=(.*)");

    private final Environment environment;
    /** Null for a value that is not known. */
    private final Map<String, @Nullable Field<String>> values = new LinkedHashMap<>();
    /** Those that stand before the latest command, and hold for it alone. */
    private final List<String> passing = new ArrayList<>();

    Assignments(Environment environment) {
        this.environment = environment;
    }

    /** Takes the commands in their order, each with the words that were taken off its front. */
    void add(List<String> prefix, Invocation command) {
        if (!command.origin().main()) {
            return;
        }
        passing.forEach(name -> values.put(name, null));
        passing.clear();
        boolean exports = command.executable().equals("export");
        for (String word : exports ? command.arguments() : prefix) {
            Matcher assignment = FORM.matcher(word);
            if (!assignment.matches()) {
                continue;
            }
            String name = assignment.group(1);
            String value = assignment.group(2);
            boolean bare = command.words().isEmpty();
            // With no export, only a variable that the container has already reaches a program.
            if (!bare || environment.has(name) || values.containsKey(name)) {
                boolean known = !command.conditional() && !value.contains("$");
                values.put(
                        name,
                        known ? new Field<>(name, value, value, command.origin().at()) : null);
            }
            if (!bare && !exports) {
                passing.add(name);
            }
        }
    }

    /** The environment as the last of the commands has it. */
    Environment result() {
        return values.isEmpty() ? environment : new Environment(environment, values);
    }
}
