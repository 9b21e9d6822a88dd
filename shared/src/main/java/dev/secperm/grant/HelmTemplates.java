package dev.secperm.grant;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.rbac.Binding;
import dev.secperm.workload.Pods;
import java.util.Objects;

/**
 * A plan as a chart's template. Objects exist only when RBAC is on, and a level's only once its policy has a name.
 *
 * @param renderedAs the release whose name the input's own names start with
 * @param namespace the one that the input was rendered for
 */
public record HelmTemplates(Plan plan, String valuesKey, String renderedAs, String namespace) {
    private static final String RELEASE = "@@release@@";
    private static final String NAMESPACE = "@@namespace@@";
    private static final String POLICY = "@@policy@@";

    public String text() {
        StringBuilder text = new StringBuilder("# Add to values.yaml:\n#\n# rbac:\n#   create: true\n#   " + valuesKey
                + ":\n#     nonprivileged: \"\"\n#     privileged: \"\"\n");
        plan.changes().stream()
                .filter(change -> Objects.requireNonNull(change.getKey().kind()).runsPods())
                .forEach(change -> text.append("#\n# With RBAC on, ")
                        .append(literal(change.getKey().ref().display().replaceAll("\\p{Cntrl}", " ")))
                        .append(" needs serviceAccountName: RELEASE")
                        .append(literal(suffix(Pods.account(Pods.templatePath(Objects.requireNonNull(
                                                change.getKey().kind()))
                                        .mappingIn(change.getValue())))
                                .replaceAll("\\p{Cntrl}", " ")))
                        .append('\n'));
        text.append("{{- $rbac := .Values.rbac | default dict }}\n{{- $policies := get $rbac \"")
                .append(valuesKey)
                .append("\" | default dict }}\n{{- if $rbac.create }}\n");
        for (Plan.Addition addition : plan.additions()) {
            RequiredPolicy need = addition.uses();
            String policy = need == null ? "" : "$policies." + need.name();
            String yaml = literal(YamlWriter.block(templated(addition)))
                    .replaceAll("'" + RELEASE + "([^'\\n]*)'", "{{ print .Release.Name `$1` | quote }}")
                    .replace("-" + NAMESPACE + "-", "-` .Release.Namespace `-")
                    .replace("'" + NAMESPACE + "'", "{{ .Release.Namespace | quote }}")
                    .replace("'" + POLICY + "'", "{{ " + policy + " | quote }}");
            text.append(need == null ? "---\n" + yaml : "{{- if " + policy + " }}\n---\n" + yaml + "{{- end }}\n");
        }
        return text.append("{{- end }}\n").toString();
    }

    private Mapping templated(Plan.Addition addition) {
        Resource object = addition.object();
        Mapping body = Pointer.of("metadata", "name")
                .set(object.body(), carried(object.ref().name()));
        body = !object.ref().namespace().equals(namespace)
                ? body
                : Pointer.of("metadata", "namespace").set(body, Nodes.of(NAMESPACE));
        if (object.kind() == Kind.ROLE) {
            return Pointer.of("rules", "0", "resourceNames", "0").set(body, Nodes.of(POLICY));
        } else if (!body.has("subjects")) {
            return body;
        }
        Binding binding = Binding.of(object);
        ObjectRef account = binding.subjects().get(0).ref();
        body = Pointer.of("metadata", "name").set(body, bindingName(object.ref(), account));
        body = Pointer.of("subjects", "0", "namespace").set(body, Nodes.of(NAMESPACE));
        body = ofRelease(account) ? Pointer.of("subjects", "0", "name").set(body, carried(account.name())) : body;
        return ofRelease(binding.role())
                ? Pointer.of("roleRef", "name").set(body, carried(binding.role().name()))
                : body;
    }

    /**
     * The name of a copied binding ends in {@code -ACCOUNT} or, outside the account's namespace, in {@code
     * -NAMESPACE-ACCOUNT}.
     */
    private Node bindingName(ObjectRef binding, ObjectRef account) {
        boolean outside = !binding.namespace().equals(account.namespace());
        String ending = (outside ? "-" + account.namespace() : "") + "-" + account.name();
        if (!binding.name().endsWith(ending)) {
            return carried(binding.name());
        }
        String stem = binding.name().substring(0, binding.name().length() - ending.length());
        return Nodes.of(RELEASE + suffix(stem) + (outside ? "-" + NAMESPACE : "") + suffix(account.name()));
    }

    private boolean ofRelease(ObjectRef ref) {
        return (ref.name() + "-").startsWith(renderedAs + "-")
                || plan.additions().stream()
                        .anyMatch(addition -> addition.object().ref().equals(ref));
    }

    private Node carried(String name) {
        if (!name.matches("[-a-zA-Z0-9.:_]+")) {
            throw new BadInputException(null, "\"" + name + "\" cannot be part of a templated name");
        }
        return Nodes.of(RELEASE + suffix(name));
    }

    private String suffix(String name) {
        return (name + "-").startsWith(renderedAs + "-") ? name.substring(renderedAs.length()) : "-" + name;
    }

    /** Keeps Helm from acting on braces in a user's text. */
    private static String literal(String text) {
        return text.replace("{{", "{{ \"{{\" }}");
    }
}
