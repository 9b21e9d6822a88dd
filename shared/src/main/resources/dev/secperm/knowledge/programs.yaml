# Programs that check a file's mode or owner, or need to write a directory.
# docs/tables.md describes the columns.

- name: mongod
  commands: [mongod, mongos]
  images: [mongo, mongodb, mongodb-community-server, mongodb-enterprise-server, percona-server-mongodb]
  marks: [--replSet]
  config: {flags: [--config, -f]}
  source: mongodb/mongo src/mongo/db/auth/security_file.cpp; percona/percona-server-mongodb src/mongo/db/auth/security_file.cpp
  files:
  - id: mongod-key-file
    role: key file
    complaint: 'permissions on PATH are too open'
    flags: [--keyFile]
    settings: [keyFile]
    alone: suspected
    telltale: [--keyFile]
    unless: [--relaxPermChecks, relaxPermChecks=true]
    accepts: [{forbids: "0077"}]
    outcome: will not start
  - id: percona-relaxed-key-file
    role: key file
    flags: [--keyFile]
    settings: [keyFile]
    when: [--relaxPermChecks, relaxPermChecks=true]
    accepts: [{owner: root, forbids: "0037"}, {forbids: "0077"}]
    outcome: will not start
  - {id: mongod-data, role: data directory, flags: [--dbpath], settings: [dbPath], directory: true, writes: true}
  - id: mongod-socket
    role: socket directory
    flags: [--unixSocketPrefix]
    settings: [pathPrefix]
    unless: [--nounixsocket, enabled=false]
    directory: true
    writes: true
    scratch: true

- name: ssh
  commands: [ssh, scp, sftp, autossh]
  commandEnv: [GIT_SSH_COMMAND, RSYNC_RSH, BORG_RSH]
  startedBy: {git: 'ssh://.*|[\w.-]+@[\w.-]+:.*'}
  needsAccount: [ssh, scp, sftp, autossh]
  homeFromPasswd: true
  config: {flags: [-F], paths: [~/.ssh/config, /etc/ssh/ssh_config]}
  source: openssh/openssh-portable authfile.c, readconf.c
  files:
  - id: ssh-private-key
    role: private key
    complaint: 'Permissions [0-7]+ for ''PATH'' are too open'
    flags: [-i]
    settings: [IdentityFile]
    paths: [~/.ssh/id_*]
    names: [ssh-privatekey]
    except: ["*.pub"]
    alone: suspected
    accepts: [{owner: self, forbids: "0077"}, {}]
    outcome: will ignore the key
  - id: ssh-user-config
    role: configuration file
    complaint: 'Bad owner or permissions on PATH'
    settings: [Include]
    paths: [~/.ssh/config]
    alone: suspected
    unless: [-F]
    accepts: [{owner: root, forbids: "0022"}, {owner: self, forbids: "0022"}]
    outcome: will stop

