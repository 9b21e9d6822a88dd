- &copy
  case: a private copy is accepted
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 2}
  container: {command: [mongod, --keyFile, /v/key]}
  volume: {emptyDir: {}}
  moreVolumes: [{name: s, secret: {secretName: s, items: [{key: key, path: key}]}}]
  spec:
    initContainers:
    - &init
      name: copy
      volumeMounts: [{name: s, mountPath: /in}, {name: v, mountPath: /out}]
      command: [sh, -ec, "cp /in/key /out/ && chmod 0400 /out/key"]
  files: {/v/key: "0400 999:2 r-"}
- <<: *copy
  case: a copy without chmod keeps its mode
  spec: {initContainers: [{<<: *init, command: [cp, /in/key, /out/key]}]}
  files: {/v/key: "0644 999:2 rw"}
  expect: [error program-refuses]
- {<<: *copy, case: install, spec: {initContainers: [{<<: *init, command: [install, -m, "400", /in/key, /out/key]}]}}
- <<: *copy
  case: a file that a script makes read-only was writable when it was written
  spec: {initContainers: [{<<: *init, command: [sh, -ec, "cp /in/key /out/key; echo >>/out/key; chmod 0400 /out/key"]}]}
- <<: *copy
  case: variables, cd, a pattern and a symbolic mode
  spec: {initContainers: [{<<: *init, command: [bash, -c, "D=/out # where\ncd \"$D\"\ncp /in/* ${D}\nchmod go=,u-w key"]}]}
- <<: *copy
  case: a copy made by root and not handed over
  spec: {initContainers: [{<<: *init, securityContext: {runAsUser: 0}}]}
  files: {/v/key: "0400 0:2 --"}
  expect: [error file-unreadable]
- <<: *copy
  case: a copy made by root and handed over
  spec: {initContainers: [{<<: *init, securityContext: {runAsUser: 0}, command: [sh, -c, "install -m400 /in/key /out; chown -R 999:7 /out"]}]}
  files: {/v/key: "0400 999:7 r-"}
- <<: *copy
  case: a chmod that may be skipped leaves the mode unknown
  spec: {initContainers: [{<<: *init, command: [sh, -c, "cp /in/key /out; if [ -n \"$X\" ]; then chmod 400 /out/key; fi"]}]}
  files: {/v/key: "???? 999:2 ??"}
- <<: *copy
  case: text in a here-document is not run
  spec: {initContainers: [{<<: *init, command: [sh, -c, "install -m 400 /in/key /out\ncat <<-'EOF' >/tmp/x\nchmod 666 /out/key\nEOF\n"]}]}
- &chown
  case: root chowns a new disk
  security: {runAsUser: 1, runAsGroup: 1}
  volume: {persistentVolumeClaim: {claimName: c}}
  spec:
    initContainers:
    - &root {name: own, securityContext: {runAsUser: 0}, volumeMounts: [{name: v, mountPath: /d}], command: [chown, "1:1", /d]}
  files: {/v: "???? 1:1 ??"}
- <<: *chown
  case: a chown that cannot be followed
  spec: {initContainers: [{<<: *root, command: [sh, -c, "find /d -maxdepth 1 | xargs chown $(id -u)"]}]}
  files: {/v: "???? ?:? ??"}
- <<: *chown
  case: a chown without the capability fails, and changes nothing
  expect: [error directory-unwritable]
  spec: {initContainers: [{<<: *root, securityContext: {runAsUser: 0, capabilities: {drop: [ALL]}}}]}
  volume: {emptyDir: {}}
  files: {/v: "0777 0:0 rw"}
- &seen
  case: wrappers are seen through
  security: {runAsUser: 0}
  volume: {secret: {secretName: s}}
  container: {command: [tini, --, env, A=b, /usr/bin/mongod, --keyFile=/v/key]}
  expect: [error program-refuses]
