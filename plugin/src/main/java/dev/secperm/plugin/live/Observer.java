package dev.secperm.plugin.live;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Observation;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.PodExec;
import dev.secperm.report.WorkloadReport;
import dev.secperm.usecase.Cluster;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs {@code id}, {@code ls} and {@code stat} in a pod's containers, and says what to do where it cannot. */
public final class Observer {
    private static final int PATHS_PER_STAT = 50;
    /** A data directory may hold millions of files; these many show its owners well enough. */
    private static final int MOST_NAMES = 200;

    private final ApiClient api;
    private final Map<String, Observation> observations = new HashMap<>();
    private final List<Unknown> unobserved = new ArrayList<>();

    public Observer(ApiClient api) {
        this.api = api;
    }

    /** Looks at the files that the prediction lists. */
    Cluster.Inspection observe(WorkloadReport pod) {
        Workload workload = pod.workload();
        Container unfinished = null;
        for (ContainerFiles files : pod.files().containers()) {
            Container container = files.container();
            Mapping state = workload.statusOf(container).mapping("state");
            boolean completed = container.role() == Container.Role.INIT
                    && "Completed".equals(state.mapping("terminated").text("reason"));
            if (state.has("running")) {
                observe(workload, files, pod.filesOf(files));
            } else if (unfinished != null) {
                giveUp(
                        workload,
                        container,
                        "it waits for " + unfinished.display(),
                        "--observe, once that has finished");
            } else if (!completed) {
                giveUp(workload, container, "it is not running", debugCopy(workload, container, false));
            }
            if (unfinished == null && container.role() == Container.Role.INIT && !completed) {
                unfinished = container;
            }
        }
        return new Cluster.Inspection(observations, unobserved);
    }

    private void observe(Workload pod, ContainerFiles files, List<FileEntry> listed) {
        Container container = files.container();
        Function<List<String>, PodExec.Result> exec = command -> PodExec.run(api, pod.ref(), container.name(), command);
        PodExec.Result id = exec.apply(List.of("id"));
        Observation seen = id instanceof PodExec.Result.Ran ran ? ToolOutput.identity(ran.output()) : null;
        if (seen == null) {
            failed(pod, container, id, "id");
            return;
        }
        observations.put(container.name(), seen);
        List<String> paths = paths(files, listed, exec);
        for (int i = 0; i < paths.size(); i += PATHS_PER_STAT) {
            List<String> batch = paths.subList(i, Math.min(paths.size(), i + PATHS_PER_STAT));
            PodExec.Result stat = exec.apply(Lists.join(List.of("stat", "-L", "-c", ToolOutput.STAT_FORMAT), batch));
            if (!(stat instanceof PodExec.Result.Ran ran)) {
                failed(pod, container, stat, "stat");
                return;
            }
            seen.files().putAll(ToolOutput.stats(ran.output(), batch));
        }
    }

    private static List<String> paths(
            ContainerFiles files, List<FileEntry> listed, Function<List<String>, PodExec.Result> exec) {
        Set<String> paths = new LinkedHashSet<>();
        for (FileEntry file : listed) {
            String directory = file.mount().path();
            if (!file.path().equals(UnixPaths.join(directory, "*"))) {
                paths.add(file.path());
            } else if (exec.apply(List.of("ls", "-1A", directory)) instanceof PodExec.Result.Ran ran
                    && ran.succeeded()) {
                ran.output()
                        .lines()
                        .filter(name -> !name.startsWith("..") && !name.contains("/"))
                        .limit(MOST_NAMES)
                        .forEach(name -> paths.add(UnixPaths.join(directory, name)));
            }
        }
        files.uses().stream()
                .map(FileUse::path)
                .filter(path -> !path.contains("*"))
                .flatMap(path -> Stream.iterate(path, each -> each.length() > 1, UnixPaths::parent))
                .forEach(paths::add);
        return List.copyOf(paths);
    }

    private void failed(Workload pod, Container container, PodExec.Result result, String tool) {
        if (result instanceof PodExec.Result.Refused refused) {
            giveUp(pod, container, refused.reason(), "--observe, run by someone who may exec into the pod");
        } else {
            giveUp(pod, container, "its image has no usable " + tool, debugCopy(pod, container, true));
        }
    }

    private void giveUp(Workload pod, Container container, String why, String settledBy) {
        unobserved.add(new Unknown(pod.ref(), "what " + container.display() + " really sees: " + why, settledBy));
    }

    /** A copy of the pod in which the container only sleeps, with the same volumes and security context. */
    private String debugCopy(Workload pod, Container container, boolean needsTools) {
        String copy = pod.ref().name() + "-debug";
        List<String> debug = new ArrayList<>(List.of(
                "kubectl",
                "debug",
                pod.ref().name(),
                "-n",
                pod.namespace(),
                "--copy-to=" + copy,
                "--same-node",
                "-c",
                container.name()));
        if (needsTools) {
            debug.add("--image=busybox");
        }
        debug.addAll(api.identityFlags());
        debug.addAll(List.of("--", "sleep", "3600"));
        return ShellWords.line(debug) + "\n"
                + ShellWords.line(Lists.join(
                        List.of("kubectl", "secperm", "explain", "pod", copy, "-n", pod.namespace(), "--observe"),
                        api.identityFlags()));
    }
}
