package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A shell's variables, laid over those that its container starts with. Every value is an array, mostly of one item. */
public final class Variables {
    private static final List<String> ANY = List.of(Texts.UNKNOWN);
    private static final Pattern SET_BY_SHELL = Pattern.compile(
            "BASH.*|RANDOM|SECONDS|HOSTNAME|HOSTTYPE|OSTYPE|PPID|LINENO|OPT(IND|ARG)|PIPESTATUS|SHELL|SHLVL|OLDPWD|REPLY|_");

    /** The items are null for a variable that is unset. */
    record Variable(@Nullable List<String> items, boolean exported) {}

    private final Function<String, @Nullable String> inherited;
    /** The container's variables that were withheld on the way to this process. */
    private Predicate<String> withheld;

    private final Map<String, Variable> own;
    private boolean vague;

    /** The function gives null for a variable that is known to be unset. */
    public Variables(Function<String, @Nullable String> inherited) {
        this(inherited, name -> false, new LinkedHashMap<>(), false);
    }

    private Variables(
            Function<String, @Nullable String> inherited,
            Predicate<String> withheld,
            Map<String, Variable> own,
            boolean vague) {
        this.withheld = withheld;
        this.inherited = inherited;
        this.own = own;
        this.vague = vague;
    }

    /** Null if it is unset. */
    public @Nullable String value(String name) {
        List<String> items = items(name);
        return items == null || items.isEmpty() ? null : items.get(0);
    }

    public void export(String name, String value) {
        own.put(name, new Variable(List.of(Texts.capped(value)), true));
    }

    /** A copy that lacks these variables, as {@code env -u} and {@code env -i} pass it on. */
    public Variables without(Predicate<String> names) {
        Variables rest = new Variables(inherited, withheld.or(names), new LinkedHashMap<>(own), vague);
        rest.own.keySet().removeIf(names);
        return rest;
    }

    void clear() {
        withheld = name -> true;
        own.clear();
    }

    /** Whether a script or a wrapper has taken this variable away. */
    public boolean removed(String name) {
        return own.containsKey(name) ? value(name) == null : withheld.test(name);
    }

    /** The names whose values scripts have changed. */
    public Set<String> changed() {
        return own.keySet();
    }

    @Nullable
    List<String> items(String name) {
        return variable(name).items;
    }

    Variable variable(String name) {
        Variable variable = own.get(name);
        if (variable != null) {
            return variable;
        }
        String value = withheld.test(name) ? null : inherited.apply(name);
        return value != null
                ? new Variable(List.of(value), true)
                : new Variable(vague || SET_BY_SHELL.matcher(name).matches() ? ANY : null, false);
    }

    /** If it is unknown whether the variable was inherited, the new value does not count as exported. */
    void set(String name, @Nullable List<String> items) {
        Variable old = variable(name);
        own.put(
                name,
                new Variable(
                        items == null ? null : Lists.map(items, Texts::capped),
                        old.exported && (own.containsKey(name) || !ANY.equals(old.items))));
    }

    void restore(String name, Variable variable) {
        own.put(name, variable);
    }

    void forget(String name) {
        set(name, ANY);
    }

    void export(String name) {
        own.put(name, new Variable(items(name), true));
    }

    /** Something that was not followed may have set any variable. */
    public void loseTrack() {
        vague = true;
    }

    int size() {
        return own.size();
    }

    Variables copy() {
        return new Variables(inherited, withheld, new LinkedHashMap<>(own), vague);
    }

    /** The variables that a child process gets. */
    public Variables exported() {
        Variables child = copy();
        child.own.values().removeIf(variable -> !variable.exported);
        return child;
    }

    /** Keeps only what is the same in both. */
    void join(Variables other) {
        for (String name : Stream.concat(own.keySet().stream(), other.own.keySet().stream())
                .toList()) {
            Variable mine = variable(name);
            Variable its = other.variable(name);
            if (!mine.equals(its)) {
                own.put(
                        name,
                        new Variable(
                                Objects.equals(mine.items, its.items) ? mine.items : common(mine.items, its.items),
                                mine.exported || its.exported));
            }
        }
        vague |= other.vague;
    }

    boolean sameAs(Variables other) {
        return own.equals(other.own);
    }

    /** Merges two different arrays: the items that both start with, and then an unknown one. */
    static List<String> common(@Nullable List<String> a, @Nullable List<String> b) {
        int same = 0;
        while (a != null
                && b != null
                && same < Math.min(a.size(), b.size())
                && a.get(same).equals(b.get(same))
                && !a.get(same).equals(Texts.UNKNOWN)) {
            same++;
        }
        return a == null ? ANY : Lists.plus(a.subList(0, same), Texts.UNKNOWN);
    }
}
