package dev.secperm.usecase;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Resource;
import java.util.List;

/**
 * What a command was given.
 *
 * @param subjects the objects to judge
 * @param given the objects that exist already, and are only context
 * @param errors the parts that could not be read
 * @param namespace the one for objects that name none
 */
public record Input(List<Resource> subjects, List<Resource> given, List<InputError> errors, String namespace) {
    public List<Resource> all() {
        return Lists.join(given, subjects);
    }
}
