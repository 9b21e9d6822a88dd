package dev.secperm.manifest;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Collects the objects of any number of files. A bad file or document becomes an error and spoils no other. */
public final class Manifests {
    private static final Pattern TOP_KEY =
            Pattern.compile("(?m)(?:^|[{,]\\s*+(?=\"))[\"']?(apiVersion|kind|metadata)\\b");

    private final String defaultNamespace;
    private final boolean namespaceStated;
    private final List<Resource> resources = new ArrayList<>();
    private final List<InputError> errors = new ArrayList<>();
    private final Map<String, byte[]> files = new LinkedHashMap<>();
    private final Set<String> otherFiles = new LinkedHashSet<>();

    /** The namespace is for objects that name none. It counts as assumed unless the user has stated it. */
    public Manifests(String defaultNamespace, boolean namespaceStated) {
        this.namespaceStated = namespaceStated;
        this.defaultNamespace = defaultNamespace;
    }

    /** Adds a file that is meant to hold manifests. */
    public Manifests add(String file, byte[] bytes) {
        return add(file, bytes, false);
    }

    /** Adds a file that was found in a folder, where values files and the like lie beside the manifests. */
    public Manifests addFound(String file, byte[] bytes) {
        return add(file, bytes, true);
    }

    public void addError(InputError error) {
        errors.add(error);
    }

    public List<Resource> resources() {
        return Collections.unmodifiableList(resources);
    }

    /** The bytes of each file that holds an object. */
    public Map<String, byte[]> files() {
        return Collections.unmodifiableMap(files);
    }

    public List<InputError> errors() {
        return Collections.unmodifiableList(errors);
    }

    /** The files found in folders that hold something other than Kubernetes objects. */
    public Set<String> otherFiles() {
        return Collections.unmodifiableSet(otherFiles);
    }

    private Manifests add(String file, byte[] bytes, boolean found) {
        Documents documents = Documents.read(file, bytes);
        if (found && documents.error() != null && !resemblesManifest(bytes)) {
            otherFiles.add(file);
            return this;
        }
        int before = resources.size();
        for (Node node : documents.nodes()) {
            // A syntax error in a document's first key leaves a scalar behind, which is no second mistake.
            if (node instanceof Node.Null || (documents.error() != null && node instanceof Node.Text)) {
                continue;
            }
            if (found
                    && !(node instanceof Mapping body
                            && Stream.of("apiVersion", "kind", "metadata")
                                            .filter(body::has)
                                            .count()
                                    > 1)) {
                otherFiles.add(file);
            } else {
                addObject(node, "", "");
            }
        }
        if (resources.size() > before) {
            otherFiles.remove(file);
            files.put(file, bytes);
        }
        if (documents.error() != null) {
            errors.add(documents.error());
        }
        return this;
    }

    /** For a file that does not parse. Its encoding may be the fault, so the bytes are searched as they are. */
    private static boolean resemblesManifest(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1)
                .replaceAll("[\\x00\\x80-\\xff]", "")
                .stripTrailing()
                .stripIndent();
        return TOP_KEY.matcher(text)
                        .results()
                        .map(key -> key.group(1))
                        .distinct()
                        .count()
                > 1;
    }

    /** The items of a typed list, such as a PodList, take their version and kind from it. */
    private void addObject(Node node, String listVersion, String listKind) {
        try {
            if (!(node instanceof Mapping body)) {
                throw new BadInputException(node.at(), "not a Kubernetes object, but " + node.typeName());
            }
            String kind = body.text("kind", listKind);
            String apiVersion = body.text("apiVersion", listVersion);
            if (kind.isEmpty() || apiVersion.isEmpty()) {
                throw new BadInputException(
                        body.at(), "not a Kubernetes object: it has no " + (kind.isEmpty() ? "kind" : "apiVersion"));
            }
            if (kind.endsWith("List") && body.fields().containsKey("items")) {
                String itemKind = kind.substring(0, kind.length() - "List".length());
                body.list("items").forEach(item -> addObject(item, itemKind.isEmpty() ? "" : apiVersion, itemKind));
            } else if (OpenShiftTemplate.is(body)) {
                OpenShiftTemplate.objects(body).forEach(item -> addObject(item, "", ""));
            } else {
                Resource read = named(served(Resource.of(body, apiVersion, kind, defaultNamespace)));
                boolean assumed = !namespaceStated
                        && !read.ref().namespace().isEmpty()
                        && (!read.metadata().has("namespace") || helmsDefault(read));
                resources.add(new Resource(read.ref(), apiVersion, read.kind(), body, assumed));
            }
        } catch (BadInputException e) {
            errors.add(e.error());
        }
    }

    /** kubectl refuses an object without a name, and no patch could address it. */
    private static Resource named(Resource object) {
        if (object.kind() != null
                && object.kind() != Kind.CALLER
                && object.ref().name().isEmpty()) {
            throw new BadInputException(
                    object.body().at(), "this " + object.ref().kind() + " has no metadata.name");
        }
        return object;
    }

    /** A mistyped kind would otherwise pass quietly, as one that secperm has no use for. */
    private static Resource served(Resource object) {
        Kind meant = object.kind() != null
                ? null
                : Kind.named(Normalizer.normalize(object.ref().kind(), Normalizer.Form.NFKC)
                        .replaceAll("[^A-Za-z]", ""));
        String group = Kind.groupOf(object.apiVersion());
        // A group with a dot may be a custom one that borrows the name.
        if (meant != null && (group.equals(meant.group()) || !(group + meant.group()).contains("."))) {
            throw new BadInputException(
                    object.body().at(),
                    "no cluster serves the kind \"" + object.ref().kind() + "\" in " + object.apiVersion()
                            + "; did you mean " + meant.title() + " in " + meant.apiVersion() + "?");
        }
        return object;
    }

    /** {@code helm template} writes this namespace when it is given none. */
    private static boolean helmsDefault(Resource object) {
        return object.ref().namespace().equals("default")
                && object.body().at() instanceof Position at
                && at.template() != null;
    }
}
