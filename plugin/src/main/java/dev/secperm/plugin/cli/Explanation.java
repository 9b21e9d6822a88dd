package dev.secperm.plugin.cli;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.input.InputFiles;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.plugin.live.LiveContext;
import dev.secperm.plugin.live.Observer;
import dev.secperm.plugin.live.Targets;
import dev.secperm.plugin.live.WorkloadPods;
import dev.secperm.report.Engine;
import dev.secperm.report.Report;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run of {@code explain}: gathers the subjects and their context, and has the engine judge them. */
final class Explanation {
    private final ExplainFlags flags;
    private final Host host;
    private final Snapshot snapshot = new Snapshot();
    private final Engine engine;
    private final List<InputError> errors = new ArrayList<>();

    Explanation(ExplainFlags flags, Host host) {
        this.flags = flags;
        this.host = host;
        this.engine = new Engine(snapshot, flags.imageUsers());
        Optional.ofNullable(flags.version()).ifPresent(snapshot::setVersion);
    }

    Report offline(String namespace) {
        return engine.explain(readFiles(namespace), Map.of()).withEarlierErrors(errors);
    }

    Report live(ConnectionFlags connection) {
        Targets targets =
                flags.targets.isEmpty() ? null : Targets.parse(flags.targets, flags.selector, flags.allNamespaces);
        try (ApiClient api = new ApiClient(Connections.resolve(connection, host, false))) {
            List<Resource> fromFiles = readFiles(api.namespace());
            List<Resource> subjects = targets == null ? fromFiles : fetch(targets, api);
            LiveContext context = new LiveContext(api, snapshot, flags.version() != null);
            Report report = context.complete(() -> engine.explain(subjects, Map.of()));
            if (flags.observe) {
                Observer observer = new Observer(api);
                report.narrow(flags.container, flags.cleanPath()).workloads().stream()
                        .filter(workload -> workload.workload().stored())
                        .forEach(workload -> observer.observe(workload.files()));
                report = context.complete(() -> engine.explain(subjects, observer.observations()))
                        .withUnobserved(observer.unobserved());
            }
            return report.withEarlierErrors(errors);
        }
    }

    private List<Resource> fetch(Targets targets, ApiClient api) {
        int errorsBefore = errors.size();
        List<Resource> found = targets.fetch(api, errors::add);
        if (found.isEmpty() && errors.size() == errorsBefore) {
            errors.add(new InputError(
                    null,
                    "nothing matches in "
                            + (targets.allNamespaces() ? "any namespace" : "namespace " + api.namespace())));
        }
        return flags.observe
                ? found.stream().map(workload -> podToObserve(api, workload)).toList()
                : found;
    }

    private Resource podToObserve(ApiClient api, Resource workload) {
        Resource pod = WorkloadPods.representative(api, workload);
        if (pod == null) {
            host.tell(
                    "note",
                    workload.ref().display() + " has no pod to observe; this is the prediction for its template");
        } else if (pod != workload) {
            host.tell(
                    "note",
                    "observing " + pod.ref().display() + " for "
                            + workload.ref().display());
        }
        return pod == null ? workload : pod;
    }

    /** Returns the objects to judge. They outrank given objects of the same name. */
    private List<Resource> readFiles(String namespace) {
        read(flags.given, namespace);
        List<Resource> subjects = read(flags.files, namespace);
        if (!flags.files.isEmpty() && errors.isEmpty()) {
            if (subjects.isEmpty()) {
                errors.add(new InputError(
                        null,
                        "the input holds no Kubernetes object"
                                + (flags.recursive ? "" : "; -R reads folders within folders")));
            } else if (subjects.stream().map(Resource::kind).noneMatch(kind -> kind != null && kind.runsPods())) {
                host.tell("note", "no object in the input runs pods");
            }
        }
        return subjects;
    }

    private List<Resource> read(List<String> arguments, String namespace) {
        Manifests manifests = InputFiles.read(arguments, flags.recursive, namespace, host);
        errors.addAll(manifests.errors());
        manifests.otherFiles().forEach(file -> host.tell("note", "skipped what is not a Kubernetes object in " + file));
        for (Resource resource : manifests.resources()) {
            try {
                snapshot.add(resource);
            } catch (BadInputException e) {
                errors.add(e.error());
            }
        }
        return manifests.resources();
    }
}
