# For each rule of the programs table, a case that it refuses and one that it accepts.
- &mongodKeyFile
  case: mongod key file
  security: {runAsUser: 0}
  container: {command: [mongod, --keyFile, /v/key]}
  volume: {secret: {secretName: s, defaultMode: 0440}}
  expect: [error program-refuses]
  says: ["readable by its group", "set defaultMode: 0400"]
- {<<: *mongodKeyFile, case: mongod key file accepted, volume: {secret: {secretName: s, defaultMode: 0400}}, expect: [], says: []}
- &perconaRelaxedKeyFile
  case: Percona relaxed key file
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [mongod, --keyFile, /v/key, --relaxPermChecks]}
  volume: {secret: {secretName: s, defaultMode: 0644}}
  expect: [error program-refuses]
  says: ["set defaultMode: 0440"]
- {<<: *perconaRelaxedKeyFile, case: Percona relaxed key file accepted, volume: {secret: {secretName: s, defaultMode: 0440}}, expect: [], says: []}
- &sshPrivateKey
  case: ssh private key
  security: {runAsUser: 0}
  container: {command: [ssh, -oIdentityFile=/v/id, host]}
  volume: {secret: {secretName: s, defaultMode: 0644}}
  expect: [error program-refuses]
- {<<: *sshPrivateKey, case: ssh private key accepted, volume: {secret: {secretName: s, defaultMode: 0600}}, expect: [], says: []}
- &sshUserConfig
  case: ssh user config
  security: {runAsUser: 0}
  container: {command: [ssh, host]}
  volume: {secret: {secretName: s, defaultMode: 0664, items: [{key: k0, path: config}]}}
  mount: {mountPath: /root/.ssh}
  expect: [error program-refuses]
- {<<: *sshUserConfig, case: ssh user config accepted, volume: {secret: {secretName: s, defaultMode: 0644, items: [{key: k0, path: config}]}}, expect: [], says: []}
- &sshdHostKey
  case: sshd host key
  security: {runAsUser: 0}
  container: {command: [/usr/sbin/sshd, -D]}
  volume: {secret: {secretName: s, defaultMode: 0644, items: [{key: k0, path: ssh_host_rsa_key}]}}
  mount: {mountPath: /etc/ssh}
  expect: [error program-refuses]
- {<<: *sshdHostKey, case: sshd host key accepted, volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k0, path: ssh_host_rsa_key}]}}, expect: [], says: []}
- &sshdAuthorizedKeys
  case: sshd authorized keys
  security: {runAsUser: 0}
  container: {command: [sshd]}
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k0, path: authorized_keys}]}}
  mount: {mountPath: /home/u/.ssh}
  expect: [error program-refuses]
  says: ["the directory /home/u/.ssh above", "subPath: authorized_keys"]
- &sshdUsersKeys
  <<: *sshdAuthorizedKeys
  case: sshd reads authorized keys as the user who logs in
  mount: {mountPath: /home/u/.ssh/authorized_keys, subPath: authorized_keys}
  expect: [warning program-refuses]
  says: ["set defaultMode: 0444"]
- {<<: *sshdUsersKeys, case: sshd authorized keys accepted, volume: {secret: {secretName: s, items: [{key: k0, path: authorized_keys}]}}, expect: [], says: []}
- {<<: *sshdUsersKeys, case: root reads its own, mount: {mountPath: /root/.ssh/authorized_keys, subPath: authorized_keys}, expect: [], says: []}
- <<: *sshdAuthorizedKeys
  case: sshd authorized keys by user name
  container: {command: [sshd, -o, AuthorizedKeysFile=/v/%u]}
  mount: {}
  says: [the directory /v above]
- &sshdChroot
  case: sshd chroot
  security: {runAsUser: 0}
  container: {command: [sshd, -o, ChrootDirectory=/v]}
  volume: {emptyDir: {}}
  expect: [error program-refuses]
  says: [mount the volume below it]
