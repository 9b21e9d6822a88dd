- &cookie
  case: RabbitMQ's cookie
  security: {runAsUser: 999, fsGroup: 999}
  container: {image: "rabbitmq:4"}
  volume: {persistentVolumeClaim: {claimName: c}}
  mount: {mountPath: /var/lib/rabbitmq}
  expect: [warning remount-widens]
  says: [OnRootMismatch]
- {<<: *cookie, case: with OnRootMismatch, security: {runAsUser: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch}, expect: [], says: []}
- <<: *cookie
  case: with a chmod at each start
  spec: {initContainers: [{name: i, volumeMounts: [{name: v, mountPath: /d}], command: [chmod, "600", /d/.erlang.cookie]}]}
  expect: []
  says: []
- {<<: *cookie, case: on a volume that dies with the pod, volume: {ephemeral: {volumeClaimTemplate: {spec: {}}}}, expect: [], says: []}
- {<<: *cookie, case: PostgreSQL started directly, container: {command: [postgres, -D, /v/pg]}, mount: {}}
- {<<: *cookie, case: PostgreSQL's entrypoint resets the mode, container: {image: "postgres:16", env: [{name: PGDATA, value: /v/pg}]}, mount: {}, expect: [], says: []}
