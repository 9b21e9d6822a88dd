package dev.secperm.usecase;

import dev.secperm.engine.Runner;
import dev.secperm.source.Draft;
import dev.secperm.source.Source;
import dev.secperm.source.World;
import java.util.List;
import java.util.function.BiFunction;

/**
 * All that a command judges: the input itself, then each world that its Flux and Argo CD objects deploy.
 *
 * @param reader gives the means to judge one world as it stands in a source
 */
public record Worlds(List<World> all, BiFunction<World, Source, Reading> reader) {
    /** The objects of one world, and the engine that knows them. */
    public record Reading(Runner runner, Input input) {}

    public Reading read(World world, Draft draft) {
        return reader.apply(world, world.in(draft));
    }

    /**
     * Whether this world's changes need no rendering to check them: it is the input itself, and its source is exact.
     */
    boolean isExact(World world) {
        return world == all.get(0) && world.source().exact();
    }
}
