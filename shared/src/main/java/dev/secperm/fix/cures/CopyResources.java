package dev.secperm.fix.cures;

import dev.secperm.admission.cel.Quantity;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.snapshot.Snapshot;
import java.util.List;

/**
 * The resources of a private copy's init container. They are small, fit the namespace's LimitRanges, and never exceed
 * those of the program's container, so the pod takes no more of a quota than before.
 */
final class CopyResources {
    private CopyResources() {}

    static Mapping beside(Mapping container, String namespace, Snapshot snapshot) {
        List<Mapping> bounds = snapshot.list(Kind.LIMIT_RANGE, namespace).stream()
                .flatMap(range -> range.spec().mappings("limits").stream())
                .filter(limit -> "Container".equals(limit.text("type")))
                .toList();
        Mapping own = container.mapping("resources");
        Mapping limits = atMost(
                Nodes.mapping("cpu", within(bounds, "cpu", "100m"), "memory", within(bounds, "memory", "64Mi")),
                own.mapping("limits"));
        return Nodes.mapping("requests", atMost(limits, own.mapping("requests")), "limits", limits);
    }

    private static Mapping atMost(Mapping amounts, Mapping ceiling) {
        Mapping capped = amounts;
        for (String resource : amounts.fields().keySet()) {
            String most = Nodes.display(ceiling.get(resource));
            capped = less(most, amounts.text(resource, "")) ? capped.with(resource, Nodes.of(most)) : capped;
        }
        return capped;
    }

    private static String within(List<Mapping> bounds, String resource, String usual) {
        String amount = usual;
        for (Mapping bound : bounds) {
            String min = Nodes.display(bound.mapping("min").get(resource));
            String max = Nodes.display(bound.mapping("max").get(resource));
            amount = less(amount, min) ? min : less(max, amount) ? max : amount;
        }
        return amount;
    }

    private static boolean less(String a, String b) {
        Quantity first = Quantity.parse(a);
        Quantity second = Quantity.parse(b);
        return first != null && second != null && first.amount().compareTo(second.amount()) < 0;
    }
}
