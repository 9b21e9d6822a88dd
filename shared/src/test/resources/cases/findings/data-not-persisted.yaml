- &above
  case: a VOLUME covers the claim
  container: {image: "postgres:17"}
  volume: {persistentVolumeClaim: {claimName: data}}
  mount: {mountPath: /var/lib/postgresql}
  expect: [warning data-not-persisted]
  says: [mount claim data at /var/lib/postgresql/data]
- {<<: *above, case: the claim is at the VOLUME, mount: &former {mountPath: /var/lib/postgresql/data}, expect: [], says: []}
- {<<: *above, case: release 18 wants the parent, container: &new {image: "postgres:18"}, expect: [], says: []}
- {<<: *above, case: and refuses the former place, container: *new, mount: *former, expect: [error data-not-persisted], says: [will exit]}
- {<<: *above, case: unless PGDATA is set, container: {<<: *new, env: [{name: PGDATA, value: /var/lib/postgresql/data/pg}]}, mount: *former, expect: [], says: []}
