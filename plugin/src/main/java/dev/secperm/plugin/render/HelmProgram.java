package dev.secperm.plugin.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.admission.request.Request;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Nodes;
import dev.secperm.plugin.host.Host;
import dev.secperm.source.RenderException;
import dev.secperm.source.helm.Helm;
import dev.secperm.source.kustomize.Trust;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The helm on the user's PATH. */
public final class HelmProgram implements Helm {
    private static final String CHART = "{apiVersion: v2, name: secperm, version: 1.0.0}";

    private final Program helm;
    private final Scratch scratch;
    private final Map<String, String> ownCharts = new ConcurrentHashMap<>();

    public HelmProgram(Host host, Scratch scratch, Duration limit) {
        this.helm = new Program(
                "helm",
                "a chart needs helm, which is not on PATH; see https://helm.sh/docs/intro/install/",
                host,
                limit);
        this.scratch = scratch;
    }

    @Override
    public byte[] template(Request request) {
        return helm.once(request, () -> {
            Map<String, byte[]> files = new LinkedHashMap<>();
            request.values()
                    .forEach(file ->
                            files.put(files.size() + ".yaml", file.text().getBytes(UTF_8)));
            Path folder = files.isEmpty() ? Path.of("") : scratch.folder(files);
            List<String> arguments = new ArrayList<>(List.of("template"));
            arguments.addAll(request.flags());
            files.keySet().forEach(name -> arguments.add("--values=" + folder.resolve(name)));
            arguments.addAll(List.of("--", request.release(), request.chart()));
            return helm.run(
                    arguments,
                    said -> Pattern.compile(Pattern.quote(folder + File.separator) + "([0-9]+)\\.yaml")
                            .matcher(said)
                            .replaceAll(match -> files.containsKey(match.group(1) + ".yaml")
                                    ? Matcher.quoteReplacement(request.values()
                                            .get(Integer.parseInt(match.group(1)))
                                            .name())
                                    : "$0"));
        });
    }

    @Override
    public String chartOf(String template) {
        return ownCharts.computeIfAbsent(
                template,
                text -> scratch.folder(Map.of(
                                "Chart.yaml", CHART.getBytes(UTF_8), "templates/answer.yaml", text.getBytes(UTF_8)))
                        .toString());
    }

    /** Fetches a chart, and returns its archive. A registry on this machine usually has no certificate. */
    Path pull(String repository, String chart, String version) {
        byte[] archive = helm.once(List.of(repository, chart, version), () -> {
            Path folder = scratch.folder(Map.of());
            List<String> flags = Stream.of(
                            "pull",
                            "--destination=" + folder,
                            repository.isEmpty() ? "" : "--repo=" + repository,
                            version.isEmpty() ? "" : "--version=" + version)
                    .filter(flag -> !flag.isEmpty())
                    .toList();
            try {
                helm.run(Lists.join(flags, List.of("--", chart)), said -> said);
            } catch (RenderException e) {
                if (!chart.matches("oci://(localhost|127(\\.[0-9]+){3}|\\[::1])(:[0-9]+)?/.*")
                        || !e.reason().contains("HTTP response")) {
                    throw e;
                }
                helm.run(Lists.join(flags, List.of("--plain-http", "--", chart)), said -> said);
            }
            File[] pulled = folder.toFile().listFiles();
            if (pulled == null || pulled.length != 1) {
                throw new RenderException("helm pull gave no chart for " + Trust.address(chart));
            }
            return pulled[0].toString().getBytes(UTF_8);
        });
        return Path.of(new String(archive, UTF_8));
    }

    /** Whether a version lies in a range, as Helm reads one. */
    boolean satisfies(String version, String range) {
        String question = JsonWriter.text(Nodes.mapping("range", range, "version", version));
        byte[] answer = template(new Request(
                chartOf("fits: {{ semverCompare .Values.range .Values.version }}"),
                "secperm",
                List.of(),
                List.of(new ValuesFile("", question)),
                0));
        return new String(answer, UTF_8).contains("fits: true");
    }
}
