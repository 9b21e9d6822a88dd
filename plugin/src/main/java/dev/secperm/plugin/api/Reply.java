package dev.secperm.plugin.api;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.snapshot.Lookup;

/** An API server's answer. The body is empty if it was not a JSON object. */
public record Reply(int code, Mapping body) {
    public boolean ok() {
        return (code == 200 || code == 201) && !body.fields().isEmpty();
    }

    public boolean notFound() {
        return code == 404;
    }

    public boolean forbidden() {
        return code == 403;
    }

    /** The server's own words for a refusal. */
    public String message() {
        return body.get("message") instanceof Node.Text text
                ? text.value()
                : "the server answered HTTP " + code + " with no Kubernetes object";
    }

    /** What this reply says of an object that it does not hold: that it is absent, or that it could not be read. */
    public Lookup unfound() {
        return ok() || notFound()
                ? new Lookup.Absent()
                : new Lookup.Withheld(forbidden() ? "is forbidden to you" : "could not be read (HTTP " + code + ")");
    }
}
