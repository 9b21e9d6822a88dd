package dev.secperm.files.commands;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Unknown;
import dev.secperm.image.Accounts;
import dev.secperm.image.ImageFacts;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.shell.run.Texts;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables of a container whose values can be known. A Secret's never are. */
public final class Environment {
    /** Longer values are not substituted, so that variables which double each other cannot grow without bound. */
    static final int LONGEST_SUBSTITUTION = 4096;

    /** The kubelet adds these for the namespace's Services. */
    public static final Pattern SERVICE_VARIABLE = Pattern.compile(".*_(SERVICE_(HOST|PORT)(_.*)?|PORT(_[0-9]+_.*)?)");

    private final Map<String, Field<String>> values = new LinkedHashMap<>();
    private final Set<String> opaque = new HashSet<>();
    private final Set<String> fromImage = new HashSet<>();
    private final List<String> unread = new ArrayList<>();
    private final List<Unknown> unknowns = new ArrayList<>();
    private final List<Field<String>> all;
    private boolean complete;

    public Environment(
            Workload workload, Container container, ImageFacts image, @Nullable Long uid, Snapshot snapshot) {
        complete = image.wasRead();
        KnownImage usual = image.usual();
        for (Mapping from : container.node().mappings("envFrom")) {
            // A Secret gives only names, which matter only where the image or a subPathExpr heeds some.
            if (from.has("configMapRef")
                    || image.wasRead()
                    || (usual != null && usual.heedsVariables())
                    || Lists.any(container.mounts(), mount -> mount.node().has("subPathExpr"))) {
                addAll(from, workload, snapshot);
            }
        }
        for (Mapping variable : container.node().mappings("env")) {
            String name = variable.requiredText("name", "a variable").value();
            Field<String> value = variable.textField("value");
            if (variable.has("valueFrom")) {
                set(name, indirect(variable.mapping("valueFrom"), workload, snapshot));
            } else {
                set(
                        name,
                        new Field<>(
                                name,
                                value == null ? "" : expand(value.value()),
                                "",
                                value == null ? variable.at() : value.at()));
            }
        }
        // The kubelet cannot see the image's variables, so they take no part in the expansions above.
        image.env().forEach(this::addFromImage);
        Accounts accounts = image.accounts();
        if (accounts != null) {
            addFromImage(
                    "HOME",
                    Optional.ofNullable(accounts.withUid(uid))
                            .map(Accounts.Account::home)
                            .orElse("/"));
        }
        all = List.copyOf(values.values());
    }

    private Environment(Environment before, Map<String, @Nullable Field<String>> assigned, Predicate<String> removed) {
        values.putAll(before.values);
        opaque.addAll(before.opaque);
        unread.addAll(before.unread);
        fromImage.addAll(before.fromImage);
        assigned.forEach(this::set);
        values.keySet().removeIf(removed);
        opaque.removeIf(removed);
        all = List.copyOf(values.values());
    }

    /** The variables after a script's changes. A null stands for a value that is not known. */
    Environment changed(Map<String, @Nullable Field<String>> assigned, Predicate<String> removed) {
        return assigned.isEmpty()
                        && values.keySet().stream().noneMatch(removed)
                        && opaque.stream().noneMatch(removed)
                ? this
                : new Environment(this, assigned, removed);
    }

    public List<Unknown> unknowns() {
        return unknowns;
    }

    public List<Field<String>> all() {
        return all;
    }

    /** What must be true for a variable to have the value that is known. */
    public List<Condition> doubts(Field<String> variable) {
        return variable.at() != null ? List.of() : doubtsOfAbsence(variable.name());
    }

    public boolean has(String name) {
        return values.containsKey(name) || opaque.contains(name);
    }

    public @Nullable Field<String> field(String name) {
        return values.get(name);
    }

    public @Nullable String value(String name) {
        Field<String> field = values.get(name);
        return field == null ? null : field.value();
    }

