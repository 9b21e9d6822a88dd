package dev.secperm.snapshot;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.List;

/** The objects of one name in different files, as a repository with several environments has them. */
public record Copies(List<Resource> all) {
    public ObjectRef ref() {
        return all.get(0).ref();
    }

    /** The copy that an alternative reading takes. */
    public Resource chosen(int choice) {
        return all.get(Math.min(choice, all.size() - 1));
    }

    /** Within one file the later object counts, as it does after an apply. */
    Copies plus(Resource object) {
        return new Copies(Lists.plus(Lists.filter(all, other -> !other.file().equals(object.file())), object));
    }

    /** With an edited object in the place of its original. Any other object takes the place of all. */
    Copies edited(Resource object) {
        return new Copies(
                Lists.any(all, other -> other.identity().equals(object.identity()))
                        ? Lists.map(all, other -> other.identity().equals(object.identity()) ? object : other)
                        : List.of(object));
    }

    /** The different objects that are nearest to a file: in it, else in its folder or the nearest above, else below that. */
    Copies nearest(String origin) {
        List<String> from = steps(origin);
        List<Resource> nearest = new ArrayList<>();
        int best = -1;
        for (Resource copy : all) {
            int nearness = nearness(from, steps(copy.file()));
            if (nearness > best) {
                nearest.clear();
                best = nearness;
            }
            if (nearness == best && !Lists.any(nearest, other -> Nodes.same(other.body(), copy.body()))) {
                nearest.add(copy);
            }
        }
        return new Copies(nearest);
    }

    private static int nearness(List<String> from, List<String> to) {
        int shared = 0;
        while (shared < Math.min(from.size(), to.size()) && from.get(shared).equals(to.get(shared))) {
            shared++;
        }
        return 2 * shared + (to.size() - shared <= 1 ? 1 : 0);
    }

    static List<String> steps(String file) {
        return Lists.filter(List.of(file.replace('\\', '/').split("/", -1)), step -> !step.equals("."));
    }
}