- name: sshd
  commands: [sshd]
  asRoot: [SETGID, SETUID, SYS_CHROOT]
  images: [sshd, openssh-server, sftp]
  config: {flags: [-f], paths: [/etc/ssh/sshd_config, /etc/ssh/sshd_config.d/*.conf]}
  source: openssh/openssh-portable sshd.c, misc.c, session.c
  files:
  - id: sshd-host-key
    role: host key
    flags: [-h]
    settings: [HostKey]
    paths: [/etc/ssh/ssh_host_*_key]
    alone: suspected
    accepts: [{owner: self, forbids: "0077"}, {}]
    outcome: will skip the key
  - id: sshd-authorized-keys
    role: authorized keys file
    complaint: 'bad ownership or modes for file PATH'
    settings: [AuthorizedKeysFile]
    paths: ["*/.ssh/authorized_keys"]
    alone: suspected
    unless: [StrictModes=no]
    # The other allowed owner is whoever logs in, whom a manifest does not name.
    accepts: [{forbids: "0022"}]
    parents: [{forbids: "0022"}]
    parentsEndAtHome: true
    outcome: will deny logins
  # sshd opens the file as the user who logs in, with that user's groups from the image.
  - id: sshd-users-keys
    role: authorized keys file
    paths: [/home/*/.ssh/authorized_keys]
    doubt: the user who logs in is neither root nor in the file's group
    accepts: [{owner: root, requires: "0004"}, {}]
    outcome: will deny logins
  - id: sshd-chroot
    role: chroot directory
    settings: [ChrootDirectory]
    directory: true
    accepts: [{owner: root, forbids: "0022"}]
    parents: [{owner: root, forbids: "0022"}]
    outcome: will end the session

- name: PostgreSQL
  commands: [postgres, postmaster, pg_ctl, initdb, patroni]
  clients: [initdb]
  needsAccount: [initdb]
  setsMode: [initdb]
  images: [postgres, postgresql, postgis, timescaledb, pgvector]
  config: {settings: [config_file], paths: [$PGDATA/postgresql.conf]}
  source: postgres/postgres src/backend/libpq/be-secure-common.c, src/backend/utils/init/miscinit.c, src/bin/initdb/initdb.c
  files:
  - id: postgres-server-key
    role: TLS key
    complaint: 'private key file \\?"PATH\\?" (?:has group or world access(?!;)|must be owned by)'
    settings: [ssl_key_file]
    env: [POSTGRESQL_TLS_KEY_FILE]
    paths: [$PGDATA/server.key]
    unless: [ssl=off, POSTGRESQL_ENABLE_TLS=no]
    doubt: ssl is on
    doubtUnless: [ssl=on, ssl=true, ssl=yes, ssl=1, -l, POSTGRESQL_ENABLE_TLS=yes, POSTGRESQL_ENABLE_TLS=true]
    accepts: [{owner: self, forbids: "0077"}, {owner: root, forbids: "0037"}]
    outcome: will not start
  - id: postgres-data-directory
    role: data directory
    complaint: 'data directory \\?"PATH\\?" has (?:invalid permissions|wrong ownership|group or world access)'
    flags: [-D, --pgdata]
    env: [PGDATA, PATRONI_POSTGRESQL_DATA_DIR]
    alone: suspected
    directory: true
    writes: true
    startsEmpty: true
    notEmptyComplaint: 'initdb: (?:error: )?directory \\?"PATH\\?" exists but is not empty'
    accepts: [{owner: self, forbids: "0027"}]
    outcome: will not start
  - id: postgres-socket
    role: socket directory
    flags: [-k]
    settings: [unix_socket_directories]
    usually: [/var/run/postgresql, /tmp]
    directory: true
    writes: true
    scratch: true

- name: pgjdbc
  marks: ["jdbc:postgresql:"]
  source: pgjdbc/pgjdbc pgjdbc/src/main/java/org/postgresql/ssl/BaseX509KeyManager.java
  files:
  - id: pgjdbc-key
    role: client key
    settings: [sslkey]
    except: ["*.p12", "*.pfx", "*.pk8"]
    doubt: the driver is a release from 2026 or later
    accepts: [{owner: root, forbids: "0037"}, {forbids: "0077"}]
    outcome: will not connect

- name: lib/pq
  commands: [postgres_exporter]
  images: [postgres-exporter]
  source: lib/pq internal/pqutil/perm.go
  files:
  - id: go-pq-key
    role: client key
    complaint: 'pq: [Pp]rivate key (?:file )?has (?:group or )?world access'
    settings: [sslkey]
    env: [PGSSLKEY]
    accepts: [{owner: root, forbids: "0137"}, {forbids: "0177"}]
    outcome: will not connect

- name: libpq
  commands: [psql, pg_dump, pg_dumpall, pg_restore, pg_basebackup, pg_isready, pgbench, pg_receivewal]
  source: postgres/postgres src/interfaces/libpq/fe-secure-openssl.c, fe-connect.c
  files:
  - id: libpq-client-key
    role: client key
    complaint: 'private key file \\?"PATH\\?" has group or world access;'
    env: [PGSSLKEY]
    settings: [sslkey]
    paths: [~/.postgresql/postgresql.key]
    alone: suspected
    accepts: [{owner: root, forbids: "0037"}, {forbids: "0077"}]
    outcome: will not connect
  - id: libpq-password-file
    role: password file
    complaint: 'password file \\?"PATH\\?" has group or world access'
    env: [PGPASSFILE]
    settings: [passfile]
    paths: [~/.pgpass]
    alone: suspected
    accepts: [{forbids: "0077"}]
    outcome: will ignore the file

- name: MariaDB
  commands: [mariadbd, mariadb, mariadbd-safe, mariadb-dump]
  clients: [mariadb, mariadb-dump]
  images: [mariadb, mariadb-galera]
  config: &mysqlSettings {flags: [--defaults-file, --defaults-extra-file], paths: [/etc/mysql/*.cnf, /etc/my.cnf, /etc/my.cnf.d/*.cnf]}
  source: MariaDB/server mysys/my_default.c
  files:
  - id: mariadb-config
    role: configuration file
    complaint: 'World-writable config file ''PATH'' is ignored'
    flags: [--defaults-file, --defaults-extra-file]
    paths: &mysqlConfig [/etc/mysql/*.cnf, /etc/my.cnf, /etc/my.cnf.d/*.cnf, ~/.my.cnf, /opt/bitnami/*/conf/my.cnf]
    doubtIfReadOnly: this MariaDB is too old to excuse a file on a read-only mount
    accepts: [{forbids: "0002"}]
    outcome: will ignore the file
  - {id: mariadb-data, role: data directory, flags: [--datadir], directory: true, writes: true}
  - {id: mariadb-socket, role: socket, flags: [--socket], settings: [socket], writes: true, scratch: true}
  - {id: mariadb-temp, role: temporary directory, flags: [--tmpdir], settings: [tmpdir], directory: true, writes: true, scratch: true}

- name: MySQL
  commands: [mysqld, mysql, mysqld_safe, mysqldump, mysqladmin]
  clients: [mysql, mysqldump, mysqladmin]
  images: [mysql, mysql-server, percona-server]
  config: *mysqlSettings
  source: mysql/mysql-server mysys/my_default.cc
  files:
  - id: mysql-config
    role: configuration file
    flags: [--defaults-file, --defaults-extra-file]
    paths: *mysqlConfig
    alone: suspected
    accepts: [{forbids: "0002"}]
    outcome: will ignore the file
  - id: mysql-login-file
    role: login file
    env: [MYSQL_TEST_LOGIN_FILE]
    paths: [~/.mylogin.cnf]
    alone: suspected
    accepts: [{forbids: "0177"}]
    outcome: will ignore the file
  # MySQL 8 overlooks lost+found, and 5.7 does not.
  - id: mysql-data
    role: data directory
    flags: [--datadir]
    directory: true
    writes: true
    startsEmpty: true
    startsEmptyIn: '^5(\.7|-|$)'
    notEmptyComplaint: '--initialize specified but the data directory has files in it'
  - {id: mysql-socket, role: socket, flags: [--socket], settings: [socket], writes: true, scratch: true}
  - {id: mysql-temp, role: temporary directory, flags: [--tmpdir], settings: [tmpdir], directory: true, writes: true, scratch: true}

- name: Erlang
  commands: [rabbitmq-server, rabbitmqctl, rabbitmq-diagnostics, erl, iex, elixir]
  images: [rabbitmq]
  source: erlang/otp lib/kernel/src/auth.erl
  files:
  - id: erlang-cookie
    role: cookie
    complaint: 'Cookie file PATH must be accessible by owner only'
    paths: [~/.erlang.cookie]
    alone: suspected
    creates: true
    unless: [-setcookie, --cookie]
    accepts: [{forbids: "0077"}]
    outcome: will not start

- name: Beats
  commands: &beats [filebeat, metricbeat, heartbeat, auditbeat, packetbeat]
  images: *beats
  source: elastic/beats libbeat/common/config.go; elastic/elastic-agent-libs keystore/file_keystore.go
  files:
  - id: beats-config
    role: configuration file
    complaint: 'config file \(\\?"PATH\\?"\) (?:can only be writable|must be owned)'
    flags: [-c, --c]
    paths: [/usr/share/*beat/*beat.yml, /etc/*beat/*beat.yml]
    unless: &laxBeats [--strict.perms=false, -strict.perms=false, BEAT_STRICT_PERMS=false]
    accepts: [{owner: root, forbids: "0022"}, {owner: self, forbids: "0022"}]
    outcome: will not start
  - id: beats-keystore
    role: keystore
    paths: ["*beat.keystore"]
    unless: *laxBeats
    accepts: [{owner: root, exactly: "0600"}, {owner: self, exactly: "0600"}]
    outcome: will not start

- name: the JVM
  marks: [com.sun.management.jmxremote.password.file]
  source: openjdk/jdk src/jdk.management.agent/unix/native/libmanagement_agent/FileSystemImpl.c
  files:
  - id: jmx-password-file
    role: JMX password file
    complaint: 'Password file read access must be restricted: PATH'
    settings: [jmxremote.password.file]
    unless: [-Dcom.sun.management.jmxremote.authenticate=false]
    accepts: [{forbids: "0066"}]
    outcome: will not start

- name: GnuPG
  commands: [gpg, gpg2, gpg-agent]
  source: gpg/gnupg g10/gpg.c
  files:
  - id: gnupg-home
    role: home directory
    complaint: 'unsafe (?:permissions|ownership) on homedir [`'']PATH'''
    flags: [--homedir]
    env: [GNUPGHOME]
    paths: [~/.gnupg]
    alone: suspected
    directory: true
    unless: [--no-permission-warning]
    accepts: [{owner: self, forbids: "0077"}]
    warnsOnly: true
    outcome: will warn

- name: munged
  commands: [munged]
  source: dun/munge src/munged/conf.c, path.c
  files:
  - &mungeKey
    id: munge-key
    role: key
    flags: [--key-file]
    paths: [/etc/munge/munge.key]
    alone: suspected
    unless: [--force, -f]
    refusesLink: true
    accepts: [{owner: self, forbids: "0066"}]
    parents:
    - {owner: root, sticky: true}
    - {owner: self, sticky: true}
    - {owner: root, forbids: "0022"}
    - {owner: self, forbids: "0022"}
    outcome: will not start
  - {<<: *mungeKey, id: munge-key-forced, alone: null, unless: [], when: [--force, -f], warnsOnly: true, outcome: will warn}

- name: sudo
  commands: [sudo]
  source: sudo-project/sudo lib/util/secure_path.c, plugins/sudoers/toke.l
  files:
  - id: sudoers
    role: policy file
    complaint: 'sudo: PATH is (?:world writable|owned by)'
    paths: [/etc/sudoers, /etc/sudoers.d/*]
    except: ["*.*", "*~"]
    alone: derived
    readsAsRoot: true
    accepts: [{owner: root, group: root, forbids: "0002"}, {owner: root, forbids: "0022"}]
    outcome: will refuse the file

- name: Mosquitto
  commands: [mosquitto]
  images: [eclipse-mosquitto, mosquitto]
  asRoot: [SETGID, SETUID]
  leavesRoot: true
  config: {flags: [-c, --config-file], paths: [/mosquitto/config/mosquitto.conf, /etc/mosquitto/mosquitto.conf]}
  source: eclipse-mosquitto/mosquitto libcommon/file_common.c, ChangeLog.txt
  files:
  - id: mosquitto-link
    role: credentials file
    settings: &mosquittoFiles [password_file, acl_file, psk_file]
    since: 2.1.0
    unless: [MOSQUITTO_UNSAFE_ALLOW_SYMLINKS]
    refusesLink: true
    outcome: will not start
  - id: mosquitto-mode
    role: credentials file
    settings: *mosquittoFiles
    since: 2.0.16
    accepts: [{owner: self, group: self, forbids: "0007"}]
    warnsOnly: true
    outcome: will warn

- name: CockroachDB
  commands: [cockroach]
  images: [cockroach]
  source: cockroachdb/cockroach pkg/security/certificate_loader.go
  files:
  - id: cockroach-key
    role: key
    complaint: 'key file \\?"?PATH\\?"? has permissions'
    flags: [--certs-dir]
    env: [COCKROACH_CERTS_DIR]
    children: [node.key, client.*.key]
    unless: [COCKROACH_SKIP_KEY_PERMISSION_CHECK=true, --insecure]
    accepts: [{owner: root, group: self, forbids: "0037"}, {forbids: "0077"}]
    outcome: will not load the key

- name: Python's netrc module
  commands: [python, python3, pip, pip3]
  images: [python]
  source: python/cpython Lib/netrc.py
  files:
  - id: python-netrc
    role: netrc file
    complaint: 'netrc access too permissive'
    paths: [~/.netrc]
    doubt: the code calls netrc() without a path, and a login is not anonymous
    accepts: [{owner: self, forbids: "0077"}]
    outcome: will raise an error

- name: Traefik
  commands: [traefik]
  images: [traefik]
  config: {flags: [--configFile, --configfile], paths: [/etc/traefik/traefik.*]}
  source: traefik/traefik pkg/provider/acme/local_store_unix.go
  files:
  - id: traefik-acme-store
    role: ACME store
    complaint: 'permissions [0-7]+ for PATH are too open'
    settings: [acme.storage]
    patterns: ['^\s*storage\s*[:=]\s*"?([^\s"]+)']
    env: [TRAEFIK_CERTIFICATESRESOLVERS_*_ACME_STORAGE]
    paths: ["*/acme.json"]
    creates: true
    writes: true
    accepts: [{forbids: "0077"}]
    outcome: will skip its certificate resolver

- name: logrotate
  commands: [logrotate]
  images: [logrotate]
  config: {operands: true, paths: &logrotateConfig [/etc/logrotate.conf, /etc/logrotate.d/*]}
  source: logrotate/logrotate config.c, logrotate.c
  files:
  - id: logrotate-config
    role: configuration file
    complaint: 'Ignoring PATH because (?:of bad file mode|it is writable|the file owner is wrong)'
    operands: true
    paths: *logrotateConfig
    alone: suspected
    onlyAsRoot: true
    accepts: [{owner: root, forbids: "0022"}]
    outcome: will ignore the file
  - id: logrotate-log-directory
    role: log directory
    patterns: ['^\s*"?(/[^\s"]*)/[^\s/"]+"?\s*\{?\s*$']
    unless: [su]
    onlyAsRoot: true
    directory: true
    accepts: [{group: root, forbids: "0002"}, {forbids: "0022"}]
    outcome: will skip the logs

- name: Prometheus
  commands: [prometheus]
  images: [prometheus]
  source: prometheus/prometheus cmd/prometheus/main.go
  files:
  - {id: prometheus-data, role: data directory, flags: [--storage.tsdb.path], directory: true, writes: true}

- name: etcd
  commands: [etcd]
  images: [etcd]
  source: etcd-io/etcd server/etcdmain/help.go
  files:
  - {id: etcd-data, role: data directory, flags: [--data-dir], env: [ETCD_DATA_DIR], directory: true, writes: true}

- name: nginx
  commands: [nginx]
  images: [nginx, nginx-unprivileged]
  asRoot: [CHOWN, SETGID, SETUID]
  config: {flags: [-c], paths: [/etc/nginx/nginx.conf]}
  included: {paths: [/etc/nginx/conf.d/*.conf]}
  worker: {patterns: ['^\s*user\s+([\w.-]+)'], builtIn: [--user]}
  source: nginx/nginx src/core/ngx_file.c, src/os/unix/ngx_process_cycle.c
  files:
  - id: nginx-temp
    role: temporary directory
    settings: [client_body_temp_path]
    builtIn: [--http-client-body-temp-path]
    directory: true
    writes: true
    scratch: true
    cure: &unprivileged use nginxinc/nginx-unprivileged, which runs as any user and listens on port 8080.
  - {id: nginx-pid, role: pid file, settings: [pid], builtIn: [--pid-path], writes: true, scratch: true, cure: *unprivileged}
  - {id: nginx-log, role: log, oftenLink: true, patterns: ['(?:^|[;{])\s*(?:error|access)_log\s+(/[^\s;]*)'], writes: true, scratch: true, cure: *unprivileged}
  - {id: nginx-page, role: page, patterns: ['(?:^|[;{])\s*root\s+(/[^\s;]*)'], children: ["*"], byWorker: true}

- name: Redis
  commands: [redis-server, valkey-server]
  config: {operands: true}
  source: redis/redis src/aof.c, src/rdb.c, src/server.c
  files:
  - id: redis-data
    role: data directory
    flags: [--dir]
    patterns: ['^\s*dir\s+"?(/[^\s"]*)']
    worksIn: ["*"]
    when: [appendonly=yes]
    directory: true
    writes: true

- name: Keycloak
  commands: [kc.sh]
  source: keycloak/keycloak quarkus/dist/src/main/content/bin/kc.sh
  files:
  - id: keycloak-build
    role: build directory
    usually: [/opt/keycloak/lib/quarkus]
    unless: [--optimized]
    directory: true
    writes: true
    cure: run `kc.sh build` in an image of your own, and start that with --optimized.

- name: npm
  commands: [npm, npx, yarn]
  needsHome: true
  source: npm/cli workspaces/config/lib/definitions/definitions.js

- name: Helm
  commands: [helm]
  needsHome: true
  source: helm/helm pkg/helmpath/lazypath_unix.go

- name: git
  commands: [git]
  source: git/git setup.c
  files:
  - id: git-repository
    role: repository
    complaint: 'dubious ownership in repository at ''PATH'''
    flags: [-C]
    env: [GIT_WORK_TREE]
    worksIn: [add, branch, checkout, commit, describe, fetch, log, merge, pull, push, remote, reset, rev-parse, status, submodule]
    unless: [safe.directory]
    doubt: git is 2.35.2 or later, and the image does not list it as a safe.directory
    directory: true
    accepts: [{owner: self}]
    waiver: GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0=PATH
    cure: clone into a subdirectory, which git then owns, or list the directory as a safe.directory.
    outcome: will stop

- name: s6-overlay
  images: ["linuxserver/*", home-assistant]
  marks: [/s6-overlay/libexec/]
  source: just-containers/s6-overlay libexec/preinit
  files:
  - id: s6-run
    role: run directory
    complaint: 'preinit: fatal: PATH belongs to uid'
    paths: [/run]
    usually: [/run]
    unless: [S6_YES_I_WANT_A_WORLD_WRITABLE_RUN_BECAUSE_KUBERNETES=1]
    directory: true
    writes: true
    scratch: true
    onlyUnprivileged: true
    accepts: [{owner: self}, {owner: root, sticky: true}, {forbids: "0002"}]
    waiver: S6_YES_I_WANT_A_WORLD_WRITABLE_RUN_BECAUSE_KUBERNETES=1
    cure: "mount an emptyDir with medium: Memory at /run, which is sticky."
    outcome: will not start

- name: InfluxDB
  commands: [influxd, influxd-meta]
  images: [influxdb]
  config: {flags: [-config, --config], paths: [/etc/influxdb/influxdb*.conf]}
  source: influxdata/influxdb pkg/tlsconfig/certconfig.go, pkg/file/file.go
  files:
  - id: influxdb-tls-key
    role: TLS key
    settings: [https-private-key]
    env: [INFLUXDB_*_HTTPS_PRIVATE_KEY]
    since: 1.12.2
    unless: [https-enabled=false, https-insecure-certificate=true, INFLUXDB_HTTP_HTTPS_INSECURE_CERTIFICATE=true]
    accepts: [{forbids: "0177"}]
    outcome: will not start
