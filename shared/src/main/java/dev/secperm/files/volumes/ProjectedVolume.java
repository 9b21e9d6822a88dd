package dev.secperm.files.volumes;

import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.FailedLookup;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.NearMiss;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A secret, configMap, downwardAPI or projected volume: which files the kubelet writes into it. */
final class ProjectedVolume {
    // Controllers publish these in every namespace, so asking for them would cost a request and tell nothing.
    private static final Set<String> ALWAYS_PUBLISHED = Set.of("kube-root-ca.crt", "openshift-service-ca.crt");

    private static final List<String> TOKEN_SOURCES =
            List.of("serviceAccountToken", "clusterTrustBundle", "podCertificate");
    private static final List<String> TOKEN_PATHS =
            List.of("path", "credentialBundlePath", "keyPath", "certificateChainPath");

    private final Volume volume;
    private final Workload workload;
    private final Snapshot snapshot;
    private final ProjectedFiles files;
    private final SortedMap<String, VolumeState.Entry> entries = new TreeMap<>();
    private final List<MissingSource> missingSources = new ArrayList<>();
    private final List<Unknown> unknowns = new ArrayList<>();
    private VolumeState.@Nullable Entry unnamed;

    ProjectedVolume(Volume volume, Workload workload, Snapshot snapshot) {
        this.volume = volume;
        this.workload = workload;
        this.snapshot = snapshot;
        this.files = new ProjectedFiles(volume, workload, snapshot.version());
    }

    VolumeState setUp() {
        Mapping source = volume.source();
        String label = volume.type() + " volume " + volume.name();
        switch (volume.type()) {
            case "secret" -> label = "Secret " + addObject(Kind.SECRET, source, "secretName");
            case "configMap" -> label = "ConfigMap " + addObject(Kind.CONFIG_MAP, source, "name");
            case "downwardAPI" -> addFields(source);
            default -> source.mappings("sources").forEach(this::addSource);
        }
        if (volume.name().startsWith(ServiceAccountToken.VOLUME)) {
            label = "service account token";
        }
        Backing backing = new Backing(
                Backing.Nature.PROJECTED,
                label,
                true,
                FsGroupHandling.ALWAYS,
                null,
                missingSources,
                unknowns,
                Set.of());
        return new VolumeState(volume, backing, files.root(), entries, unnamed, null, Map.of());
    }

    private void addSource(Mapping source) {
        if (source.has("secret")) {
            addObject(Kind.SECRET, source.mapping("secret"), "name");
        }
        if (source.has("configMap")) {
            addObject(Kind.CONFIG_MAP, source.mapping("configMap"), "name");
        }
        addFields(source.mapping("downwardAPI"));
        for (String kind : TOKEN_SOURCES) {
            Mapping token = source.mapping(kind);
            for (String pathField : token == Mapping.EMPTY ? List.<String>of() : TOKEN_PATHS) {
                if (token.has(pathField)) {
                    add(path(token, pathField), files.token(token));
                }
            }
        }
    }

    private void addFields(Mapping downwardApi) {
        downwardApi.mappings("items").forEach(item -> add(path(item, "path"), files.file(item, null, Mapping.EMPTY)));
    }

    /** Returns the object's name. */
    private String addObject(Kind kind, Mapping source, String nameField) {
        Field<String> name = source.requiredText(nameField, "the " + kind.title() + " of volume " + volume.name());
        Query query = Query.one(kind, workload.namespace(), name.value());
        List<Mapping> items = source.mappings("items");
        boolean optional = source.isTrue("optional");
        boolean published = kind == Kind.CONFIG_MAP && !items.isEmpty() && ALWAYS_PUBLISHED.contains(name.value());
        Lookup lookup = published ? new Lookup.NotGiven() : snapshot.find(query);
        Resource object = lookup.orNull();
        boolean promised = promised(query, object);
        if (object != null && !promised && keysAreFinal(object)) {
            addKeys(object, items, optional);
            return name.value();
        }
        MissingSource absence = published || optional ? null : MissingSource.ofObject(snapshot, query, name);
        if (absence != null) {
            missingSources.add(absence);
        }
        if (optional && lookup instanceof Lookup.Absent && !promised) {
            return name.value();
        }
        items.forEach(item -> add(
                path(item, "path"),
                files.file(item, item.requiredText("key", "an item").value(), Mapping.EMPTY)));
        if (items.isEmpty()) {
            unnamed = files.file(Mapping.EMPTY, null, Mapping.EMPTY);
            noteUnknownKeys(query, lookup, promised);
        }
        return name.value();
    }

    private void noteUnknownKeys(Query query, Lookup lookup, boolean promised) {
        if (lookup.orNull() != null && !promised) {
            unknowns.add(new Unknown(
                    query.ref(),
                    "its keys, since they are filled in after it is applied",
                    "--live, once it is applied"));
        } else if (promised || !(lookup instanceof Lookup.Absent)) {
            unknowns.add(FailedLookup.unknown(snapshot, query, "its keys"));
        }
    }

    private void addKeys(Resource object, List<Mapping> items, boolean optional) {
        Set<String> keys = keys(object);
        Mapping data = object.kind() == Kind.CONFIG_MAP ? object.body().mapping("data") : Mapping.EMPTY;
        if (SavedSnapshot.lacksValues(object)) {
            unknowns.add(SavedSnapshot.unknownValues(object));
        }
        if (items.isEmpty()) {
            keys.forEach(key -> add(key, files.file(Mapping.EMPTY, key, data)));
        }
        for (Mapping item : items) {
            Field<String> key = item.requiredText("key", "an item");
            boolean present = keys.contains(key.value()) || Placeholders.in(key.value());
            if (present || !optional) {
                add(path(item, "path"), files.file(item, key.value(), data));
            }
            if (!present && !optional) {
                missingSources.add(new MissingSource(
                        object.ref(), key.value(), key, true, NearMiss.among(keys, key.value()), null));
            }
        }
    }

    /**
     * Whether the object's keys are all known. A controller fills in an empty object or a token Secret later, and a
     * placeholder may stand for any key.
     */
    static boolean keysAreFinal(Resource object) {
        boolean token =
                "kubernetes.io/service-account-token".equals(object.body().text("type"));
        Set<String> keys = keys(object);
        return object.stored() || !(token || keys.isEmpty() || keys.stream().anyMatch(Placeholders::in));
    }

    static Set<String> keys(Resource object) {
        Set<String> keys = new TreeSet<>(object.body().mapping("data").fields().keySet());
        keys.addAll(object.body().mapping("binaryData").fields().keySet());
        return keys;
    }

    private static String path(Mapping item, String name) {
        Field<String> path = item.requiredText(name, "an item");
        UnixPaths.checkRelative(path);
        String relative = UnixPaths.relative(path.value());
        if (path.value().startsWith("..") || relative.isEmpty()) {
            throw new BadInputException(path.at(), name + " must name a file, and must not start with ..");
        }
        return relative;
    }

    private void add(String path, VolumeState.Entry file) {
        if (Placeholders.in(path)) {
            unnamed = file;
            return;
        }
        entries.put(path, file);
        for (String parent = UnixPaths.parent(path); !parent.isEmpty(); parent = UnixPaths.parent(parent)) {
            entries.computeIfAbsent(parent, unused -> files.directory());
        }
    }

    /** Whether an object in the input, such as a Certificate, will create this one or rewrite the cluster's copy. */
    private boolean promised(Query query, @Nullable Resource object) {
        return snapshot.creatorOf(query) != null && (object == null || object.stored());
    }
}