- {<<: *sshdChroot, case: sshd chroot accepted, volume: {hostPath: {path: /srv, type: DirectoryOrCreate}}, expect: [], says: []}
- &postgreSQLKey
  case: PostgreSQL key
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {image: "postgres:16", args: [-c, ssl=on, -c, ssl_key_file=/v/tls.key]}
  volume: {secret: {secretName: s, defaultMode: 0644}}
  expect: [error program-refuses]
  says: [readable by everyone]
- {<<: *postgreSQLKey, case: PostgreSQL key accepted, volume: {secret: {secretName: s, defaultMode: 0640}}, expect: [], says: []}
- &postgreSQLDataDirectory
  case: PostgreSQL data directory
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {image: "postgres:16"}
  volume: {emptyDir: {}}
  mount: {mountPath: /var/lib/postgresql/data}
  expect: [error program-refuses]
  says: [belongs to uid 0, subdirectory]
- {<<: *postgreSQLDataDirectory, case: PostgreSQL data directory accepted, container: {image: "postgres:16", env: [{name: PGDATA, value: /var/lib/postgresql/data/pg}]}, expect: [], says: []}
- &pgjdbcKey
  case: pgjdbc key
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {env: [{name: URL, value: "jdbc:postgresql://db/x?sslmode=require&sslkey=/v/key.pem&a=b"}]}
  volume: {secret: {secretName: s, defaultMode: 0644}}
  expect: [warning program-refuses]
- {<<: *pgjdbcKey, case: pgjdbc key accepted, volume: {secret: {secretName: s, defaultMode: 0640}}, expect: [], says: []}
- &goPqKey
  case: Go pq key
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [postgres_exporter], env: [{name: DSN, value: "host=db sslkey=/v/key"}]}
  volume: {secret: {secretName: s, defaultMode: 0740}}
  expect: [error program-refuses]
  says: [executable]
- {<<: *goPqKey, case: Go pq key accepted, volume: {secret: {secretName: s, defaultMode: 0640}}, expect: [], says: []}
- &libpqClientKey
  case: libpq client key
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [psql], env: [{name: PGSSLKEY, value: /v/key}]}
  volume: {secret: {secretName: s, defaultMode: 0644}}
  expect: [error program-refuses]
- {<<: *libpqClientKey, case: libpq client key accepted, volume: {secret: {secretName: s, defaultMode: 0440}}, expect: [], says: []}
- <<: *libpqClientKey
  case: a program gets the variables that a script starts it with
  container: {command: [sh, -c, "PGSSLKEY=/v/key psql; exec server"]}
- <<: *libpqClientKey
  case: the variables of a later program are only a hint, since that may use the same library
  container: {command: [sh, -c, "pg_isready; export PGSSLKEY=/v/key; exec server"]}
  expect: [warning program-refuses]
- <<: *libpqClientKey
  case: so are those of an earlier start
  container: {command: [sh, -c, "PGSSLKEY=/v/key psql -c a; psql -c b; exec server"]}
  expect: [warning program-refuses]
- &libpqPasswordFile
  case: libpq password file
  security: {runAsUser: 0}
  container: {command: [pg_dump], env: [{name: PGPASSFILE, value: /v/pass}]}
  volume: {secret: {secretName: s, defaultMode: 0640}}
  expect: [error program-refuses]
- {<<: *libpqPasswordFile, case: libpq password file accepted, volume: {secret: {secretName: s, defaultMode: 0600}}, expect: [], says: []}
- <<: *libpqPasswordFile
  case: a dollar that the mount path holds too is text
  container: {command: [pg_dump], env: [{name: PGPASSFILE, value: /v$a%b/pass}]}
  mount: {mountPath: /v$a%b}
- <<: *libpqPasswordFile
  case: a dollar below the mount may be a variable
  container: {command: [pg_dump], env: [{name: PGPASSFILE, value: /v/$a}]}
  expect: []
- &mariaDBConfig
  case: MariaDB config
  security: {runAsUser: 0}
  container: {command: [mariadbd]}
  volume: {secret: {secretName: s, defaultMode: 0666, items: [{key: k0, path: a.cnf}]}}
  mount: {mountPath: /etc/mysql/conf.d}
  expect: [warning program-refuses]
