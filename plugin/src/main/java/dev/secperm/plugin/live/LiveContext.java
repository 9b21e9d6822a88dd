package dev.secperm.plugin.live;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.report.Report;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs the engine, fetches side by side whatever it missed, and runs it again until it misses nothing. */
public final class LiveContext {
    /** Enough to hide the latency, and well within what an API server's fairness queues take from one user. */
    private static final int REQUESTS_AT_ONCE = 16;

    private final ApiClient api;
    private final Snapshot snapshot;
    private boolean versionKnown;

    public LiveContext(ApiClient api, Snapshot snapshot, boolean versionGiven) {
        this.api = api;
        this.snapshot = snapshot;
        this.versionKnown = versionGiven;
    }

    public Report complete(Supplier<Report> engine) {
        while (true) {
            CompletableFuture<Reply> version = versionKnown ? null : api.start(ApiPath.VERSION, ApiClient.OBJECTS);
            Report report = engine.get();
            List<Query> wanted = snapshot.takeWanted();
            if (wanted.isEmpty() && version == null) {
                return report;
            }
            for (int i = 0; i < wanted.size(); i += REQUESTS_AT_ONCE) {
                fetch(wanted.subList(i, Math.min(wanted.size(), i + REQUESTS_AT_ONCE)));
            }
            if (version != null) {
                Optional.ofNullable(KubernetesVersion.parse(
                                api.await(version).body().text("gitVersion", "")))
                        .ifPresent(snapshot::setVersion);
                versionKnown = true;
            }
        }
    }

    private void fetch(List<Query> queries) {
        Map<Query, CompletableFuture<Reply>> started = new LinkedHashMap<>();
        for (Query query : queries) {
            if (!ApiPath.canName(query.name()) || !ApiPath.canName(query.namespace())) {
                snapshot.settle(query, new Lookup.Absent());
            } else if (!query.name().isEmpty()) {
                started.put(query, api.start(ApiPath.of(query), ApiClient.OBJECTS));
            }
        }
        for (Query query : queries) {
            if (query.name().isEmpty()) {
                settle(query, api.list(ApiPath.of(query), ApiClient.OBJECTS, body -> add(query, body)));
            }
        }
        started.forEach((query, pending) -> {
            Reply reply = api.await(pending);
            if (reply.ok()) {
                add(query, reply.body());
            }
            settle(query, reply);
        });
    }

    private void add(Query query, Mapping body) {
        snapshot.addBeneath(
                Resource.of(body, query.kind().apiVersion(), query.kind().title(), query.namespace()));
    }

    /** Whatever a successful answer did not add is absent. */
    private void settle(Query query, Reply reply) {
        if (reply.ok() || reply.notFound()) {
            snapshot.settle(query, new Lookup.Absent());
        } else {
            snapshot.settle(
                    query,
                    new Lookup.Withheld(
                            reply.forbidden()
                                    ? "is forbidden to you"
                                    : "could not be read (HTTP " + reply.code() + ")"));
        }
    }
}
