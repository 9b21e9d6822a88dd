package dev.secperm.admission.kyverno;

import dev.secperm.admission.rules.Rules;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A policy's CEL, and its copies for workloads. A copy is compiled when a workload first meets it. */
final class CopiedRules {
    private final Mapping spec;
    private final Map<Pointer, Rules> byTemplate = new ConcurrentHashMap<>();

    CopiedRules(Mapping spec) {
        this.spec = spec;
        byTemplate.put(Pointer.ROOT, Rules.of(spec, true));
    }

    Rules at(Pointer template) {
        return byTemplate.computeIfAbsent(template, path -> Rules.of(Autogen.copy(spec, path), true));
    }
}
