package dev.secperm.usecase;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.FileError;
import dev.secperm.crash.Messages;
import dev.secperm.crash.PastedText;
import dev.secperm.crash.Sign;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.crash.Confirmations;
import dev.secperm.finding.crash.Signs;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Forbidden;
import dev.secperm.rbac.RefusedRequest;
import dev.secperm.report.Bindings;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the workload and container that each message of a pasted text is about. */
public record PlaceText(PastedText text, @Nullable String container) {
    private static final int PREDICTED = 16;
    private static final int NAMED = 32;

    private record Seat(WorkloadReport report, ContainerFiles files) {}

    /** Adds to what the logs showed. What fits no workload, or several equally well, stays unplaced. */
    public Observations among(List<Resource> subjects, Map<ObjectRef, CrashEvidence> logs, Engine engine) {
        Map<ObjectRef, CrashEvidence> all = new HashMap<>(logs);
        List<WorkloadReport> reports = text.messages().isEmpty()
                ? List.of()
                : subjects.stream().flatMap(subject -> reports(engine, subject)).toList();
        Messages unplaced = Messages.NONE;
        for (FileError error : text.messages().files()) {
            List<Seat> seats = best(
                    reports.stream()
                            .flatMap(report ->
                                    report.files().containers().stream().map(files -> new Seat(report, files)))
                            .filter(seat -> container == null
                                    || seat.files().container().name().equals(container))
                            .toList(),
                    seat -> score(seat, error.in(seat.files())));
            boolean one = seats.stream()
                            .map(seat -> seat.report().workload().ref())
                            .distinct()
                            .count()
                    == 1;
            if (one) {
                ContainerFiles files = seats.get(0).files();
                Messages message = Messages.ofFiles(List.of(CrashEvidence.settled(error, files)));
                add(all, seats.get(0).report(), files.container().name(), message);
            } else {
                unplaced = unplaced.plus(Messages.ofFiles(List.of(error)));
            }
        }
        for (Sign sign : text.messages().signs()) {
            List<WorkloadReport> fitting =
                    best(reports, report -> named(report) + (foresees(report, sign) ? PREDICTED : 0));
            Messages message = Messages.ofSigns(List.of(sign));
            if (fitting.size() == 1) {
                add(all, fitting.get(0), CrashEvidence.WHOLE_POD, message);
            }
            unplaced = fitting.size() == 1 || Lists.any(fitting, report -> foresees(report, sign))
                    ? unplaced
                    : unplaced.plus(message);
        }
        for (RefusedRequest request : text.messages().requests()) {
            List<WorkloadReport> makers = makers(reports, request);
            Messages message = Messages.ofRequests(List.of(request));
            makers.forEach(report -> add(all, report, CrashEvidence.WHOLE_POD, message));
            unplaced = makers.isEmpty() ? unplaced.plus(Messages.ofRequests(ofAccounts(request, subjects))) : unplaced;
        }
        return Observations.ofCrashes(subjects, all, engine.snapshot()).withUnplaced(unplaced);
    }

    /** A request that names no user is that of the accounts which the user has named. */
    private static List<RefusedRequest> ofAccounts(RefusedRequest request, List<Resource> subjects) {
        List<Resource> accounts = Lists.filter(subjects, subject -> subject.kind() == Kind.SERVICE_ACCOUNT);
        return !request.user().isEmpty()
                        || accounts.isEmpty()
                        || (accounts.size() > 1 && request.type() != RefusedRequest.Type.ASKED)
                ? List.of(request)
                : Lists.map(
                        accounts,
                        account -> new RefusedRequest(
                                Forbidden.userOf(account.ref()).name(),
                                request.permission(),
                                request.namespace(),
                                request.type(),
                                request.where()));
    }

    /** Workloads that share the account share the refusal, so the first is enough. */
    private List<WorkloadReport> makers(List<WorkloadReport> reports, RefusedRequest request) {
        List<WorkloadReport> fitting =
                Lists.filter(reports, report -> request.mayBeBy(Bindings.accountOf(report.workload())));
        if (request.type() == RefusedRequest.Type.ASKED) {
            return fitting;
        }
        List<WorkloadReport> named = best(fitting, this::named);
        boolean vague = request.user().isEmpty() || request.user().endsWith(":default");
        return named.size() > 1 && vague ? List.of() : named.stream().limit(1).toList();
    }

    private int score(Seat seat, FileError error) {
        ContainerFiles files = seat.files();
        Mount mount = error.absolute() ? files.mounts().mountOf(error.path()) : null;
        FileUse.Check check = error.check();
        return named(seat.report())
                + (Confirmations.indexOf(seat.report().findings(), files, error) >= 0 ? PREDICTED : 0)
                + (mount == null ? 0 : 8)
                + (Lists.any(
                                files.uses(),
                                use -> check == null
                                        ? error.absolute()
                                                && UnixPaths.within(use.path(), error.path())
                                                && (use.need() == FileUse.Need.ALTER)
                                                        == (error.type() == FileError.Type.ALTER)
                                        : use.check() != null && use.check().program() == check.program())
                        ? 4
                        : 0)
                + (text.words().contains(files.container().name()) ? 2 : 0)
                + (files.container().role() == Container.Role.REGULAR ? 1 : 0);
    }

    private int named(WorkloadReport report) {
        ObjectRef pod = text.pod();
        String name = report.workload().ref().name();
        return pod != null && new PastedText(Messages.NONE, Set.of(pod.name()), null).names(name)
                ? NAMED
                : text.names(name) ? 2 : 0;
    }

    private static boolean foresees(WorkloadReport report, Sign sign) {
        return Lists.any(report.findings(), finding -> finding.type() == Signs.typeOf(sign));
    }

    private static <T> List<T> best(List<T> candidates, ToIntFunction<T> score) {
        int[] scores = candidates.stream().mapToInt(score).toArray();
        int most = IntStream.of(scores).max().orElse(0);
        return IntStream.range(0, scores.length)
                .filter(i -> scores[i] == most)
                .mapToObj(candidates::get)
                .toList();
    }

    private static void add(
            Map<ObjectRef, CrashEvidence> all, WorkloadReport report, String container, Messages message) {
        ObjectRef ref = report.workload().ref();
        all.put(ref, all.getOrDefault(ref, CrashEvidence.NONE).plus(container, message, true));
    }

    /** A malformed workload is skipped here, and reported later, when it is judged. */
    private static Stream<WorkloadReport> reports(Engine engine, Resource subject) {
        try {
            return Lists.map(Workload.in(subject), engine::explain).stream();
        } catch (BadInputException e) {
            return Stream.of();
        }
    }
}