- {<<: *mariaDBConfig, case: MariaDB config accepted, volume: {secret: {secretName: s, defaultMode: 0644, items: [{key: k0, path: a.cnf}]}}, expect: [], says: []}
- &mySQLConfig
  case: MySQL config
  security: {runAsUser: 0}
  container: {image: "mysql:8"}
  volume: {secret: {secretName: s, defaultMode: 0777, items: [{key: k0, path: a.cnf}]}}
  mount: {mountPath: /etc/mysql/conf.d}
  expect: [error program-refuses]
- {<<: *mySQLConfig, case: MySQL config accepted, volume: {secret: {secretName: s, defaultMode: 0644, items: [{key: k0, path: a.cnf}]}}, expect: [], says: []}
- &mySQLLoginFile
  case: MySQL login file
  security: {runAsUser: 0}
  container: {command: [mysql]}
  volume: {secret: {secretName: s, defaultMode: 0700, items: [{key: k0, path: .mylogin.cnf}]}}
  mount: {mountPath: /root}
  expect: [error program-refuses]
- {<<: *mySQLLoginFile, case: MySQL login file accepted, volume: {secret: {secretName: s, defaultMode: 0600, items: [{key: k0, path: .mylogin.cnf}]}}, expect: [], says: []}
- &erlangCookie
  case: Erlang cookie
  security: {runAsUser: 0}
  container: {command: [rabbitmq-server], env: [{name: HOME, value: /v}]}
  volume: {secret: {secretName: s, defaultMode: 0644}}
  expect: [error program-refuses]
- {<<: *erlangCookie, case: Erlang cookie accepted, volume: {secret: {secretName: s, defaultMode: 0400}}, expect: [], says: []}
- &beatsConfig
  case: Beats config
  security: {runAsUser: 0}
  container: {image: "example.com/beats/filebeat:8", args: [-c, /v/f.yml]}
  volume: {secret: {secretName: s, defaultMode: 0660}}
  expect: [error program-refuses]
- {<<: *beatsConfig, case: Beats config accepted, volume: {secret: {secretName: s, defaultMode: 0640}}, expect: [], says: []}
- &beatsKeystore
  case: Beats keystore
  security: {runAsUser: 0}
  container: {command: [filebeat]}
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k0, path: filebeat.keystore}]}}
  expect: [error program-refuses]
  says: ["set defaultMode: 0600"]
- {<<: *beatsKeystore, case: Beats keystore accepted, volume: {secret: {secretName: s, defaultMode: 0600, items: [{key: k0, path: filebeat.keystore}]}}, expect: [], says: []}
- &jMXPasswordFile
  case: JMX password file
  security: {runAsUser: 0}
  container: {env: [{name: JAVA_TOOL_OPTIONS, value: "-Xmx1g -Dcom.sun.management.jmxremote.password.file=/v/pw"}]}
  volume: {secret: {secretName: s, defaultMode: 0440}}
  expect: [error program-refuses]
- {<<: *jMXPasswordFile, case: JMX password file accepted, volume: {secret: {secretName: s, defaultMode: 0411}}, expect: [], says: []}
- &gnuPGHome
  case: GnuPG home
  security: {runAsUser: 0}
  container: {command: [gpg, --homedir, /v]}
  volume: {emptyDir: {}}
  expect: [warning program-refuses]
- {<<: *gnuPGHome, case: GnuPG home accepted, container: {command: [sh, -c, "chmod 700 /v; gpg --homedir /v"]}, expect: [], says: []}
- &mungeKey
  case: munge key
  security: {runAsUser: 0}
  container: {command: [munged]}
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k0, path: munge.key}]}}
  mount: {mountPath: /etc/munge}
  expect: [error program-refuses]
  says: [symbolic link, "subPath: munge.key"]
- {<<: *mungeKey, case: munge key accepted, mount: {mountPath: /etc/munge/munge.key, subPath: munge.key}, expect: [], says: []}
- &forcedMungeKey
  case: forced munge key
  security: {runAsUser: 0}
  container: {command: [munged, --force]}
  volume: {secret: {secretName: s, defaultMode: 0440, items: [{key: k0, path: munge.key}]}}
  mount: {mountPath: /etc/munge/munge.key, subPath: munge.key}
  expect: [warning program-refuses]
