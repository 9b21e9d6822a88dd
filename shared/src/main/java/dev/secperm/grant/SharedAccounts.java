package dev.secperm.grant;

import dev.secperm.admission.Replay;
import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.admission.scc.SccPlugin;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.User;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the workloads that can use a wider SCC or PSP than they need, because another on their account needs it. */
public record SharedAccounts(SccPlugin sccs, Replay replay, Rbac rbac) {
    public record Excess(
            Workload workload, RequiredPolicy own, Workload other, RequiredPolicy wider, Kind kind, Grant grant) {}

    public List<Excess> among(List<Workload> workloads) {
        List<Excess> found = new ArrayList<>();
        workloads.stream()
                .collect(Collectors.groupingBy(
                        workload -> User.account(workload.namespace(), Pods.account(workload.pod())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((account, members) -> {
                    for (PolicySelection policies : members.size() < 2
                            ? List.<PolicySelection>of()
                            : sccs.selections(replay.unjudgedPod(members.get(0)))) {
                        List<Map.Entry<Workload, RequiredPolicy>> needs = needs(policies, members);
                        needs.stream()
                                .max(Comparator.comparingInt(
                                        entry -> entry.getValue().width()))
                                .ifPresent(widest -> add(policies.kind(), account, widest, needs, found));
                    }
                });
        return found;
    }

    public List<Map.Entry<Workload, RequiredPolicy>> needs(PolicySelection policies, List<Workload> workloads) {
        return workloads.stream()
                .flatMap(workload -> Stream.ofNullable(RequiredPolicy.among(policies, workload, replay))
                        .map(need -> Map.entry(workload, need)))
                .toList();
    }

    private void add(
            Kind kind,
            User account,
            Map.Entry<Workload, RequiredPolicy> widest,
            List<Map.Entry<Workload, RequiredPolicy>> needs,
            List<Excess> found) {
        RequiredPolicy wider = widest.getValue();
        rbac.grants(account, widest.getKey().namespace()).stream()
                .filter(grant ->
                        !grant.subject().group() && Lists.any(Permission.toUse(kind, wider.name()), grant::allows))
                .findFirst()
                .ifPresent(grant -> needs.stream()
                        .filter(entry -> entry.getValue().width() < wider.width())
                        .forEach(entry -> found.add(
                                new Excess(entry.getKey(), entry.getValue(), widest.getKey(), wider, kind, grant))));
    }
}
