package dev.secperm.usecase;

import dev.secperm.admission.Admission;
import dev.secperm.admission.Replay;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.files.FileModel;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code admit}: takes each object, and each workload's pod, through admission. With a cluster, its dry run outranks the replay. */
public record Admit(
        Runner runner,
        Input input,
        Request.Operation operation,
        @Nullable Cluster cluster) {
    /** The pod is null unless the object has been admitted and makes pods. */
    public record Result(
            Resource subject, Admission object, @Nullable Admission pod) {
        public List<Admission> admissions() {
            return pod == null ? List.of(object) : List.of(object, pod);
        }

        /** A refused object is left as it came. */
        public Mapping admitted() {
            return object.remarks().refusals().isEmpty() ? object.object() : subject.body();
        }

        public Mapping podOrObject() {
            return pod == null
                    ? admitted()
                    : Nodes.mapping(
                            "apiVersion",
                            "v1",
                            "kind",
                            "Pod",
                            "metadata",
                            pod.object()
                                    .mapping("metadata")
                                    .with("name", Nodes.of(subject.ref().name()))
                                    .with("namespace", Nodes.of(subject.ref().namespace())),
                            "spec",
                            pod.object().get("spec"));
        }
    }

    public List<Result> results() {
        Map<ObjectRef, Mapping> old = input.given().stream()
                .collect(Collectors.toMap(Resource::ref, Resource::body, (earlier, later) -> later));
        List<Result> replayed = runner.runEach(
                input.subjects(),
                Lists.WORTH_THREADS,
                (engine, subject) -> replay(
                        subject,
                        engine.on(engine.snapshot().seenFrom(subject)).replay(),
                        old.getOrDefault(subject.ref(), subject.body())));
        return cluster == null ? replayed : Lists.map(replayed, result -> asked(result, cluster));
    }

    /** The input's errors, its bad policies, and the expressions that failed. */
    public List<InputError> errors(List<Result> results) {
        return Stream.of(
                        input.errors(),
                        runner.run(engine -> engine.replay().chain().errors(engine.snapshot())),
                        results.stream()
                                .flatMap(result -> result.admissions().stream())
                                .flatMap(admission -> admission.remarks().errors().stream())
                                .toList())
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** A Secret meets no policy and is sent nowhere, so that no message can quote it. */
    private Result replay(Resource subject, Replay replay, Mapping old) {
        Admission untouched = Admission.untouched(subject.body());
        try {
            Admission object = subject.kind() == Kind.SECRET
                    ? untouched
                    : replay.object(subject, operation, operation == Request.Operation.UPDATE ? old : null);
            List<Workload> workloads =
                    Lists.map(Workload.in(subject.withBody(object.object())), FileModel::requireReadable);
            boolean createsPods = !workloads.isEmpty()
                    && subject.kind() != Kind.POD
                    && object.remarks().refusals().isEmpty();
            return new Result(subject, object, createsPods ? replay.podOfStored(workloads.get(0)) : null);
        } catch (BadInputException e) {
            return new Result(
                    subject,
                    untouched.withRemarks(
                            Remarks.NONE.plus(new Remark.Failure(e.error().about(subject.ref())))),
                    null);
        }
    }

    private static Result asked(Result replayed, Cluster server) {
        Resource subject = replayed.subject();
        if (subject.kind() == Kind.SECRET
                || !replayed.object().remarks().errors().isEmpty()) {
            return replayed;
        }
        Admission object = (subject.kind() == Kind.POD
                        ? server.dryRunPod(Workload.of(subject))
                        : server.dryRun(subject))
                .over(replayed.object());
        return new Result(
                subject,
                object,
                replayed.pod() == null
                        ? null
                        : server.dryRunPod(Workload.of(subject.withBody(object.object())))
                                .over(replayed.pod()));
    }
}
