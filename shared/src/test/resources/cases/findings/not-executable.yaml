- &script
  case: a script with the default mode
  security: {runAsUser: 0}
  container: {command: [/v/run.sh]}
  volume: {configMap: {name: c}}
  expect: [error not-executable]
- {<<: *script, case: in a probe, security: {runAsUser: 1}, container: {livenessProbe: {exec: {command: [sh, -c, /v/ok.sh]}}}, says: [the liveness probe, "0555"]}
- {<<: *script, case: in a hook, container: {workingDir: /v, lifecycle: {preStop: {exec: {command: [./stop.sh]}}}}}
- {<<: *script, case: for the owner only, security: {runAsUser: 1, fsGroup: 2}, volume: {configMap: {name: c, defaultMode: 0744}}, says: ["0555"]}
- {<<: *script, case: run by a shell, container: {command: [sh, /v/run.sh]}, expect: []}
- {<<: *script, case: with an x bit, volume: {configMap: {name: c, defaultMode: 0555}}, expect: []}

- case: the cure leaves the files to the user that the entrypoint switches to
  security: {runAsUser: 0}
  volume: {configMap: {name: c}}
  container: {image: "postgres:16", readinessProbe: {exec: {command: [/v/ready.sh]}}}
  expect: [error not-executable]
  says: ["set defaultMode: 0555"]

- case: the items of an array are not run
  volume: {configMap: {name: c}}
  container: {command: [bash, -c, "FILES=(\n  /v/schema.sql\n)\napp"]}

- case: the cure takes nothing from a server's workers
  security: {runAsUser: 0}
  volume: {configMap: {name: c}}
  container: {image: "nginx:1.27", command: [/v/start.sh]}
  expect: [error not-executable]
  says: ["set defaultMode: 0555"]

- &configuration
  case: a configuration file as the first argument is for the image's program
  volume: {configMap: {name: c}}
  container: {image: "redis:7", args: [/v/redis.conf]}
- {<<: *configuration, case: so it is in an unfamiliar image, container: {args: [/v/app.yaml]}}
- {<<: *configuration, case: and after the entrypoint's name, container: {image: "redis:7", command: [docker-entrypoint.sh, /v/redis.conf]}}
- {<<: *configuration, case: a script there may be run, container: {args: [/v/start.sh]}, expect: [warning not-executable]}
- {<<: *configuration, case: the program's own user must read it, volume: {configMap: {name: c, defaultMode: 0400}}, expect: [warning file-unreadable], says: [uid 999 cannot read /v/redis.conf]}
