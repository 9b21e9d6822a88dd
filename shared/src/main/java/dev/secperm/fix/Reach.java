package dev.secperm.fix;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;

/** Which changes the place where an object is kept can take. A chart's values cannot take all. */
public interface Reach {
    Reach ANY = (object, body) -> true;

    boolean allows(Resource object, Mapping body);
}
