- &ssh
  case: ssh under a uid that the image does not list
  security: {runAsUser: 1234, runAsGroup: 1234}
  image: {Cmd: [ssh, host], files: [[f 755 0:0 /bin/ssh], [f 755 0:0 /bin/npm], [d 755 999:998 /home/app]]}
  expect: [error user-unlisted]
  says: [not in the image's /etc/passwd]
- {<<: *ssh, case: under a listed one, security: {runAsUser: 999}, expect: [], says: []}
- {<<: *ssh, case: a program that asks for no account, container: {command: [sleep, "1"]}, expect: [], says: []}
- {<<: *ssh, case: npm with / for a home, container: &npm {command: [npm, install]}, expect: [warning user-unlisted], says: [HOME]}
- {<<: *ssh, case: npm with its own home, security: {runAsUser: 999}, container: *npm, expect: [], says: []}
- {<<: *ssh, case: npm with HOME set, container: {<<: *npm, env: [{name: HOME, value: /tmp}]}, expect: [], says: []}
- &named
  case: a USER that the image does not list
  image: {User: ghost, Cmd: [sleep, "1"]}
  expect: [error user-unlisted]
  says: [USER ghost]
- {<<: *named, case: runAsUser replaces it, security: {runAsUser: 5}, expect: [], says: []}
