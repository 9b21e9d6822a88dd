package dev.secperm.plugin.live;

import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.host.Failure;
import dev.secperm.workload.EmbeddedPods;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects that a command line names in kubectl's ways: {@code TYPE NAME...}, {@code TYPE/NAME...} or {@code TYPE[,TYPE]}. */
public record Targets(List<Target> all, @Nullable String selector, boolean allNamespaces) {
    public static final List<Kind> TYPES = Stream.concat(
                    Arrays.stream(Kind.values()).filter(Kind::runsPods),
                    Stream.of(
                            Kind.SERVICE_ACCOUNT,
                            Kind.ROLE,
                            Kind.ROLE_BINDING,
                            Kind.CLUSTER_ROLE,
                            Kind.CLUSTER_ROLE_BINDING))
            .toList();

    /** An empty name stands for all of the type. The kind is null where only the cluster can tell what the type means. */
    public record Target(@Nullable Kind kind, String type, String name) {}

    public static Targets parse(List<String> words, @Nullable String selector, boolean allNamespaces) {
        List<Target> targets = new ArrayList<>();
        if (words.get(0).contains("/")) {
            for (String word : words) {
                String[] parts = word.split("/", -1);
                if (parts.length != 2 || parts[1].isEmpty()) {
                    throw Failure.usage("\"" + word + "\" is not TYPE/NAME"
                            + (word.contains(".") || word.endsWith("/") ? "; to explain a file, use -f" : ""));
                }
                targets.add(new Target(kind(parts[0], word), parts[0], parts[1]));
            }
        } else {
            List<String> names = words.size() == 1 ? List.of("") : words.subList(1, words.size());
            if (words.size() > 1 && names.contains("")) {
                throw Failure.usage("a name may not be empty");
            }
            for (String type : words.get(0).split(",", -1)) {
                names.forEach(name -> targets.add(new Target(kind(type, words.get(0)), type, name)));
            }
        }
        if ((selector != null || allNamespaces) && !targets.get(0).name().isEmpty()) {
            throw Failure.usage("a name cannot be combined with " + (allNamespaces ? "-A; use -n" : "-l"));
        }
        return new Targets(targets.stream().distinct().toList(), selector, allNamespaces);
    }

    private static @Nullable Kind kind(String type, String word) {
        Kind kind = Kind.named(type);
        if (kind != null && TYPES.contains(kind)) {
            return kind;
        }
        if (word.matches(".*\\.(ya?ml|json)")) {
            throw Failure.usage("to explain a file, use -f " + word);
        }
        if (kind != null || !type.matches("[A-Za-z][A-Za-z0-9.-]*")) {
            throw notExplained(type);
        }
        return null;
    }

    private static Failure notExplained(String type) {
        return Failure.usage("\"" + type + "\" is not a type that secperm explains; use one of "
                + TYPES.stream().map(Kind::singular).collect(Collectors.joining(", "))
                + ", or a custom resource that runs pods");
    }

    /** Whether each is given by its name. */
    public boolean named() {
        return !all.get(0).name().isEmpty();
    }

    /** Whether all pods of the cluster, or all with some labels, are asked for. */
    public boolean survey() {
        return allNamespaces && all.size() == 1 && all.get(0).kind() == Kind.POD;
    }

    /** Fetches the targets. One that does not exist becomes an error, and the others are still handed over. */
    public void fetch(ApiClient api, Discovery discovery, Consumer<Resource> found, Consumer<InputError> errors) {
        String namespace = allNamespaces ? "" : api.namespace();
        for (Target target : all) {
            Kind kind = target.kind();
            Resource type = kind == null ? discovery.named(target.type()) : Resource.of(kind, "", "", Mapping.EMPTY);
            ApiPath collection = type == null ? null : discovery.collection(type.inNamespace(namespace));
            if (type == null || collection == null) {
                throw notExplained(target.type());
            }
            Consumer<Mapping> add = body -> found.accept(
                    explainable(Resource.of(body, type.apiVersion(), type.ref().kind(), namespace), target));
            Reply reply;
            if (target.name().isEmpty()) {
                reply = api.list(
                        selector == null ? collection : collection.with("labelSelector", selector),
                        ApiClient.OBJECTS,
                        add);
            } else {
                reply = api.await(api.start(collection.child(target.name()), ApiClient.OBJECTS));
                Optional.of(reply).filter(Reply::ok).map(Reply::body).ifPresent(add);
            }
            if (reply.notFound()) {
                errors.accept(new InputError(
                        null,
                        target.name().isEmpty()
                                ? "the cluster has no "
                                        + Kind.pluralOf(type.ref().kind())
                                : new ObjectRef(
                                                        type.ref().kind(),
                                                        kind == null || kind.namespaced() ? namespace : "",
                                                        target.name())
                                                .display()
                                        + " does not exist"));
            } else if (!reply.ok()) {
                throw reply.code() == 400 ? Failure.usage(reply.message()) : Failure.cluster(reply.message());
            }
        }
    }

    private static Resource explainable(Resource object, Target target) {
        if (target.kind() == null && !Pods.areRunBy(object) && !EmbeddedPods.suggested(object)) {
            throw notExplained(target.type());
        }
        return object;
    }

    /** {@code TYPE/NAME}, with the group of a custom resource, whose kind may be another's too. */
    public static String wordFor(Resource object) {
        String group = object.kind() == null ? Kind.groupOf(object.apiVersion()) : "";
        return object.ref().kind().toLowerCase(Locale.ROOT) + (group.isEmpty() ? "" : "." + group) + "/"
                + object.ref().name();
    }
}
