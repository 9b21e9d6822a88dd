package dev.secperm.fix;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;

/** Says whether an object's source can take a change. A plain manifest takes any, but a chart's values do not. */
public interface Reach {
    Reach ANY = (object, body) -> true;

    boolean allows(Resource object, Mapping body);
}
