package dev.secperm.admission.request;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.Table;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the API server fills in before any policy sees an object, and again after each change. */
public final class Defaults {
    /** Marks what no manifest or policy asked for, so that it can be taken out again. */
    public static final Provenance BUILT_IN = () -> null;

    static final Mapping TABLE = (Mapping) Nodes.stamp(null, Table.document(Defaults.class, "defaults.yaml"), BUILT_IN);

    private Defaults() {}

    /** The request as the first policy gets it. */
    public static Request of(Request request, Snapshot snapshot) {
        Resource resource = request.resource();
        Mapping body = fields(request, resource.body());
        Mapping old = request.oldObject();
        return new Request(
                resource.withBody(request.createsPod() ? PodPlugins.apply(body, request.namespace(), snapshot) : body),
                request.operation(),
                old == null ? null : old == resource.body() ? body : fields(request, old),
                request.user(),
                request.subresource(),
                request.dryRun());
    }

    /** One version of the request's object, with the defaults of its fields. */
    public static Mapping fields(Request request, Mapping object) {
        Mapping body = request.namespace().isEmpty()
                ? object
                : fill(object, Nodes.mapping("metadata", Nodes.mapping("namespace", request.namespace())));
        Kind kind = request.resource().kind();
        if (kind != null && kind.runsPods() && Pods.templatePath(kind).in(body) instanceof Mapping template) {
            Mapping pod = fill(template, TABLE.mapping("template"));
            if (pod.get("spec") instanceof Mapping spec) {
                Mapping filled = each(
                        spec,
                        "volumes",
                        volume -> volume.fields().size() == 1 ? volume.with("emptyDir", Mapping.EMPTY) : volume);
                for (String list : Pods.CONTAINER_LISTS) {
                    filled = each(filled, list, container -> container(container, kind == Kind.POD ? spec : null));
                }
                pod = pod.with("spec", filled);
            }
            body = fill(Pods.templatePath(kind).set(body, pod), TABLE.mapping(kind.title()));
        }
        return (Mapping) Nodes.stamp(object, body, BUILT_IN);
    }

    /** The spec is null for a template's container, which gets fewer defaults than a pod's. */
    private static Mapping container(Mapping container, @Nullable Mapping spec) {
        boolean latest =
                ImageName.parse(Pointer.of("image").textIn(container)).tag().equals("latest");
        Mapping filled = fill(container, Nodes.mapping("imagePullPolicy", latest ? "Always" : "IfNotPresent"));
        if (spec != null && Pointer.of("resources", "limits").in(container) instanceof Mapping limits) {
            filled = fill(filled, Nodes.mapping("resources", Nodes.mapping("requests", limits)));
        }
        return spec != null && Boolean.TRUE.equals(Nodes.scalar(spec.get("hostNetwork")))
                ? each(filled, "ports", port -> fill(port, Nodes.mapping("hostPort", port.get("containerPort"))))
                : filled;
    }

    /** Sets what is unset, as {@code defaults.yaml} describes. A value of the wrong type is left for its reader to refuse. */
    static Mapping fill(Mapping object, Mapping defaults) {
        Mapping filled = object;
        for (Map.Entry<String, Node> entry : defaults.fields().entrySet()) {
            String key = entry.getKey();
            if (key.endsWith("[]")) {
                filled = each(
                        filled, key.substring(0, key.length() - 2), item -> fill(item, (Mapping) entry.getValue()));
                continue;
            }
            String name = key.endsWith("?") ? key.substring(0, key.length() - 1) : key;
            Node present = object.get(name);
            Node value = present == null && name.equals(key)
                    ? entry.getValue() instanceof Mapping inner ? fill(Mapping.EMPTY, inner) : entry.getValue()
                    : present instanceof Mapping part && entry.getValue() instanceof Mapping inner
                            ? fill(part, inner)
                            : present;
            filled = value == present ? filled : filled.with(name, value);
        }
        return filled;
    }

    /** The holder with each mapping of one of its lists changed. */
    public static Mapping each(Mapping holder, String list, UnaryOperator<Mapping> change) {
        return holder.get(list) instanceof Node.Sequence items
                ? holder.with(
                        list,
                        new Node.Sequence(
                                Lists.map(
                                        items.items(),
                                        item -> item instanceof Mapping mapping ? change.apply(mapping) : item),
                                items.at()))
                : holder;
    }
}
