# What well-known images run as. The first row whose repository and tag match is used.
# docs/tables.md describes the columns.

- repositories: [library/mongo]
  user: "0"
  accounts: ["999:999"]
  env: {HOME: /data/db}
  entrypoint:
    runs: [mongo*]
    dropsTo: 999
    chowns: [/data/db, /data/configdb]
    reads: [/docker-entrypoint-initdb.d/*, $MONGO_INITDB_ROOT_USERNAME_FILE, $MONGO_INITDB_ROOT_PASSWORD_FILE]
  writes: [/data/db]
  movedBy: [--dbpath, --config, -f]
  volumes: [/data/db, /data/configdb]
  places: {mongod-socket: /tmp}
  source: docker-library/mongo 8.0/Dockerfile, 8.0/docker-entrypoint.sh

- &postgres
  repositories: [library/postgres]
  tag: '^(9|1[0-7])(?!\d).*alpine'
  user: "0"
  accounts: ["70:70"]
  env: {PGDATA: /var/lib/postgresql/data}
  volumes: [/var/lib/postgresql/data]
  directories: {/var/run/postgresql: "3777 70:70"}
  places: {postgres-socket: /var/run/postgresql}
  entrypoint: {runs: [postgres], dropsTo: 70, chowns: [$PGDATA], chmods: [$PGDATA], reads: [/docker-entrypoint-initdb.d/*]}
  source: docker-library/postgres Dockerfile-alpine.template, Dockerfile-debian.template, docker-entrypoint.sh
- <<: *postgres
  tag: '^19.*alpine'
  env: {PGDATA: /var/lib/postgresql/19/docker}
  volumes: [/var/lib/postgresql]
  formerData: /var/lib/postgresql/data
  source: docker-library/postgres 19/alpine3.24/Dockerfile, 19/bookworm/docker-entrypoint.sh
- <<: *postgres
  tag: alpine
  env: {PGDATA: /var/lib/postgresql/18/docker}
  volumes: [/var/lib/postgresql]
  formerData: /var/lib/postgresql/data
  source: docker-library/postgres 18/alpine3.24/Dockerfile, docker-entrypoint.sh
- &debianPostgres
  <<: *postgres
  tag: '^(9|1[0-7])(?!\d)'
  accounts: ["999:999"]
  directories: {/var/run/postgresql: "3777 999:999"}
  entrypoint: {runs: [postgres], dropsTo: 999, chowns: [$PGDATA], chmods: [$PGDATA], reads: [/docker-entrypoint-initdb.d/*]}
- <<: *debianPostgres
  tag: '^19'
  env: {PGDATA: /var/lib/postgresql/19/docker}
  volumes: [/var/lib/postgresql]
  formerData: /var/lib/postgresql/data
  source: docker-library/postgres 19/trixie/Dockerfile, 19/bookworm/docker-entrypoint.sh
- <<: *debianPostgres
  tag: null
  env: {PGDATA: /var/lib/postgresql/18/docker}
  volumes: [/var/lib/postgresql]
  formerData: /var/lib/postgresql/data
  source: docker-library/postgres 18/trixie/Dockerfile, docker-entrypoint.sh

- repositories: [library/mysql]
  user: "0"
  accounts: ["999:999"]
  entrypoint: {runs: [mysqld], dropsTo: 999, chowns: [/var/lib/mysql], reads: [/docker-entrypoint-initdb.d/*]}
  writes: [/var/lib/mysql]
  movedBy: [--datadir]
  volumes: [/var/lib/mysql]
  directories: {/var/run/mysqld: "1777 999:999"}
  places: {mysql-socket: /var/run/mysqld/mysqld.sock, mysql-temp: /tmp}
  source: docker-library/mysql Dockerfile.oracle, docker-entrypoint.sh

- repositories: [library/mariadb]
  tag: '^(?!.*ubi)'
  user: "0"
  accounts: ["999:999"]
  entrypoint: {runs: [mariadbd, mysqld], dropsTo: 999, chowns: [/var/lib/mysql], reads: [/docker-entrypoint-initdb.d/*]}
  writes: [/var/lib/mysql]
  movedBy: [--datadir]
  volumes: [/var/lib/mysql]
  directories: {/run/mysqld: "1777 999:999"}
  places: {mariadb-socket: /run/mysqld/mysqld.sock, mariadb-temp: /tmp}
  source: MariaDB/mariadb-docker 11.8/Dockerfile, Dockerfile-ubi.template, docker-entrypoint.sh

- &redis
  repositories: [library/redis]
  tag: '^([2-5]|[67]\.0)(?!\d).*alpine'
  user: "0"
  accounts: ["999:1000"]
  entrypoint: {runs: [redis-*], dropsTo: 999, chowns: [/data]}
  source: redis/docker-library-redis Dockerfile.template, docker-entrypoint.sh, debian/docker-entrypoint.sh
- {<<: *redis, tag: '^([2-5]|[67]\.0)(?!\d)', accounts: ["999:999"]}
# In the series that are still built, the entrypoint checks its capabilities first.
- &laterRedis
  <<: *redis
  tag: '^[67](?!\d).*alpine'
  entrypoint: {runs: [redis-*], dropsTo: 999, mayStayRoot: true, chowns: [/data]}
- {<<: *laterRedis, tag: '^[67](?!\d)', accounts: ["999:999"]}
# The Redis 8 entrypoint leaves /data alone if it holds anything but Redis's files, even lost+found.
- {<<: *redis, tag: alpine, entrypoint: {runs: [redis-*], dropsTo: 999, mayStayRoot: true}}
- {<<: *redis, tag: null, accounts: ["999:999"], entrypoint: {runs: [redis-*], dropsTo: 999, mayStayRoot: true}}

- &rabbitmq
  repositories: [library/rabbitmq]
  tag: alpine
  user: "0"
  accounts: ["100:101"]
  env: {HOME: /var/lib/rabbitmq}
  entrypoint: {runs: [rabbitmq*], dropsTo: 100, chowns: [/var/lib/rabbitmq]}
  writes: [/var/lib/rabbitmq]
  movedBy: [RABBITMQ_MNESIA_BASE]
  volumes: [/var/lib/rabbitmq]
  source: docker-library/rabbitmq Dockerfile-alpine.template, Dockerfile-ubuntu.template, docker-entrypoint.sh
- {<<: *rabbitmq, tag: null, accounts: ["999:999"], entrypoint: {runs: [rabbitmq*], dropsTo: 999, chowns: [/var/lib/rabbitmq]}}

- repositories: [library/eclipse-mosquitto]
  user: "0"
  accounts: ["1883:1883"]
  entrypoint: {runs: [mosquitto, "*/mosquitto"], dropsTo: 1883, mayStayRoot: true, chownMayFail: true, chowns: [/mosquitto/data]}
  source: eclipse-mosquitto/mosquitto docker/2.1-alpine/Dockerfile, docker-entrypoint.sh, README.md

- repositories: [library/nginx]
  user: "0"
  accounts: ["101:101"]
  directories: {/var/cache/nginx: "0755 0:0", /run: "0755 0:0"}
  places: {nginx-temp: /var/cache/nginx/client_temp, nginx-pid: /run/nginx.pid}
  needsPort80: true
  source: nginx/docker-nginx Dockerfile-debian.template

- repositories: [nginxinc/nginx-unprivileged, nginx/nginx-unprivileged]
  user: "101"
  accounts: ["101:101"]
  places: {nginx-temp: /tmp/client_temp, nginx-pid: /tmp/nginx.pid}
  source: nginx/docker-nginx-unprivileged Dockerfile-debian.template

- repositories: [ingress-nginx/controller]
  user: "101"
  userName: www-data
  accounts: ["101:82"]
  directories: {/etc/ingress-controller/ssl: "0755 101:82", /etc/nginx: "0755 101:82"}
  rewrites: [/etc/ingress-controller/ssl, /etc/nginx]
  source: kubernetes/ingress-nginx rootfs/Dockerfile, internal/ingress/controller/nginx.go

- repositories: ["linuxserver/*", home-assistant/home-assistant, homeassistant/home-assistant]
  user: "0"
  directories: {/run: "0755 0:0"}
  places: {s6-run: /run}
  source: linuxserver/docker-baseimage-alpine Dockerfile; just-containers/s6-overlay libexec/preinit

- repositories: [library/busybox]
  user: "0"
  accounts: ["65534:65534"]
  source: docker-library/busybox latest/glibc/amd64/image-config.json, Dockerfile-builder.template

- repositories: [library/alpine]
  user: "0"
  accounts: ["65534:65534"]
  source: alpinelinux/docker-alpine x86_64/Dockerfile; alpinelinux/aports main/alpine-baselayout/passwd

- repositories: [library/node]
  user: "0"
  accounts: ["1000:1000"]
  source: nodejs/docker-node Dockerfile-debian.template

- repositories: [library/python]
  user: "0"
  source: docker-library/python Dockerfile-linux.template

- repositories: [library/traefik]
  user: "0"
  source: traefik/traefik-library-image v3.7/alpine/Dockerfile

- repositories: [bitnami/mongodb, bitnamilegacy/mongodb]
  user: "1001"
  writes: [/bitnami/mongodb]
  scratch: [/opt/bitnami/mongodb/conf, /opt/bitnami/mongodb/tmp]
  source: bitnami/containers bitnami/mongodb/8.0/debian-12 Dockerfile, mongodb-env.sh

- repositories: [bitnami/postgresql, bitnamilegacy/postgresql]
  user: "1001"
  entrypoint: {chmods: [$PGDATA, $POSTGRESQL_TLS_KEY_FILE]}
  writes: [/bitnami/postgresql]
  volumes: [/bitnami/postgresql]
  scratch: [/opt/bitnami/postgresql/conf, /opt/bitnami/postgresql/tmp, /tmp]
  source: bitnami/containers bitnami/postgresql/17/debian-12 Dockerfile, libpostgresql.sh, postgresql-env.sh

- repositories: [bitnami/mariadb, bitnamilegacy/mariadb]
  user: "1001"
  writes: [/bitnami/mariadb]
  scratch: [/opt/bitnami/mariadb/tmp]
  source: bitnami/containers bitnami/mariadb/11.4/debian-12/Dockerfile, bitnami/mariadb/README.md

- repositories: [bitnami/rabbitmq, bitnamilegacy/rabbitmq]
  user: "1001"
  env: {HOME: /opt/bitnami/rabbitmq/.rabbitmq}
  scratch: [/opt/bitnami/rabbitmq/etc/rabbitmq, /opt/bitnami/rabbitmq/.rabbitmq]
  source: bitnami/containers bitnami/rabbitmq/4.1/debian-12/Dockerfile

- repositories:
  - bitnami/redis
  - bitnami/kafka
  - bitnami/etcd
  - bitnami/os-shell
  - bitnamilegacy/redis
  - bitnamilegacy/kafka
  - bitnamilegacy/etcd
  - bitnamilegacy/os-shell
  user: "1001"
  source: bitnami/containers debian-12/Dockerfile of redis/7.4, kafka/4.0, etcd/3.5 and os-shell/12

- repositories: [prom/prometheus, prometheus/prometheus]
  tag: '^(?!.*distroless)'
  user: "65534"
  userName: nobody
  accounts: ["65534:65534"]
  writes: [/prometheus]
  movedBy: [--storage.tsdb.path, --storage.agent.path]
  volumes: [/prometheus]
  source: prometheus/prometheus Dockerfile, Dockerfile.distroless

- repositories: [prom/alertmanager, prometheus/alertmanager, prom/node-exporter, prometheus/node-exporter]
  tag: '^(?!.*distroless)'
  user: "65534"
  userName: nobody
  accounts: ["65534:65534"]
  source: prometheus/alertmanager Dockerfile; prometheus/node_exporter Dockerfile

- repositories: [grafana/grafana, grafana/grafana-oss, grafana/grafana-enterprise]
  user: "472"
  accounts: ["472:0"]
  writes: [/var/lib/grafana]
  movedBy: [GF_PATHS_DATA]
  source: grafana/grafana Dockerfile

- repositories: [grafana/loki]
  shell: false
  user: "10001"
  accounts: ["10001:10001"]
  source: grafana/loki cmd/loki/Dockerfile

- repositories: [jenkins/jenkins]
  user: "1000"
  userName: jenkins
  accounts: ["1000:1000"]
  writes: [/var/jenkins_home]
  movedBy: [JENKINS_HOME]
  volumes: [/var/jenkins_home]
  source: jenkinsci/docker debian/Dockerfile

# USER is 1000:0, but the kubelet passes on only the uid, so the group comes from /etc/passwd.
- repositories: [elasticsearch/elasticsearch, library/elasticsearch]
  tag: '^(8|9)\.'
  user: "1000"
  accounts: ["1000:1000"]
  writes: [/usr/share/elasticsearch/data]
  movedBy: [path.data]
  scratch: [/tmp]
  source: elastic/elasticsearch distribution/docker/src/docker/dockerfiles/default/Dockerfile; elastic/dockerfiles elasticsearch/Dockerfile

- repositories: [keycloak/keycloak]
  user: "1000"
  accounts: ["1000:0"]
  source: keycloak/keycloak quarkus/container/Dockerfile
