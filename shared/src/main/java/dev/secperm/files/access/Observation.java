package dev.secperm.files.access;

import java.util.List;
import java.util.SortedMap;

/** What {@code id} and {@code stat} showed inside a running container. */
public record Observation(long uid, long gid, List<Long> groups, SortedMap<String, Stat> files) {}