- {<<: *seen, case: a variable in an argument, container: {command: [mongod, --keyFile, $(D)/key], env: [{name: D, value: /v}]}}
- {<<: *seen, case: a shell line, container: {command: [bash, -euo, pipefail, -c], args: ["sleep 1 2>&1\nexec mongod \\\n --keyFile '/v/key'"]}}
- {<<: *seen, case: a flags variable, container: {image: "bitnami/mongodb:8", env: [{name: MONGODB_EXTRA_FLAGS, value: --keyFile /v/key}]}}
- <<: *seen
  case: a script and a configuration file from a ConfigMap
  container: {command: [sh, /c/run.sh]}
  moreVolumes: [{name: c, configMap: {name: c}}]
  moreMounts: [{name: c, mountPath: /c}]
  given:
  - kind: ConfigMap
    metadata: {name: c}
    data: {run.sh: "#!/bin/sh\n. /c/run.sh\nmongod -f /c/m.conf", m.conf: "security:\n  # keyFile: /old\n  keyFile: \"/v/key\"\n"}
- {<<: *seen, case: a function that is never called runs nothing, container: {command: [sh, -c, "go() { mongod --keyFile /v/key; }"]}, expect: []}
- {<<: *seen, case: a function that is called, container: {command: [sh, -c, "go() { mongod --keyFile $1; }; go /v/key"]}}
- {<<: *seen, case: an unknown variable names no file, container: {command: [sh, -c, "mongod --keyFile /v/$K"]}, expect: []}
- {<<: *seen, case: a mention is not a command, container: {command: [sh, -c, "echo 'mongod --keyFile /v/key'"]}, expect: []}
- {<<: *seen, case: a broken script does no harm, container: {command: [sh, -c, "fi; } ${ $( ` \"a' <<"]}, expect: []}

