package dev.secperm.plugin.cli;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.input.InputFiles;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.live.Discovery;
import dev.secperm.plugin.render.ChartShelf;
import dev.secperm.plugin.render.HelmProgram;
import dev.secperm.plugin.render.KustomizeProgram;
import dev.secperm.plugin.render.KyvernoProgram;
import dev.secperm.plugin.render.LocalDisk;
import dev.secperm.plugin.render.Scratch;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.source.RenderException;
import dev.secperm.source.gitops.Tools;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The programs and charts that one command renders its sources with. Nothing is started before it is needed. */
final class Renderers implements AutoCloseable {
    private static final Duration USUAL_LIMIT = Duration.ofSeconds(60);
    private static final List<String> OPENSHIFT = List.of(
            "security.openshift.io/v1",
            "security.openshift.io/v1/SecurityContextConstraints",
            "route.openshift.io/v1",
            "route.openshift.io/v1/Route");

    final LocalDisk disk;
    final HelmProgram helm;
    final KustomizeProgram kustomize;
    final KyvernoProgram kyverno;
    final ChartShelf charts;
    final Lazy<byte[]> standardInput;
    private final Scratch scratch;
    private final boolean pull;
    private final Lazy<List<String>> helmFlags;

    /** The {@code context} gives Helm the cluster's version, and whether it is OpenShift. */
    Renderers(
            InputFlags flags,
            ConnectionFlags connection,
            Supplier<Engine> context,
            @Nullable Discovery discovery,
            Host host) {
        Duration limit = connection.timeout().isZero() ? USUAL_LIMIT : connection.timeout();
        this.pull = flags.images.settings(host).pull();
        this.disk = new LocalDisk(host);
        this.scratch = new Scratch(host);
        this.helm = new HelmProgram(host, scratch, limit);
        this.kustomize = new KustomizeProgram(host, scratch, limit);
        this.kyverno = new KyvernoProgram(host, scratch, limit);
        this.charts = new ChartShelf(flags.charts.shelves, pull, disk, helm, scratch);
        this.helmFlags = new Lazy<>(() -> capabilities(context.get(), discovery));
        this.standardInput = new Lazy<>(() -> {
            try {
                return InputFiles.bytes(host.in());
            } catch (IOException e) {
                throw new RenderException("cannot read standard input: " + Failure.reason(e));
            }
        });
    }

    List<String> helmFlags() {
        return helmFlags.get();
    }

    Tools tools() {
        return new Tools(helm, kustomize, charts, helmFlags(), pull);
    }

    private static List<String> capabilities(Engine engine, @Nullable Discovery discovery) {
        KubernetesVersion version = engine.snapshot().version();
        List<String> served = Lists.join(
                engine.onOpenShift() ? OPENSHIFT : List.of(), discovery == null ? List.of() : discovery.everyKind());
        return Lists.join(
                List.of("--kube-version=1." + version.minor() + "."
                        + (version.patch() == Integer.MAX_VALUE ? 0 : version.patch())),
                Lists.map(served, api -> "--api-versions=" + api));
    }

    @Override
    public void close() {
        scratch.close();
    }
}
