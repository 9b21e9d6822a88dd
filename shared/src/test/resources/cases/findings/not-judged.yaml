- {case: an operator's resource, object: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: pg}}, expect: [warning not-judged],
   says: [explain pod -n default -l cnpg.io/cluster=pg]}
- {case: an unknown kind with a pod's fields, object: &unknown {apiVersion: example.com/v1, kind: Thing, metadata: {name: t}, spec: {image: x}},
   expect: [warning not-judged]}
- {case: and with none, object: {<<: *unknown, spec: {host: x}}}
- {case: a complete template is judged, object: {<<: *unknown, spec: {a: [{b: {spec: {containers: [{name: c, image: x}]}}}]}}}
- {case: one that lacks a volume is not, expect: [warning not-judged],
   object: {<<: *unknown, spec: {template: {spec: {containers: [{name: c, image: x, volumeMounts: [{name: v, mountPath: /v}]}]}}}}}
