/** A chart with its values. Which value feeds which field is found by rendering. */
@NullMarked
package dev.secperm.source.helm;

import org.jspecify.annotations.NullMarked;
