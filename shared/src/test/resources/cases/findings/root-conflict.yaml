- {case: uid 0, security: {runAsNonRoot: true, runAsUser: 0}, expect: [error root-conflict]}
- {case: the container allows root, security: {runAsNonRoot: true, runAsUser: 0}, container: {securityContext: {runAsNonRoot: false}}}
- {case: an unfamiliar image, security: {runAsNonRoot: true}}
- {case: an image stated to be root, security: {runAsNonRoot: true}, imageUsers: [example.com/app=0], expect: [error root-conflict]}
- {case: an image that is usually root, security: {runAsNonRoot: true}, container: {image: "mongo:8"}, expect: [warning root-conflict], says: [set runAsUser to 999]}
- {case: an image whose user is a name, security: {runAsNonRoot: true}, container: {image: "jenkins/jenkins:lts"}, expect: [warning root-conflict], says: [is a name]}
- {case: runAsUser settles that, security: {runAsNonRoot: true, runAsUser: 1000}, container: {image: "jenkins/jenkins:lts"}}
- case: the kubelet has said so
  security: {runAsNonRoot: true}
  status: {containerStatuses: [{name: app, state: {waiting: {message: container has runAsNonRoot and image will run as root}}}]}
  expect: [error root-conflict]

- &switch
  case: an entrypoint cannot leave root without the capabilities
  container: {image: "postgres:16", securityContext: {capabilities: {drop: [ALL]}}}
  expect: [warning root-conflict]
  says: [root may not become uid 999, set runAsUser to 999]
- {<<: *switch, case: one of the two is not enough, container: {image: "postgres:16", securityContext: {capabilities: {drop: [SETGID]}}}}
- {<<: *switch, case: both are added back, container: {image: "postgres:16", securityContext: {capabilities: {drop: [ALL], add: [SETUID, SETGID]}}}, expect: [], says: []}
- {<<: *switch, case: it starts as its own user, security: {runAsUser: 999}, expect: [], says: []}
- {<<: *switch, case: Redis stays root instead, container: {image: "redis:8", securityContext: {capabilities: {drop: [ALL]}}}, expect: [], says: []}
- {<<: *switch, case: runAsNonRoot stops it first, security: {runAsNonRoot: true}, says: [the kubelet will not start]}
- {<<: *switch, case: an old Redis does not, container: {image: "redis:7.0.5", securityContext: {capabilities: {drop: [ALL]}}}}
- {<<: *switch, case: a client in a server's image switches to nobody, container: {image: "eclipse-mosquitto:2", args: [mosquitto_pub], securityContext: {capabilities: {drop: [ALL]}}}, expect: [], says: []}
- case: a mounted entrypoint.sh is not the image's
  volume: {configMap: {name: c, defaultMode: 0555}}
  container: {image: "mariadb:11.4", command: [/v/entrypoint.sh], securityContext: {capabilities: {drop: [ALL]}}}
- <<: *switch
  case: a bare name is found on PATH, not in a mounted working directory
  volume: {emptyDir: {}}
  container: {image: "postgres:16", workingDir: /v, command: [docker-entrypoint.sh, postgres], securityContext: {capabilities: {drop: [ALL]}}}
- &nginx {case: nginx leaves root by itself, container: {image: "nginx:1.29", command: [nginx], securityContext: {capabilities: {drop: [ALL]}}},
   expect: [warning root-conflict], says: ["without CHOWN, SETGID and SETUID"]}
- {case: and can with those three, container: {image: "nginx:1.29", securityContext: {capabilities: {drop: [ALL], add: [CHOWN, SETGID, SETUID]}}}}
