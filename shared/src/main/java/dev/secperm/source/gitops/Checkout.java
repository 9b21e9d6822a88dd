package dev.secperm.source.gitops;

import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Disk;
import dev.secperm.source.RenderException;
import dev.secperm.source.kustomize.Trust;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * The repository that is at hand.
 *
 * @param root the folder that its paths start from
 * @param addresses the addresses that it is known by
 * @param alone whether its objects name only one repository
 */
record Checkout(String root, Set<String> addresses, boolean alone) {
    /** Flux's bootstrap gives this name to the repository that it runs from. */
    static final String BOOTSTRAP = "flux-system";

    /** A git remote counts as an address only if an object names it too, since a clone may come from anywhere. */
    static Checkout of(String root, List<String> remotes, List<Resource> objects) {
        Set<String> named = new HashSet<>();
        Set<String> own = new HashSet<>();
        for (Resource object : objects) {
            if (object.ref().kind().equals("GitRepository")) {
                String address = nameOf(Pointer.of("spec", "url").textIn(object.body()));
                named.add(address);
                own.addAll(object.ref().name().equals(BOOTSTRAP) ? Set.of(address) : Set.of());
            } else if (Application.is(object)) {
                Application.sources(object).stream()
                        .map(path -> path.mappingIn(object.body()))
                        .filter(source -> !source.has("chart"))
                        .forEach(
                                source -> named.add(nameOf(Pointer.of("repoURL").textIn(source))));
            }
        }
        remotes.stream().map(Checkout::nameOf).filter(named::contains).forEach(own::add);
        return new Checkout(root, own, named.size() <= 1);
    }

    /** The folder at a path of the repository that has this address. An empty address is one that is not known. */
    String folder(String address, String path, Disk disk) {
        String folder = Objects.requireNonNull(trust(false).resolve(disk, root, "./" + path));
        boolean foreign = !address.isEmpty()
                && (addresses.isEmpty() ? folder.equals(root) && !alone : !addresses.contains(nameOf(address)));
        if (foreign) {
            throw new RenderException("its source is another repository, " + Trust.address(address));
        } else if (!disk.isFolder(folder)) {
            throw new RenderException("this repository has no folder " + path);
        }
        return folder;
    }

    Trust trust(boolean pull) {
        return new Trust(root, pull);
    }

    /** A fork or a mirror keeps the last part of the address. */
    private static String nameOf(String address) {
        return address.toLowerCase(Locale.ROOT).replaceFirst("(\\.git)?/*$", "").replaceFirst(".*[/:]", "");
    }
}
