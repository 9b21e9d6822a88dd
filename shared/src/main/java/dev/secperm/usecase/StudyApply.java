package dev.secperm.usecase;

import dev.secperm.apply.Applier;
import dev.secperm.apply.Apply;
import dev.secperm.apply.Catalog;
import dev.secperm.crash.Messages;
import dev.secperm.engine.BindingReports;
import dev.secperm.engine.Engine;
import dev.secperm.engine.RequestReports;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.bindings.ApplyFindings;
import dev.secperm.finding.crash.Signs;
import dev.secperm.fix.ApplyFix;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.FluxTargets;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.RefusedRequest;
import dev.secperm.rbac.User;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Report;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code explain apply} and {@code fix apply}: plays one tool's writes through RBAC. */
public record StudyApply(
        Runner runner, List<Resource> objects, List<InputError> errors, Function<Engine, Apply> apply) {
    /** A Flux Kustomization in the input names the tool and the actor, unless the user does. */
    public static StudyApply of(
            Runner runner,
            Input input,
            @Nullable Applier stated,
            Catalog catalog,
            boolean live,
            boolean namespaceStated) {
        User named = runner.asFetched().assumptions().actor();
        List<Resource> flux = named != null ? List.of() : Lists.filter(input.all(), FluxTargets::isKustomization);
        if (named == null && (flux.size() > 1 || (flux.isEmpty() && !live))) {
            throw new BadInputException(null, "say who applies, with --actor USER or exactly one Flux Kustomization");
        }
        Applier tool = applier(stated, input, !flux.isEmpty());
        User actor = named != null
                ? named
                : flux.isEmpty() ? runner.run(engine -> User.caller(engine.snapshot())) : actorOf(flux.get(0));
        String target = flux.isEmpty() ? null : flux.get(0).spec().text("targetNamespace");
        List<Resource> objects = input.subjects().stream()
                .filter(object -> flux.isEmpty() || object != flux.get(0))
                .map(object -> object.inNamespace(
                        catalog.namespaced(object)
                                ? Objects.requireNonNullElse(
                                        target, object.ref().namespace())
                                : ""))
                .toList();
        String release = namespaceStated
                ? input.namespace()
                : objects.stream()
                        .map(object -> object.ref().namespace())
                        .filter(name -> !name.isEmpty())
                        .findFirst()
                        .orElse(input.namespace());
        return new StudyApply(
                runner,
                objects,
                input.errors(),
                engine -> new Apply(
                        engine.snapshot(),
                        engine.rbac().defaults(),
                        actor,
                        tool,
                        catalog,
                        release,
                        engine.onOpenShift()));
    }

    public Report report() {
        return runner.run(engine -> withText(BindingReports.ofApply(apply.apply(engine), objects), engine))
                .withEarlierErrors(errors);
    }

    /** A pasted message that matches a predicted finding confirms it. Any other message is judged by itself. */
    private static Report withText(Report report, Engine engine) {
        Messages text = engine.observations().unplaced();
        Map<FindingType, Cause> witnesses = new HashMap<>();
        text.signs().forEach(sign -> witnesses.put(Signs.typeOf(sign), sign.cause()));
        text.requests()
                .forEach(request -> witnesses.put(
                        typeOf(request), Cause.of(request.where() + " shows such a refusal", Evidence.OBSERVED)));
        Set<FindingType> foreseen =
                report.findings().map(entry -> entry.finding().type()).collect(Collectors.toSet());
        Messages rest = new Messages(
                text.files(),
                Lists.filter(text.requests(), request -> !foreseen.contains(typeOf(request))),
                Lists.filter(text.signs(), sign -> !foreseen.contains(Signs.typeOf(sign))));
        List<ObjectReport> objects = Lists.map(
                report.objects(),
                object -> new ObjectReport(
                        object.resource(),
                        object.summary(),
                        Lists.map(
                                object.findings(),
                                finding -> witnesses.containsKey(finding.type())
                                                && report.findings()
                                                                .filter(entry -> entry.finding()
                                                                                .type()
                                                                        == finding.type())
                                                                .count()
                                                        == 1
                                        ? finding.confirmed(Severity.ERROR, witnesses.get(finding.type()))
                                        : finding)));
        return new Report(
                List.of(),
                Lists.join(
                        new RequestReports(new Engine(
                                        engine.snapshot(),
                                        engine.assumptions(),
                                        engine.observations().withUnplaced(rest)))
                                .ofText(),
                        objects),
                report.unobserved(),
                report.errors(),
                report.bindings(),
                report.ignored(),
                report.printed());
    }

    private static FindingType typeOf(RefusedRequest request) {
        return request.type() == RefusedRequest.Type.ESCALATION
                ? ApplyFindings.ESCALATION_REFUSED
                : ApplyFindings.VERB_MISSING;
    }

    public List<ApplyFix> fixes() {
        return runner.run(engine -> ApplyFix.all(apply.apply(engine), objects));
    }

    private static User actorOf(Resource kustomization) {
        String account = kustomization.spec().text("serviceAccountName");
        return User.authenticated(
                (account == null
                                ? User.account("flux-system", "kustomize-controller")
                                : User.account(kustomization.ref().namespace(), account))
                        .name(),
                List.of());
    }

    private static Applier applier(@Nullable Applier stated, Input input, boolean byFlux) {
        List<Resource> kustomizations = Lists.filter(input.all(), FluxTargets::isKustomization);
        boolean force =
                kustomizations.size() == 1 && kustomizations.get(0).spec().isTrue("force");
        return stated != null
                ? new Applier(stated.tool(), stated.version(), force)
                : new Applier(byFlux ? Applier.Tool.FLUX : Applier.Tool.KUBECTL, null, force);
    }
}
