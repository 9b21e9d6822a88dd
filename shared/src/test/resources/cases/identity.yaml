- {case: an unfamiliar image decides both ids, identity: ["?:? []"], unknown: [Pod]}
- {case: a uid without a group has gid 0, security: {runAsUser: 1000, fsGroup: 5, supplementalGroups: [7]}, identity: ["1000:0 [0, 5, 7]"]}
- {case: a well-known image lists its user's group, security: {runAsUser: 999}, container: {image: "mongo:8"}, identity: ["999:999 [999]"]}
- {case: a mirror of a well-known image, container: {image: "mirror.example.com/hub/grafana/grafana:11"}, identity: ["472:0 [0]"]}
- {case: a stranger with a well-known name, container: {image: "example.com/team/grafana:11"}, identity: ["?:? []"]}
- {case: a stated user, imageUsers: ["example.com/app=7:8"], identity: ["7:8 [8]"], unknown: []}
- {case: a stated user without a group, imageUsers: ["example.com/app:1=7"], identity: ["7:? []"]}
- {case: a statement about another tag, imageUsers: ["example.com/app:2=7"], identity: ["?:? []"]}
- case: every kind of container, each overriding the pod
  security: {runAsUser: 1, runAsGroup: 1}
  spec:
    initContainers:
    - {name: init, securityContext: {runAsUser: 2}}
    - {name: side, restartPolicy: Always, securityContext: {runAsGroup: 3}}
    ephemeralContainers: [{name: debug, securityContext: {runAsUser: 4, runAsGroup: 4}}]
  identity: ["2:1 [1]", "1:3 [3]", "1:1 [1]", "4:4 [4]"]
- case: the kubelet's status settles the user
  status: {containerStatuses: [{name: app, user: {linux: {uid: 101, gid: 102, supplementalGroups: [102, 50]}}}]}
  identity: ["101:102 [50, 102]"]
  unknown: []
- &mode0
  case: root reads anything
  security: {runAsUser: 0}
  volume: {secret: {secretName: s, defaultMode: 0, items: [{key: a, path: a}]}}
  files: {/v/a: "0000 0:0 r-"}
- <<: *mode0
  case: root without capabilities is an ordinary user
  container: {securityContext: {capabilities: {drop: [all]}}}
  files: {/v/a: "0000 0:0 --"}
  expect: [error file-unreadable]
- {<<: *mode0, case: DAC_READ_SEARCH is enough to read, container: {securityContext: {capabilities: {drop: [ALL], add: [DAC_READ_SEARCH]}}}}
- <<: *mode0
  case: the runtimes differ on the CAP_ prefix
  container: {securityContext: {capabilities: {drop: [ALL], add: [CAP_DAC_OVERRIDE]}}}
  files: {/v/a: "0000 0:0 ?-"}
- <<: *mode0
  case: privilege does not help a user other than root
  security: {runAsUser: 1, runAsGroup: 1}
  container: {securityContext: {privileged: true}}
  files: {/v/a: "0000 0:0 --"}
  expect: [error file-unreadable]
- {case: a Windows pod has no modes, spec: {os: {name: windows}}, volume: {secret: {secretName: s, defaultMode: 400}}, identity: []}