    /** Expands {@code $(NAME)} as the kubelet does: {@code $$} is a dollar sign, and an unknown name stays as written. */
    public String expand(String text) {
        if (text.indexOf('$') < 0) {
            return text;
        }
        StringBuilder expanded = new StringBuilder();
        int lastClose = text.lastIndexOf(')');
        int i = 0;
        while (i < text.length()) {
            if (text.startsWith("$(", i) && i < lastClose) {
                int close = text.indexOf(')', i);
                String value = value(text.substring(i + 2, close));
                expanded.append(
                        value == null || value.length() > LONGEST_SUBSTITUTION ? text.substring(i, close + 1) : value);
                i = close + 1;
            } else {
                expanded.append(text.charAt(i));
                i += text.startsWith("$$", i) ? 2 : 1;
            }
        }
        return expanded.toString();
    }

    private void addAll(Mapping from, Workload workload, Snapshot snapshot) {
        boolean secret = from.has("secretRef");
        String name = from.mapping(secret ? "secretRef" : "configMapRef").text("name", "");
        String prefix = from.text("prefix", "");
        Query source = Query.one(secret ? Kind.SECRET : Kind.CONFIG_MAP, workload.namespace(), name);
        Lookup lookup = name.isEmpty() ? new Lookup.Absent() : snapshot.find(source);
        if (lookup instanceof Lookup.Found found) {
            Mapping data = data(found.resource());
            data.fields().keySet().forEach(key -> set(prefix + key, secret ? null : data.textField(key)));
        } else if (!(lookup instanceof Lookup.Absent)) {
            complete = false;
            if (prefix.isEmpty()) {
                unread.add(source.kind().title() + " " + name);
            }
        }
    }

    private void set(String name, @Nullable Field<String> value) {
        if (value == null) {
            values.remove(name);
            opaque.add(name);
        } else {
            values.put(name, new Field<>(name, value.value(), value.value(), value.at()));
        }
    }

    private @Nullable Field<String> indirect(Mapping from, Workload workload, Snapshot snapshot) {
        Mapping keyRef = from.mapping("configMapKeyRef");
        if (keyRef.has("key")) {
            return configMap(keyRef, workload, snapshot).textField(keyRef.text("key", ""));
        }
        return switch (from.mapping("fieldRef").text("fieldPath", "")) {
            case "metadata.namespace" -> new Field<>("", workload.namespace(), "", from.at());
            case "metadata.name" ->
                workload.resource().kind() == Kind.POD
                        ? workload.resource().metadata().textField("name")
                        : null;
            default -> null;
        };
    }

    private Mapping configMap(Mapping reference, Workload workload, Snapshot snapshot) {
        String name = reference.text("name", "");
        Resource found = name.isEmpty()
                ? null
                : snapshot.find(Query.one(Kind.CONFIG_MAP, workload.namespace(), name))
                        .orNull();
        return found == null ? Mapping.EMPTY : data(found);
    }

    private Mapping data(Resource source) {
        if (SavedSnapshot.lacksValues(source)) {
            unknowns.add(SavedSnapshot.unknownValues(source));
        }
        return source.body().mapping("data");
    }

    /** What must be true for the pod not to set a variable that it is not seen to set. */
    public List<Condition> doubtsOfAbsence(String name) {
        return has(name) && !fromImage.contains(name)
                ? List.of()
                : Lists.map(unread, source -> Premise.VARIABLE_UNSET.of(source, name));
    }

    /** The kubelet does not see the image's variables. */
    public boolean emptyForKubelet(String name) {
        return !has(name) || fromImage.contains(name) || "".equals(value(name));
    }

    private void addFromImage(String name, String value) {
        if (!has(name)) {
            values.put(name, new Field<>(name, value, value, null));
            fromImage.add(name);
        }
    }

    /** A variable as a script finds it; null if it is known to be unset. */
    @Nullable
    String forShell(String name) {
        String value = value(name);
        return value != null
                ? withUnknowns(value)
                : complete && !has(name) && !SERVICE_VARIABLE.matcher(name).matches() ? null : Texts.UNKNOWN;
    }

    /** What the kubelet or a template has yet to fill in is unknown. */
    static String withUnknowns(String text) {
        return text.indexOf('$') < 0 ? text : text.replaceAll("\\$\\([\\w.-]+\\)|\\$\\{[^{}]+}", Texts.UNKNOWN);
    }
}
