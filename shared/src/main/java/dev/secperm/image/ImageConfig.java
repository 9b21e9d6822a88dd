package dev.secperm.image;

import dev.secperm.manifest.Mapping;
import dev.secperm.workload.UnixPaths;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an image's configuration says of its process. No report shows the values of its variables.
 *
 * @param user its {@code USER} without the group, which the kubelet does not pass on
 * @param instructions for each layer, the start of the instruction that made it; empty where that is not known
 */
public record ImageConfig(
        String user,
        Map<String, String> env,
        List<String> entrypoint,
        List<String> cmd,
        String workingDir,
        List<String> volumes,
        List<String> instructions) {
    private static final Pattern COPY =
            Pattern.compile("(?s)(?:.{0,40}#\\(nop\\) *)?(COPY|ADD|WORKDIR) .*?([\\w./-]{1,100})\\s*(?:# buildkit)?");
    private static final Pattern RUN = Pattern.compile(
            "/bin/(?:ba)?sh (?:-o pipefail )?-c (?:set [-\\w ]{1,30}(?:;|&&)\\s*)?([a-z][\\w.-]{0,30})\\s");

    /** From the OCI image configuration. */
    public static ImageConfig of(Mapping document) {
        Mapping config = document.mapping("config");
        Map<String, String> env = new LinkedHashMap<>();
        config.texts("Env").stream()
                .map(variable -> variable.split("=", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> env.put(parts[0], parts[1]));
        return new ImageConfig(
                config.text("User", "").split(":", -1)[0],
                env,
                config.texts("Entrypoint"),
                config.texts("Cmd"),
                UnixPaths.absolute(config.text("WorkingDir", "")),
                config.mapping("Volumes").fields().keySet().stream()
                        .map(UnixPaths::absolute)
                        .sorted()
                        .toList(),
                document.mappings("history").stream()
                        .filter(step -> !step.isTrue("empty_layer"))
                        .map(step -> instruction(step.text("created_by", "")))
                        .toList());
    }

    /** Keeps only the instruction and its target or program, since the rest of the line may hold a credential. */
    private static String instruction(String line) {
        Matcher copy = COPY.matcher(line.length() > 1000 ? "" : line);
        Matcher run = RUN.matcher(line);
        return copy.matches()
                ? copy.group(1) + (copy.group(1).equals("WORKDIR") ? " " : " to ") + copy.group(2)
                : run.find() ? "RUN " + run.group(1) : line.startsWith("RUN") ? "RUN" : "";
    }

    public boolean userIsName() {
        return !user.matches("[0-9]*");
    }

    /** "layer 3 (COPY to /app)". */
    public String describeLayer(int layer) {
        return "layer " + (layer + 1)
                + (layer >= instructions.size() || instructions.get(layer).isEmpty()
                        ? ""
                        : " (" + instructions.get(layer) + ")");
    }

    @Override
    public String toString() {
        return "ImageConfig";
    }
}
