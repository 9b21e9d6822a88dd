/** Reads YAML and JSON as kubectl does, into trees that keep every value's position. */
@NullMarked
package dev.secperm.manifest;

import org.jspecify.annotations.NullMarked;