- {<<: *seen, case: a flag after ssh's destination is its own, container: {command: [ssh, -p, "22", host, -i, /v/key, date]}}
- {<<: *seen, case: a flag of the remote command is not, container: {command: [ssh, -p, "22", host, ansible, -i, /v/key]}, expect: []}
- <<: *seen
  case: a comment after a setting
  container: {command: [mongod, -f, /c/m.conf]}
  moreVolumes: [{name: c, configMap: {name: c}}]
  moreMounts: [{name: c, mountPath: /c}]
  given: [{kind: ConfigMap, metadata: {name: c}, data: {m.conf: "clusterAuthMode: x509  # was keyFile: /v/key"}}]
  expect: []

- &passfile
  case: a variable of the container names a file
  security: {runAsUser: 1000, fsGroup: 1000}
  volume: {secret: {secretName: s, items: [{key: p, path: p}]}}
  container: &psql {command: [sh, -c, psql], env: [{name: PGPASSFILE, value: /v/p}]}
  expect: [error program-refuses]
- {<<: *passfile, case: an export displaces it, container: {<<: *psql, command: [sh, -c, "cp /v/p /tmp/p && export PGPASSFILE=/tmp/p && psql"]}, expect: []}
- {<<: *passfile, case: so does an assignment before the command, container: {<<: *psql, command: [sh, -c, "PGPASSFILE=/tmp/p psql"]}, expect: []}
- {<<: *passfile, case: and one on its own, container: {<<: *psql, command: [sh, -c, "PGPASSFILE=/tmp/p; psql"]}, expect: []}
- {<<: *passfile, case: one that may be skipped leaves it unknown, container: {<<: *psql, command: [sh, -c, "if x; then export PGPASSFILE=/tmp/p; fi; psql"]}, expect: []}
- {<<: *passfile, case: a probe's assignment is its own, container: {<<: *psql, livenessProbe: {exec: {command: [sh, -c, "PGPASSFILE=/tmp/p true"]}}}}
- {<<: *passfile, case: an export names a file, container: {command: [sh, -c, "export PGPASSFILE=/v/p; psql"]}}
- {<<: *passfile, case: so does env, container: {command: [env, PGPASSFILE=/v/p, psql]}}
- {<<: *passfile, case: a variable that is not exported does not, container: {command: [sh, -c, "PGPASSFILE=/v/p; psql"]}, expect: []}
- {<<: *passfile, case: nor one for another command, container: {command: [sh, -c, "PGPASSFILE=/v/p true; psql"]}, expect: []}
- {<<: *passfile, case: env -u takes a variable away, container: {<<: *psql, command: [env, -u, PGPASSFILE, psql]}, expect: []}
- {<<: *passfile, case: also when it is joined to its name, container: {<<: *psql, command: [env, -uPGPASSFILE, psql]}, expect: []}
- {<<: *passfile, case: so does --unset, container: {<<: *psql, command: [env, -u, A, --unset=PGPASSFILE, psql]}, expect: []}
- {<<: *passfile, case: and --unset with a word of its own, container: {<<: *psql, command: [env, --unset, PGPASSFILE, psql]}, expect: []}
- {<<: *passfile, case: env -u leaves the others, container: {<<: *psql, command: [env, -u, PGHOST, -uid, psql]}}
- {<<: *passfile, case: env -i takes all away, container: {<<: *psql, command: [env, -i, psql]}, expect: []}
- {<<: *passfile, case: so does a lone dash, container: {<<: *psql, command: [env, "-", psql]}, expect: []}
- {<<: *passfile, case: and --ignore-environment, container: {<<: *psql, command: [env, --ignore-environment, psql]}, expect: []}
- {<<: *passfile, case: and -i in a cluster, container: {<<: *psql, command: [env, -iu, A, psql]}, expect: []}
- {<<: *passfile, case: another wrapper's -i does not, container: {<<: *psql, command: [stdbuf, -i, "0", psql]}}
- {<<: *passfile, case: env -i takes an export away too, container: {<<: *psql, command: [sh, -c, "export PGPASSFILE=/v/p; env -i psql"]}, expect: []}
- {<<: *passfile, case: env -i keeps what it is given, container: {<<: *psql, command: [sh, -c, 'env -i PGPASSFILE=$PGPASSFILE psql']}}
- {<<: *passfile, case: a script behind env -u lacks the variable, container: {<<: *psql, command: [env, -u, PGPASSFILE, sh, -c, 'PGPASSFILE=${PGPASSFILE:-/tmp/p} psql']}, expect: []}
- {<<: *passfile, case: and does not export it by setting it, container: {<<: *psql, command: [env, -u, PGPASSFILE, sh, -c, "PGPASSFILE=/v/p; psql"]}, expect: []}
- {<<: *passfile, case: env -i is for its own command alone, container: {<<: *psql, command: [sh, -c, "env -i date; psql"]}}
- {<<: *passfile, case: a login starts with no variables, security: {runAsUser: 0, fsGroup: 1000}, container: {<<: *psql, command: [su, "-", -c, psql]}, expect: []}
- {<<: *passfile, case: so does setpriv --reset-env, container: {<<: *psql, command: [setpriv, --reset-env, psql]}, expect: []}
- {<<: *passfile, case: but not setpriv alone, container: {<<: *psql, command: [setpriv, --no-new-privs, psql, --reset-env]}}
- {<<: *passfile, case: nor su without a dash, security: {runAsUser: 0, fsGroup: 1000}, container: {<<: *psql, command: [su, -c, psql]}}
- {<<: *passfile, case: exec -c takes all away, container: {<<: *psql, command: [bash, -c, "exec -c -a name psql"]}, expect: []}
- {<<: *passfile, case: exec -l does not, container: {<<: *psql, command: [bash, -c, "exec -l psql"]}}

- &packed
  case: tar unpacks where its option says
  security: {runAsUser: 999}
  image: {Cmd: [sh, -ec, "tar -xC /tmp"], WorkingDir: /run, files: &tools [[f 755 0:0 /bin/tar], [f 755 0:0 /bin/rsync], [f 666 0:0 /etc/app.conf]]}
- {<<: *packed, case: and else where it stands, container: {command: [tar, xf, /a.tar]}, expect: [error directory-unwritable]}
- {<<: *packed, case: what is unpacked over a tree may land in any part of it, container: {command: [tar, xf, /a.tar, -C, /]}}
- {<<: *packed, case: cp -t names the target first, container: {command: [cp, -t, /tmp, /etc/passwd]}}
- {<<: *packed, case: cp over a writable file needs no writable directory, container: {command: [cp, /tmp/app.conf, /etc/]}}
- {<<: *packed, case: ln with one operand writes where it stands, container: {command: [ln, -s, /etc/passwd], workingDir: /tmp}}
- {<<: *packed, case: rsync to another host writes nothing here, container: {command: [rsync, -a, /etc, "host:backup"]}}
- {<<: *packed, case: a check that exits with an unknown code decides nothing, container: {command: [sh, -ec, 'c=$(app); [ $c = 0 ] || exit $c; touch /x']},
   expect: [error directory-unwritable]}
- {<<: *packed, case: anybody may become who they are, container: {command: [setpriv, --reuid=999, sleep, "1"]}, image: {files: [[f 755 0:0 /bin/setpriv]]}}
- &wrapped
  case: the value of a wrapper's option is not the program
  image: {User: "999", files: [[f 755 0:0 /bin/dumb-init], [f 755 0:0 /bin/timeout], [f 755 0:0 /bin/env], [f 755 0:0 /bin/busybox], [f 755 0:0 /bin/app]]}
  volume: {emptyDir: {}}
  container: {command: [dumb-init, --rewrite, "15:3", --, env, -u, FOO, timeout, -s, KILL, "5", app]}
- <<: *wrapped
  case: a program that is missing behind a wrapper's option
  container: {command: [timeout, -s, KILL, "5", absent]}
  expect: [error not-executable]
  says: [has no absent]
- {<<: *wrapped, case: env splits its command, container: {command: [env, -S, app --flag]}}
- {<<: *wrapped, case: BusyBox needs no file for its command, container: {command: [busybox, httpd]}}
- <<: *wrapped
  case: the value of a tool's option is not a path
  container: {command: [sh, -ec, "mkdir -pm 700 /v/a; install /bin/app /v/b -m 700; touch --reference /bin/app /v/c"]}
- <<: *wrapped
  case: mkdir with a long mode option does not make 0755
  image: {User: "999", files: [[f 755 0:0 /bin/postgres]]}
  container: {command: [sh, -ec, "mkdir --mode=700 /v/a; postgres -D /v/a -k /v"]}

- &readOnly
  case: env --chdir moves the command
  volume: {configMap: {name: c}}
  container: {command: [env, --chdir=/v, touch, f]}
  expect: [error directory-unwritable]
- {<<: *readOnly, case: so does env -C, container: {command: [sh, -ec, "cd /; env -C v A=1 touch f"]}}
- {<<: *readOnly, case: also away from the volume, container: {command: [sh, -ec, "cd /v; env -C/tmp touch f"]}, expect: []}
- {<<: *readOnly, case: but not its redirection, container: {command: [sh, -ec, "cd /v; env --chdir /tmp cat /etc/hosts >f"]}}
- {<<: *readOnly, case: chroot moves to the root, container: {command: [sh, -ec, "cd /v; chroot / touch tmp/f"]}, expect: []}
- {<<: *readOnly, case: an arm falls through, container: {command: [bash, -ec, "case a in a) true ;& b) ;& c) touch /v/f ;; esac"]}}
- {<<: *readOnly, case: only to the next end, container: {command: [bash, -ec, "case a in a) true ;& b) ;; *) touch /v/f ;; esac"]}, expect: []}
- {<<: *readOnly, case: and not past an exit, container: {command: [bash, -ec, "case a in a) exit 0 ;& b) touch /v/f ;; esac"]}, expect: []}
- {<<: *readOnly, case: an arm goes on testing, container: {command: [bash, -ec, "case a in a) true ;;& b) exit 0 ;; *) touch /v/f ;; esac"]}}
- {<<: *readOnly, case: and skips what does not match, container: {command: [bash, -ec, "case a in a) true ;;& b) touch /v/f ;; esac"]}, expect: []}