- {<<: *forcedMungeKey, case: forced munge key accepted, volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k0, path: munge.key}]}}, expect: [], says: []}
- &sudoers
  case: sudoers
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {}
  volume: {secret: {secretName: s, defaultMode: 0660, items: [{key: k0, path: app}, {key: k1, path: skipped.txt}]}}
  mount: {mountPath: /etc/sudoers.d}
  expect: [error program-refuses]
- {<<: *sudoers, case: sudoers accepted, volume: {secret: {secretName: s, defaultMode: 0440, items: [{key: k0, path: app}]}}, expect: [], says: []}
- &mosquittoLink
  case: Mosquitto link
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {image: "eclipse-mosquitto:2.1.2"}
  volume: {secret: {secretName: s, defaultMode: 0640, items: [{key: k0, path: pw}]}}
  moreVolumes: [{name: c, configMap: {name: c}}]
  moreMounts: [{name: c, mountPath: /mosquitto/config}]
  given: [{kind: ConfigMap, metadata: {name: c}, data: {mosquitto.conf: "password_file /v/pw"}}]
  expect: [error program-refuses]
- {<<: *mosquittoLink, case: Mosquitto link in an old version, container: {image: "eclipse-mosquitto:2.0.15"}, expect: [], says: []}
- <<: *mosquittoLink
  case: Mosquitto only warns of a plain file that is not its own
  mount: {mountPath: /v/pw, subPath: pw}
  expect: [warning program-refuses]
- {<<: *mosquittoLink, case: Mosquitto accepted, security: {runAsUser: 0}, container: {image: "eclipse-mosquitto:2.1.2", command: [mosquitto]}, mount: {mountPath: /v/pw, subPath: pw}, expect: [],
   given: [{kind: ConfigMap, metadata: {name: c}, data: {mosquitto.conf: "user root\npassword_file /v/pw"}}]}
- &cockroachDBKey
  case: CockroachDB key
  security: {runAsUser: 1, runAsGroup: 1, fsGroup: 2}
  container: {command: [cockroach, start, --certs-dir=/v]}
  volume: {secret: {secretName: s, defaultMode: 0440, items: [{key: k0, path: node.key}, {key: k1, path: ca.key}]}}
  expect: [error program-refuses]
- {<<: *cockroachDBKey, case: CockroachDB key accepted, security: {runAsUser: 1, runAsGroup: 2, fsGroup: 2}, expect: [], says: []}
- &pythonNetrc
  case: Python netrc
  security: {runAsUser: 0}
  container: {command: [python3, app.py]}
  volume: {secret: {secretName: s, defaultMode: 0644, items: [{key: k0, path: .netrc}]}}
  mount: {mountPath: /root/.netrc, subPath: .netrc}
  expect: [warning program-refuses]
- {<<: *pythonNetrc, case: Python netrc accepted, volume: {secret: {secretName: s, defaultMode: 0600, items: [{key: k0, path: .netrc}]}}, expect: [], says: []}
- &traefikACMEStore
  case: Traefik ACME store
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {image: "traefik:v3", args: [--certificatesresolvers.le.acme.storage=/v/acme.json]}
  volume: {persistentVolumeClaim: {claimName: c}}
  expect: [warning remount-widens]
- {<<: *traefikACMEStore, case: Traefik ACME store accepted, volume: {emptyDir: {}}, expect: [], says: []}
- &logrotateConfig
  case: logrotate config
  security: {runAsUser: 0}
  container: {command: [logrotate, /v/conf]}
  volume: {secret: {secretName: s, defaultMode: 0664}}
  expect: [error program-refuses]
- {<<: *logrotateConfig, case: logrotate config accepted, volume: {secret: {secretName: s, defaultMode: 0644}}, expect: [], says: []}
- &logrotateLogDirectory
  case: logrotate log directory
  security: {runAsUser: 0}
  container: {command: [logrotate, /c/conf]}
  volume: {emptyDir: {}}
  moreVolumes: [{name: c, configMap: {name: c}}]
  moreMounts: [{name: c, mountPath: /c}]
  given: [{kind: ConfigMap, metadata: {name: c}, data: {conf: "/v/*.log {\n  daily\n}"}}]
  expect: [error program-refuses]
