package dev.secperm.engine;

import dev.secperm.crash.Messages;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.bindings.RequestFindings;
import dev.secperm.finding.crash.AccessDenied;
import dev.secperm.finding.crash.Signs;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Forbidden;
import dev.secperm.rbac.Refusals;
import dev.secperm.rbac.RefusedRequest;
import dev.secperm.rbac.User;
import dev.secperm.report.Bindings;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the refused requests that logs and pasted texts show. */
public record RequestReports(Engine engine) {
    /** The name of the stand-in for a pasted text that belongs to no object. */
    public static final ObjectRef TEXT = new ObjectRef("Error", "", "text");

    /** A refused request, and the container whose log shows it. The container is empty where it is not known. */
    public record InContainer(String container, Forbidden refusal) {}

    /** The workload's refused requests, judged for the account that it has now, which a fix may have changed. */
    public List<InContainer> of(Workload workload) {
        List<InContainer> refusals = new ArrayList<>();
        engine.observations()
                .crashOf(workload.ref())
                .byContainer()
                .forEach((container, messages) -> judged(
                                messages.requests(), request -> Bindings.accountOf(workload), workload.resource())
                        .forEach(refusal -> refusals.add(new InContainer(container, refusal))));
        return refusals;
    }

    /** The refused requests of users who run no workload of the input. */
    public List<Forbidden> unplaced() {
        return judged(
                Lists.filter(
                        engine.observations().unplaced().requests(),
                        request -> !request.user().isEmpty()),
                request -> User.subjectNamed(request.user()),
                null);
    }

    WorkloadReport addTo(WorkloadReport report) {
        List<InContainer> refusals = of(report.written());
        if (refusals.isEmpty()) {
            return report;
        }
        Map<Object, Finding> findings = new LinkedHashMap<>();
        refusals.forEach(each -> findings.putIfAbsent(
                List.of(each.refusal().needed(), each.refusal().scope()),
                RequestFindings.of(
                        each.refusal(),
                        report.workload().containers().stream()
                                .filter(container -> container.name().equals(each.container()))
                                .findFirst()
                                .orElse(null))));
        return report.withFindings(Lists.join(List.copyOf(findings.values()), report.findings()).stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList());
    }

    /** What a pasted text shows by itself. */
    public List<ObjectReport> ofText() {
        Messages rest = engine.observations().unplaced();
        List<ObjectReport> reports = new ArrayList<>();
        unplaced().stream()
                .collect(Collectors.groupingBy(
                        Forbidden::who,
                        LinkedHashMap::new,
                        Collectors.mapping(refusal -> RequestFindings.of(refusal, null), Collectors.toList())))
                .forEach(
                        (who, findings) -> reports.add(new ObjectReport(standIn(who), "named in the error", findings)));
        List<Finding> others = Stream.of(
                        Lists.map(rest.files(), AccessDenied::alone),
                        Lists.map(rest.signs(), Signs::alone),
                        Lists.map(
                                Lists.filter(
                                        rest.requests(),
                                        request -> request.user().isEmpty()),
                                RequestFindings::ofSomebody))
                .flatMap(List::stream)
                .toList();
        return others.isEmpty() || engine.snapshot().edited()
                ? reports
                : Lists.plus(reports, new ObjectReport(standIn(TEXT), "what it shows by itself", others));
    }

    private List<Forbidden> judged(
            List<RefusedRequest> requests, Function<RefusedRequest, ObjectRef> who, @Nullable Resource from) {
        return requests.stream()
                .flatMap(request -> new Refusals((from == null
                                        ? engine
                                        : engine.on(engine.snapshot().seenFrom(from)))
                                .rbac())
                        .of(who.apply(request), request).stream())
                .filter(refusal -> !(refusal.stale()
                        && (engine.snapshot().edited() || refusal.request().type() == RefusedRequest.Type.ASKED)))
                .toList();
    }

    private static Resource standIn(ObjectRef ref) {
        return new Resource(ref, "v1", null, Mapping.EMPTY);
    }
}
