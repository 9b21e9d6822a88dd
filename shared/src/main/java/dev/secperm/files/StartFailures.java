package dev.secperm.files;

import dev.secperm.evidence.Lists;
import dev.secperm.files.commands.Environment;
import dev.secperm.files.volumes.EnvironmentSources;
import dev.secperm.manifest.Field;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Container;
import dev.secperm.workload.PodStatus;
import dev.secperm.workload.Volume;
import dev.secperm.workload.VolumeMount;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds what keeps a pod from starting, apart from the missing sources that its volumes record. */
final class StartFailures {
    private static final Pattern VARIABLE = Pattern.compile("(?<!\\$)\\$\\(([^()]+)\\)");

    private StartFailures() {}

    static List<StartFailure> ofPod(Workload workload, Snapshot snapshot) {
        List<StartFailure> failures = new ArrayList<>();
        Optional.ofNullable(EnvironmentSources.account(workload, snapshot))
                .ifPresent(account -> failures.add(new StartFailure.Missing(null, account)));
        List<String> messages = Lists.map(PodStatus.holdUps(workload, snapshot), event -> event.text("message", ""));
        for (Volume volume : messages.isEmpty() ? List.<Volume>of() : workload.volumes()) {
            if (Lists.any(
                    messages,
                    message -> message.contains("for volume \"" + volume.name() + "\"")
                            && (message.contains("hostPath type check failed")
                                    || message.matches(
                                            "(?s).*((secret|configmap) \".*\" not found|references non-existent).*")))) {
                failures.add(new StartFailure.Unmountable(volume));
            }
        }
        return failures;
    }

    static List<StartFailure> ofContainer(
            Workload workload, Container container, Environment environment, Snapshot snapshot) {
        List<StartFailure> failures = new ArrayList<>(Lists.map(
                EnvironmentSources.missing(workload, container, snapshot),
                source -> new StartFailure.Missing(container, source)));
        for (VolumeMount mount : container.mounts()) {
            Field<String> expression = mount.subPath();
            if (expression != null
                    && expression.name().equals("subPathExpr")
                    && !PodStatus.started(workload, container)) {
                VARIABLE.matcher(expression.value())
                        .results()
                        .map(variable -> variable.group(1))
                        .filter(name -> environment.emptyForKubelet(name)
                                && !Environment.SERVICE_VARIABLE.matcher(name).matches())
                        .findFirst()
                        .ifPresent(name -> failures.add(new StartFailure.UnsetVariable(
                                container, mount, name, environment.doubtsOfAbsence(name))));
            }
        }
        return failures;
    }
}