- {<<: *logrotateLogDirectory, case: logrotate log directory accepted, volume: {hostPath: {path: /log, type: DirectoryOrCreate}}, expect: [], says: []}
- &mongodData
  case: mongod data
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [mongod, --dbpath, /v]}
  volume: {emptyDir: {}}
  mount: {readOnly: true}
  expect: [error directory-unwritable]
- {<<: *mongodData, case: mongod data accepted, mount: {}, expect: [], says: []}
- &mariaDBData
  case: MariaDB data
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [mariadbd, --datadir=/v]}
  volume: {emptyDir: {}}
  mount: {readOnly: true}
  expect: [error directory-unwritable]
- {<<: *mariaDBData, case: MariaDB data accepted, mount: {}, expect: [], says: []}
- &mySQLData
  case: MySQL data
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [mysqld, --datadir=/v]}
  volume: {emptyDir: {}}
  mount: {readOnly: true}
  expect: [error directory-unwritable]
- {<<: *mySQLData, case: MySQL data accepted, mount: {}, expect: [], says: []}
- &prometheusData
  case: Prometheus data
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [prometheus, --storage.tsdb.path=/v]}
  volume: {emptyDir: {}}
  mount: {readOnly: true}
  expect: [error directory-unwritable]
- {<<: *prometheusData, case: Prometheus data accepted, mount: {}, expect: [], says: []}
- &etcdData
  case: etcd data
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [etcd, --data-dir, /v/etcd]}
  volume: {emptyDir: {}}
  mount: {readOnly: true}
  expect: [error directory-unwritable]
- {<<: *etcdData, case: etcd data accepted, mount: {}, expect: [], says: []}

- &leaves
  case: Mosquitto leaves root by itself, whatever the command
  security: {runAsUser: 0}
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k0, path: pw}]}}
  moreVolumes: [{name: c, configMap: {name: c}}]
  moreMounts: [{name: c, mountPath: /mosquitto/config}]
  given: [{kind: ConfigMap, metadata: {name: c}, data: {mosquitto.conf: "password_file /v/pw"}}]
  container: {image: "eclipse-mosquitto:2.0.18", command: [mosquitto]}
  expect: [warning file-unreadable]

- {case: ssh takes its home from passwd, security: {runAsUser: 0}, container: {command: [ssh, h], env: [{name: HOME, value: /tmp}]},
   mount: {mountPath: /root/.ssh}, volume: {secret: {secretName: s, items: [{key: k, path: id_rsa}]}}, expect: [error program-refuses]}

- &mongodsocket {case: mongod socket, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [mongod, --unixSocketPrefix, /v]}, volume: {emptyDir: {}},
   mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *mongodsocket, case: mongod socket accepted, mount: {}, expect: []}

- &postgressocket {case: postgres socket, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [postgres, -k, /v]}, volume: {emptyDir: {}},
   mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *postgressocket, case: postgres socket accepted, mount: {}, expect: []}

- &mariadbsocket {case: mariadb socket, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [mariadbd, --socket=/v/s]}, volume: {emptyDir: {}},
   mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *mariadbsocket, case: mariadb socket accepted, mount: {}, expect: []}

- &mariadbtemp {case: mariadb temp, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [mariadbd, --tmpdir=/v]}, volume: {emptyDir: {}},
   mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *mariadbtemp, case: mariadb temp accepted, mount: {}, expect: []}

- &mysqlsocket {case: mysql socket, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [mysqld, --socket=/v/s]}, volume: {emptyDir: {}},
   mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *mysqlsocket, case: mysql socket accepted, mount: {}, expect: []}

- &mysqltemp {case: mysql temp, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [mysqld, --tmpdir=/v]}, volume: {emptyDir: {}},
   mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *mysqltemp, case: mysql temp accepted, mount: {}, expect: []}

- &nginxpid {case: nginx pid, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [nginx, -g, "pid /v/pid;"]}, volume: {emptyDir: {}},
   mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *nginxpid, case: nginx pid accepted, mount: {}, expect: []}

