package dev.secperm.plugin.cli;

import dev.secperm.plugin.delivery.FileEditor;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.live.Targets;
import dev.secperm.plugin.output.FixText;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm fix}. */
@Command(
        name = "fix",
        description = "Find the smallest change that cures each finding, and prove it.",
        customSynopsis = {
            "kubectl secperm fix (TYPE NAME... | TYPE/NAME... | TYPE [-l SELECTOR] [-A]) [--apply | -i] [flags]",
            "       kubectl secperm fix -f FILE|DIR|- [--given FILE|DIR]... [--write | -i] [flags]",
            "       kubectl secperm fix (-k DIR | --chart CHART [--values FILE]...) [--write | -i] [flags]",
            "       kubectl secperm fix apply -f FILE|DIR|- --actor USER [--applier TOOL] [--write | -i] [flags]",
            ""
        },
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "Without --write, --apply or -i nothing is changed. The fixes and their costs go to standard error.",
            "The diff shows unsafe fixes too. --write and --apply make those only with --unsafe.",
            "",
            "Examples:",
            "  kubectl secperm fix -f app.yaml",
            "  kubectl secperm fix -f manifests/ --write",
            "  kubectl secperm fix --chart ./mongodb --values prod.yaml --write",
            "  kubectl secperm fix sts/mongo --apply --unsafe",
            "  helm template CHART | kubectl secperm fix -f - -o yaml --unsafe",
            "",
            "Exit codes: 0 nothing left at --fail-on, 1 something is, 2 bad usage or input, 3 no answer from the cluster."
        })
final class FixCommand implements Action {
    enum Format {
        DIFF,
        YAML,
        PATCH,
        JSON;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    @Mixin
    TargetFlags targets = new TargetFlags();

    @Mixin
    InputFlags input = new InputFlags();

    @Mixin
    ErrorFlags error = new ErrorFlags();

    @Mixin
    CanFlag can = new CanFlag();

    @Mixin
    DryRunFlag dryRun = new DryRunFlag();

    @Option(names = "--narrow", description = "With apply: cut the roles down to what the actor holds.")
    boolean narrow;

    @Option(names = "--write", description = "Edit the files in place.")
    boolean write;

    @Option(names = "--apply", description = "Patch the workloads in the cluster.")
    boolean apply;

    @Option(
            names = {"-i", "--interactive"},
            description = "Ask about each fix, then write or apply those that were accepted.")
    boolean interactive;

    @Option(names = "--unsafe", description = "Also make fixes that change behaviour or rest on an assumption.")
    boolean unsafe;

    @Option(
            names = "--copy-image",
            paramLabel = "IMAGE",
            description = "The image that makes a private copy. Default: the container's own.")
    @Nullable
    String copyImage;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "diff (default), yaml (the whole input, fixed), patch or json.")
    Format format = Format.DIFF;

    @Mixin
    ApplyFlags applyFlags = new ApplyFlags();

    @Option(names = "--grant", description = "With apply: take the narrowest grant, also where a new order would do.")
    boolean grant;

    @Mixin
    VerdictFlags verdict = new VerdictFlags();

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        can.takeClusterScope(targets);
        input.dryRuns = dryRun.server();
        if (apply && dryRun.mode != DryRunFlag.Mode.NONE) {
            throw Failure.usage(
                    "--dry-run changes nothing in the cluster, and --apply does; use -i, which asks first, or -o patch");
        }
        input.pasted = error.read(input, host).plus(can.asRequests());
        input.asked = can.wanted();
        if (error.given() && targets.words.isEmpty() && !input.any()) {
            return fixText(host);
        }
        Targets named = targets.parse("fix", input);
        validate(named != null, host);
        boolean ofApply = applyFlags.asked(targets);
        validateApply(ofApply);
        input.mayFollow = !ofApply && !printsObjects();
        try (Workspace workspace = ofApply
                ? Workspace.ofApply(input, connection, host)
                : new Workspace(input, named, connection, false, host)) {
            return ofApply
                    ? new FixApplyRun(this, workspace, host).run()
                    : new FixRun(this, workspace.withImagesRead(), named != null, host).run();
        }
    }

    private void validateApply(boolean ofApply) {
        if (ofApply ? format == Format.PATCH : grant || narrow) {
            throw Failure.usage(
                    ofApply ? "`fix apply` has no -o patch" : (grant ? "--grant" : "--narrow") + " is for `fix apply`");
        } else if (grant && narrow) {
            throw Failure.usage("choose one of --grant and --narrow");
        } else if (ofApply && delivers() && input.renders()) {
            throw Failure.usage("`fix apply` edits plain manifest files; -o yaml prints what is rendered, fixed");
        }
    }

    private ExitCode fixText(Host host) {
        validate(true, host);
        Workspace found = TextTarget.lookUp(input, connection, host);
        if (found == null) {
            throw Failure.usage("say what to fix, as in `" + TextTarget.next("fix", input.pasted, error) + "`");
        }
        try (found) {
            return new FixRun(this, found.withImagesRead(), true, host).run();
        }
    }

    FileEditor editor(Host host) {
        return new FileEditor(
                host,
                host.terminal().width() > 0 || verdict.colour == VerdictFlags.Colour.ALWAYS
                        ? new FixText(verdict.page(host))::diff
                        : FileEditor.plain(host),
                format != Format.JSON);
    }

    boolean delivers() {
        return write || apply || interactive;
    }

    boolean printsObjects() {
        return format == Format.YAML || format == Format.PATCH;
    }

    private void validate(boolean inCluster, Host host) {
        if (Stream.of(write, apply, interactive).filter(flag -> flag).count() > 1) {
            throw Failure.usage("choose one of --write, --apply and -i");
        } else if (inCluster ? write : apply) {
            throw Failure.usage(
                    write
                            ? "--write edits files; for an object in a cluster, use --apply"
                            : "--apply patches objects in a cluster; for files, use --write");
        } else if (delivers() && input.files.contains("-")) {
            throw Failure.usage("standard input cannot be edited; -o yaml prints it fixed");
        } else if (delivers() && (printsObjects() || (interactive && format != Format.DIFF))) {
            throw Failure.usage("-o " + format + " only prints; leave out --write, --apply and -i");
        } else if (interactive
                && !(host.terminal().hasInput() && host.terminal().width() > 0)) {
            throw Failure.usage("-i needs a terminal; without one, use --write or --apply");
        }
    }
}
