package dev.secperm.files;

import dev.secperm.evidence.Budget;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.ShellWords;
import dev.secperm.evidence.Truth;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.access.Observation;
import dev.secperm.files.commands.Commands;
import dev.secperm.files.commands.Environment;
import dev.secperm.files.commands.FileWrite;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.identity.Identities;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.ImageRoot;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.mounts.MountListing;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.files.uses.ContainerContext;
import dev.secperm.files.uses.Uses;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.ServiceAccountToken;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.files.volumes.Volumes;
import dev.secperm.image.ImageFacts;
import dev.secperm.image.Images;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Field;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Container;
import dev.secperm.workload.PodStatus;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Volume;
import dev.secperm.workload.VolumeMount;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Predicts a pod's files: sets up its volumes, then takes its containers in the order in which they start. */
public final class FileModel {
    private final Workload workload;
    private final Snapshot snapshot;
    private final Images images;
    private final Budget budget;
    private final List<Field<Long>> volumeGroups = new ArrayList<>();
    private final Set<Unknown> unknowns = new LinkedHashSet<>();
    private final List<StartFailure> startFailures = new ArrayList<>();
    private Map<String, VolumeState> volumes = new LinkedHashMap<>();

    private FileModel(Workload workload, Snapshot snapshot, Images images, Budget budget) {
        this.budget = budget;
        this.workload = workload;
        this.snapshot = snapshot;
        this.images = images;
    }

    /** The observations are by container name, and outrank the prediction. */
    public static PodFiles predict(
            Workload workload, Snapshot snapshot, Images images, Map<String, Observation> observations, Budget budget) {
        if (workload.windows()) {
            return new PodFiles(
                    workload,
                    snapshot.version(),
                    List.of(),
                    List.of(),
                    List.of(),
                    PodStatus.stuck(workload, snapshot),
                    List.of());
        }
        return new FileModel(ServiceAccountToken.mountInto(workload, snapshot), snapshot, images, budget)
                .predict(observations);
    }

    /** For commands that make no prediction, so that they refuse the same mistyped fields as those that do. */
    public static Workload requireReadable(Workload workload) {
        predict(workload, Snapshot.EMPTY, Images.NONE, Map.of(), Budget.UNLIMITED);
        return workload;
    }

    private PodFiles predict(Map<String, Observation> observations) {
        Map<String, Boolean> observed = new HashMap<>();
        for (Container container : workload.containers()) {
            for (VolumeMount mount : container.mounts()) {
                observed.merge(mount.volume(), observations.containsKey(container.name()), Boolean::logicalOr);
            }
        }
        // The kubelet sets up only the volumes that some container mounts.
        for (Volume volume : workload.volumes()) {
            Boolean seen = observed.get(volume.name());
            if (seen != null) {
                add(Volumes.setUp(volume, workload, snapshot), seen);
            }
        }
        List<VolumeState> asSetUp = List.copyOf(volumes.values());
        List<ContainerFiles> containers = new ArrayList<>();
        for (Container container : workload.containers()) {
            containers.add(start(container, observations.get(container.name())));
        }
        return new PodFiles(
                workload,
                snapshot.version(),
                asSetUp,
                containers,
                Lists.join(StartFailures.ofPod(workload, snapshot), startFailures),
                PodStatus.stuck(workload, snapshot),
                List.copyOf(unknowns));
    }

    private void add(VolumeState volume, boolean observed) {
        volumes.put(volume.name(), volume);
        if (!observed) {
            unknowns.addAll(volume.backing().unknowns());
        }
        Field<Long> group = volume.backing().addedGroup();
        if (group != null) {
            volumeGroups.add(group);
        }
    }