- &nginxtemp {case: nginx temp, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [nginx, -g, "client_body_temp_path /v/t;"]}, volume: {emptyDir: {}},
   mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *nginxtemp, case: nginx temp accepted, mount: {}, expect: []}

- &nginxpage {case: nginx page, security: {runAsUser: 999, runAsGroup: 999},
   image: {Cmd: [nginx], files: [[f 755 0:0 /bin/nginx], &conf [f 644 0:0 /etc/nginx/nginx.conf, "http { server { root /www; } }"], [f 600 0:0 /www/index.html]]},
   expect: [error file-unreadable]}
- {<<: *nginxpage, case: nginx page accepted, image: {Cmd: [nginx], files: [[f 755 0:0 /bin/nginx], *conf, [f 644 0:0 /www/index.html]]}, expect: []}

- &nginxlog {case: nginx log, security: {runAsUser: 999}, volume: {emptyDir: {}}, mount: {readOnly: true}, expect: [error directory-unwritable],
   image: {Cmd: [nginx], files: [[f 755 0:0 /bin/nginx], [f 644 0:0 /etc/nginx/nginx.conf, "error_log /v/error.log;\naccess_log /dev/stdout;"]]}}
- {<<: *nginxlog, case: nginx log accepted, mount: {}, expect: []}

- {case: an image that was not read may link its log, volume: {configMap: {name: c}}, mount: {mountPath: /etc/nginx},
   container: {command: [nginx], securityContext: {readOnlyRootFilesystem: true}},
   given: [{kind: ConfigMap, metadata: {name: c}, data: {nginx.conf: "access_log /var/log/nginx/access.log;"}}]}

- &keycloak {case: Keycloak builds itself at start, security: {runAsUser: 1000}, container: {securityContext: {readOnlyRootFilesystem: true}},
   image: {Cmd: [/opt/keycloak/bin/kc.sh, start], files: [[f 755 0:0 /opt/keycloak/bin/kc.sh], [d 775 1000:0 /opt/keycloak/lib/quarkus]]},
   expect: [warning directory-unwritable]}
- {<<: *keycloak, case: Keycloak may write there, container: {}, expect: []}

- &redisdata {case: Redis data, security: {runAsUser: 999, runAsGroup: 999}, container: {command: [redis-server, --appendonly, "yes", --dir, /v]},
   volume: {emptyDir: {}}, mount: {readOnly: true}, expect: [error directory-unwritable]}
- {<<: *redisdata, case: Redis data accepted, mount: {}, expect: []}

- &git {case: git in a volume's root, security: {runAsUser: 1000, runAsGroup: 1000}, container: {command: [sh, -ec, "cd /v; git pull"]},
   volume: {emptyDir: {}}, expect: [warning program-refuses], says: [GIT_CONFIG_KEY_0]}
- {<<: *git, case: git as its owner, security: {runAsUser: 0}, expect: [], says: []}
- {<<: *git, case: git told to trust it, container: {command: [sh, -ec, "git config --global --add safe.directory /v; git -C /v pull"]},
   expect: [], says: []}

- &s6
  case: s6 with an emptyDir at /run
  security: {runAsUser: 1000, runAsGroup: 1000}
  container: {image: "lscr.io/linuxserver/sonarr:4", securityContext: {allowPrivilegeEscalation: false}}
  volume: {emptyDir: {}}
  mount: {mountPath: /run}
  expect: [error program-refuses]
  says: [S6_YES_I_WANT]
- {<<: *s6, case: s6 with a sticky one, volume: {emptyDir: {medium: Memory}}, expect: [], says: []}
- {<<: *s6, case: s6 that may become root, container: {image: "lscr.io/linuxserver/sonarr:4"}, expect: [], says: []}

- &influx
  case: InfluxDB key
  security: {runAsUser: 0}
  container: {image: "influxdb:1.12.3", env: [{name: INFLUXDB_HTTP_HTTPS_PRIVATE_KEY, value: /v/k}]}
  volume: {secret: {secretName: s, items: [{key: k, path: k}]}}
  expect: [error program-refuses]
- {<<: *influx, case: InfluxDB key accepted, volume: {secret: {secretName: s, defaultMode: 0600, items: [{key: k, path: k}]}}, expect: []}
