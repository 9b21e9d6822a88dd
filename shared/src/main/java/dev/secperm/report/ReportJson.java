package dev.secperm.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.secperm.admission.Admission;
import dev.secperm.admission.request.Remarks;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Confidential;
import dev.secperm.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a report in the published JSON shape, to a generator of any format. */
public final class ReportJson {
    private interface Part<T> {
        void write(T value) throws IOException;
    }

    private final JsonGenerator out;

    private ReportJson(JsonGenerator out) {
        this.out = out;
    }

    /** {@code more} holds the fields that a command adds. */
    public static void write(Report report, Mapping more, JsonGenerator out) throws IOException {
        write(printer -> report, more, out);
    }

    /** For a run that may hand over its workloads as they come. */
    public static void write(Function<WorkloadPrinter, Report> run, Mapping more, JsonGenerator out)
            throws IOException {
        ReportJson json = new ReportJson(out);
        json.start();
        Report report = run.apply(workload -> () -> {
            try {
                json.workload(workload);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        json.report(report, report);
        json.fields(more);
        out.writeEndObject();
    }

    public static void write(ImpactReport impact, JsonGenerator out) throws IOException {
        ReportJson json = new ReportJson(out);
        json.start();
        json.report(impact.difference(), impact.after());
        json.objects("cured", impact.cured(), entry -> json.finding(entry.object(), entry.finding()));
        json.objects("groups", impact.groups(), group -> {
            json.text("effect", group.effect().label());
            json.text("cause", group.cause());
            json.tree("objects", group.objects());
        });
        json.number("judged", (long) impact.after().workloads().size());
        out.writeEndObject();
    }

    private void start() throws IOException {
        out.writeStartObject();
        text("apiVersion", "secperm.dev/v1alpha1");
        text("kind", "Report");
        out.writeArrayFieldStart("workloads");
    }

    /**
     * {@code report} may be a part of {@code whole}, as with {@code impact}. The lists of what was not checked come
     * from the whole.
     */
    private void report(Report report, Report whole) throws IOException {
        for (WorkloadReport workload : report.workloads()) {
            workload(workload);
        }
        out.writeEndArray();
        fields(report.bindings().json());
        objects("objects", report.objects(), object -> {
            text("object", object.resource().ref());
            text("apiVersion", object.resource().apiVersion());
            text("summary", object.summary());
        });
        objects("findings", report.findings().toList(), entry -> finding(entry.object(), entry.finding()));
        objects("ignored", report.ignored(), entry -> finding(entry.object(), entry.finding()));
        objects("unknowns", report.unknowns(), unknown -> {
            text("object", unknown.object());
            text("what", unknown.what());
            text("settledBy", unknown.settledBy());
        });
        objects(
                "notEvaluated",
                whole.outlines().stream()
                        .flatMap(outline ->
                                outline.notEvaluated().stream().map(entry -> Map.entry(outline.workload(), entry)))
                        .toList(),
                entry -> {
                    text("object", entry.getValue().policy());
                    text("workload", entry.getKey());
                    text("reason", entry.getValue().reason());
                    flag("mutates", entry.getValue().mutates());
                });
        Coverage coverage = Coverage.of(whole);
        tree(
                "notChecked",
                Nodes.mapping(
                        "objects",
                        coverage.objects(),
                        "images",
                        coverage.images(),
                        "policies",
                        coverage.policies(),
                        "admission",
                        coverage.noPolicies()));
        objects("summary", FindingCount.of(report), tally -> {
            text("id", tally.type().id());
            text("severity", tally.severity().label());
            out.writeNumberField("objects", tally.objects());
        });
        objects("errors", report.errors(), error -> {
            text("message", error.message());
            source(error.at());
        });
    }

    private void workload(WorkloadReport report) throws IOException {
        Workload workload = report.workload();
        out.writeStartObject();
        text("object", report.subject().ref());
        text("apiVersion", report.subject().apiVersion());
        if (report.replicas() != null) {
            tree("pods", report.replicas().pods());
        }
        source(report.subject().body().at());
        deployedBy(report.subject());
        if (report.stuck() != null) {
            text("stuck", report.stuck());
        }
        text("os", workload.windows() ? "windows" : "linux");
        out.writeObjectFieldStart("admission");
        admission(report.admission(), workload.stored());
        out.writeEndObject();
        objects("containers", report.files().containers(), container -> container(report, container));
        out.writeEndObject();
    }

    private void admission(Admission admission, boolean stored) throws IOException {
        Remarks remarks = admission.remarks();
        flag("allowed", stored ? Boolean.TRUE : admission.allowed());
        text("policy", remarks.winner());
        objects("changes", admission.changes(), change -> {
            text("op", change.difference().op());
            text("path", change.difference().path());
            Difference shown = Confidential.masked(change.difference());
            tree("value", shown.value());
            tree("previous", shown.previous());
            text("by", change.by().by());
            text("evidence", change.by().evidence().label());
            tree("suspects", change.by().suspects());
        });
        objects("choices", remarks.choices(), choice -> {
            text("policy", choice.policy());
            flag("won", choice.won());
            text("reason", choice.why());
        });
        objects("violations", remarks.violations(), check -> {
            text("by", check.by());
            text("action", check.action().label());
            text("message", check.message());
        });
        tree("warnings", remarks.warnings());
        causes(remarks.context());
    }

    private void tree(String name, @Nullable Object value) throws IOException {
        out.writeFieldName(name);
        JsonWriter.write(Nodes.of(value), out);
    }

    private void container(WorkloadReport report, ContainerFiles container) throws IOException {
        Identity identity = container.identity();
        text("name", container.container().name());
        text("role", container.container().role().name().toLowerCase(Locale.ROOT));
        number("uid", identity.uid());
        number("gid", identity.gid());
        out.writeFieldName("groups");
        if (identity.gid() == null) {
            out.writeNull();
        } else {
            long[] groups =
                    identity.knownGroups().stream().mapToLong(Long::longValue).toArray();
            out.writeArray(groups, 0, groups.length);
        }
        out.writeFieldName("capabilities");
        if (identity.credentials().isRoot() == Truth.UNKNOWN) {
            out.writeNull();
        } else {
            List<String> held = identity.credentials().isRoot() == Truth.YES
                    ? identity.credentials().capabilities().names()
                    : List.of();
            out.writeArray(held.toArray(new String[0]), 0, held.size());
        }
        flag("readOnlyRootFilesystem", container.container().readOnlyRootFilesystem());
        List<String> unread = report.unreadPaths(container);
        if (!unread.isEmpty()) {
            text("imagePath", unread.get(0));
        }
        flag("imageRead", container.image().wasRead());
        causes(identity.because());
        objects("files", report.filesOf(container), file -> file(container, file));
    }

    private void file(ContainerFiles container, FileEntry file) throws IOException {
        boolean missing = file.presence() == FileEntry.Presence.MISSING;
        text("path", file.path());
        stat(file.stat());
        flag(
                "readable",
                missing ? Boolean.FALSE : container.can(Access.READ, file).reported());
        flag("writable", container.can(Access.WRITE, file).reported());
        flag(
                "executable",
                missing ? Boolean.FALSE : container.can(Access.EXECUTE, file).reported());
        text("volume", file.volume());
        if (missing) {
            flag("missing", true);
        }
        Stat predicted = file.predicted();
        if (predicted != null) {
            out.writeObjectFieldStart("predicted");
            stat(predicted);
            out.writeEndObject();
        }
        causes(file.inode().because());
    }

    private void stat(Stat stat) throws IOException {
        text(
                "type",
                stat.type() == Stat.Type.UNKNOWN ? null : stat.type().name().toLowerCase(Locale.ROOT));
        text("mode", stat.mode().exact() == null ? null : stat.mode());
        number("uid", Stat.known(stat.uid()));
        number("gid", Stat.known(stat.gid()));
    }

    private void finding(Resource object, Finding finding) throws IOException {
        text("id", finding.type().id());
        text("severity", finding.severity().label());
        text("object", object.ref());
        text("apiVersion", object.apiVersion());
        text("container", finding.place().container());
        text("path", finding.place().path());
        text("volume", finding.place().volume());
        text("message", finding.message());
        tree("conditions", Lists.map(finding.conditions(), Condition::text));
        text("help", finding.help());
        source(finding.place().source());
        deployedBy(object);
        causes(finding.because());
    }

    private void deployedBy(Resource object) throws IOException {
        if (!object.deployedBy().isEmpty()) {
            text("deployedBy", object.deployedBy());
        }
    }

    private void causes(List<Cause> causes) throws IOException {
        objects("because", causes, cause -> {
            text("text", cause.text());
            text("evidence", cause.evidence().label());
            text("object", cause.object());
            source(cause.source());
        });
    }

    private void source(@Nullable Provenance provenance) throws IOException {
        Position at = Provenance.positionOf(provenance);
        if (at == null) {
            out.writeNullField("source");
            return;
        }
        out.writeObjectFieldStart("source");
        text("file", at.file());
        out.writeNumberField("line", at.line());
        out.writeNumberField("column", at.column());
        if (at.template() != null) {
            text("template", at.template());
        }
        out.writeEndObject();
    }

    private <T> void objects(String name, List<T> items, Part<T> part) throws IOException {
        out.writeArrayFieldStart(name);
        for (T item : items) {
            out.writeStartObject();
            part.write(item);
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    private void fields(Mapping more) throws IOException {
        for (String name : more.fields().keySet()) {
            tree(name, more.get(name));
        }
    }

    private void text(String name, @Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNullField(name);
        } else {
            out.writeStringField(name, value.toString());
        }
    }

    private void number(String name, @Nullable Long value) throws IOException {
        if (value == null) {
            out.writeNullField(name);
        } else {
            out.writeNumberField(name, value.longValue());
        }
    }

    private void flag(String name, @Nullable Boolean value) throws IOException {
        if (value == null) {
            out.writeNullField(name);
        } else {
            out.writeBooleanField(name, value);
        }
    }
}