    private ContainerFiles start(Container container, @Nullable Observation observation) {
        ImageFacts image = images.of(workload, container);
        Identity identity = new Identities(workload, container, image).resolve(volumeGroups, observation);
        noteUnknownUser(container, image, identity);
        Environment environment = new Environment(workload, container, image, identity.uid(), snapshot);
        unknowns.addAll(environment.unknowns());
        startFailures.addAll(StartFailures.ofContainer(workload, container, environment, snapshot));
        MountTable atStart = new MountTable(
                container,
                ImageRoot.of(container, image, !Pods.onOpenShift(workload.pod())),
                volumes,
                environment::expand,
                null,
                budget);
        Commands.Found found = Commands.of(workload, container, image, identity, environment, volumes, atStart);
        noteUnknownPaths(container, image, found.commands());
        MountTable mounts = found.volumes() == volumes && observation == null
                ? atStart
                : new MountTable(container, found.image(), found.volumes(), environment::expand, observation, budget);
        MountListing listing = new MountListing(mounts);
        ContainerContext context = new ContainerContext(
                container,
                image,
                identity,
                found.environment(),
                found.environmentOf(),
                found.commands(),
                mounts,
                listing.named(Program::looksFor));
        Uses.Found uses = Uses.of(context);
        if (container.role() == Container.Role.INIT) {
            volumes = afterInit(container, identity, found.commands(), mounts, found.volumes());
        }
        keepSubPaths(atStart);
        return new ContainerFiles(
                container,
                image,
                identity,
                mounts,
                listing,
                uses.uses(),
                context.dropped(),
                context.dataDirectories(),
                Lists.join(found.failures(), context.failedHandOvers()),
                uses.needs(),
                Uses.optionalFiles(found.commands()));
    }

    /**
     * Reports an entrypoint's write whose path is not known. Otherwise the report would suggest that the whole
     * entrypoint was judged.
     */
    private void noteUnknownPaths(Container container, ImageFacts image, List<Invocation> commands) {
        (image.wasRead() ? commands : List.<Invocation>of())
                .stream()
                        .filter(command -> command.origin().inImage() && FileWrite.missesPath(command))
                        .findFirst()
                        .ifPresent(command -> unknowns.add(new Unknown(
                                workload.ref(),
                                "whether " + command.name() + " works in "
                                        + command.origin().label() + " in " + container.display()
                                        + ", since a program tells it the path",
                                "the container's log, once it has run")));
    }

    private void noteUnknownUser(Container container, ImageFacts image, Identity identity) {
        if (!image.wasRead()
                && ((identity.uid() == null && identity.uidCause().field() == null)
                        || (identity.gid() == null && identity.gidCause().field() == null))) {
            unknowns.add(new Unknown(
                    workload.ref(),
                    "the user of image " + container.image()
                            + (identity.uid() == null && identity.credentials().notRoot()
                                    ? ", which runAsNonRoot needs to be a number other than 0"
                                    : ""),
                    "--pull, --images, " + (workload.stored() ? "--observe, " : "") + "or --image-user "
                            + ShellWords.quote(container.image() + "=UID:GID")));
        }
    }

    /** The directories that the kubelet made in an emptyDir for one container are there for the next. */
    private void keepSubPaths(MountTable mounts) {
        for (Mount mount : mounts.mounts()) {
            String subPath = mount.subPath();
            VolumeState volume =
                    Objects.requireNonNull(volumes.get(mount.volume().name()));
            if (subPath != null
                    && !mount.whole()
                    && mount.backing().nature() == Backing.Nature.SCRATCH
                    && !volume.entries().containsKey(subPath)) {
                volumes.put(volume.name(), volume.with(subPath, mount.top().inode()));
            }
        }
    }

    /**
     * The volumes after an init container. If its commands are not known and it may be root, it may have changed each
     * writable volume's root.
     */
    private static Map<String, VolumeState> afterInit(
            Container container,
            Identity identity,
            List<Invocation> commands,
            MountTable mounts,
            Map<String, VolumeState> edited) {
        boolean hidden = commands.stream()
                .anyMatch(command -> command.executable().isEmpty()
                        || (command.origin().inImage()
                                ? !Commands.isFollowed(command)
                                : Lists.any(command.words(), word -> word.endsWith(".sh"))));
        Map<String, VolumeState> after = new LinkedHashMap<>(edited);
        for (Mount mount : mounts.mounts()) {
            if (mount.readOnly() || !mount.whole()) {
                continue;
            }
            VolumeState volume = mount.volume().writtenBy(container.name());
            if (hidden
                    && identity.credentials().isRoot() != Truth.NO
                    && volume.backing().nature() != Backing.Nature.SCRATCH) {
                volume = volume.with("", volume.root().assuming(Premise.LEFT_ALONE.of(container.display())));
            }
            after.put(volume.name(), volume);
        }
        return after;
    }
}
