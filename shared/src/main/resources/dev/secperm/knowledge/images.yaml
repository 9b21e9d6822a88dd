# What well-known images run as. The first row whose repository and tag match is used.
# docs/architecture.md describes the columns.

- repositories: [library/mongo]
  user: "0"
  accounts: ["999:999"]
  entrypoint: {dropsTo: 999, chowns: [/data/db, /data/configdb]}
  writes: [/data/db]
  source: docker-library/mongo Dockerfile-linux.template, docker-entrypoint.sh

- &postgres
  repositories: [library/postgres]
  tag: '^(9|1[0-7])\b.*alpine'
  user: "0"
  accounts: ["70:70"]
  env: {PGDATA: /var/lib/postgresql/data}
  entrypoint: {dropsTo: 70, chowns: [$PGDATA], chmods: [$PGDATA]}
  source: docker-library/postgres Dockerfile-alpine.template, Dockerfile-debian.template, docker-entrypoint.sh
- <<: *postgres
  tag: alpine
  env: {PGDATA: /var/lib/postgresql/18/docker}
- &debianPostgres
  <<: *postgres
  tag: '^(9|1[0-7])\b'
  accounts: ["999:999"]
  entrypoint: {dropsTo: 999, chowns: [$PGDATA], chmods: [$PGDATA]}
- <<: *debianPostgres
  tag: null
  env: {PGDATA: /var/lib/postgresql/18/docker}

- repositories: [library/mysql]
  user: "0"
  accounts: ["999:999"]
  entrypoint: {dropsTo: 999, chowns: [/var/lib/mysql]}
  writes: [/var/lib/mysql]
  source: docker-library/mysql Dockerfile.oracle, docker-entrypoint.sh

- repositories: [library/mariadb]
  tag: '^(?!.*ubi)'
  user: "0"
  accounts: ["999:999"]
  entrypoint: {dropsTo: 999, chowns: [/var/lib/mysql]}
  writes: [/var/lib/mysql]
  source: MariaDB/mariadb-docker Dockerfile.template, docker-entrypoint.sh

- &redis
  repositories: [library/redis]
  tag: alpine
  user: "0"
  accounts: ["999:1000"]
  entrypoint: {dropsTo: 999, chowns: [/data]}
  source: docker-library/redis Dockerfile.template, docker-entrypoint.sh
- {<<: *redis, tag: null, accounts: ["999:999"]}

- &rabbitmq
  repositories: [library/rabbitmq]
  tag: alpine
  user: "0"
  accounts: ["100:101"]
  env: {HOME: /var/lib/rabbitmq}
  entrypoint: {dropsTo: 100, chowns: [/var/lib/rabbitmq]}
  writes: [/var/lib/rabbitmq]
  source: docker-library/rabbitmq Dockerfile-alpine.template, Dockerfile-ubuntu.template, docker-entrypoint.sh
- {<<: *rabbitmq, tag: null, accounts: ["999:999"], entrypoint: {dropsTo: 999, chowns: [/var/lib/rabbitmq]}}

- repositories: [library/eclipse-mosquitto]
  user: "0"
  accounts: ["1883:1883"]
  entrypoint: {dropsTo: 1883, chowns: [/mosquitto/data]}
  source: eclipse-mosquitto/mosquitto docker/2.0-openssl/Dockerfile, docker-entrypoint.sh

- repositories: [library/nginx]
  user: "0"
  accounts: ["101:101"]
  source: nginx/docker-nginx Dockerfile-debian.template

- repositories: [nginxinc/nginx-unprivileged, nginx/nginx-unprivileged]
  user: "101"
  accounts: ["101:101"]
  source: nginx/docker-nginx-unprivileged Dockerfile-debian.template

- repositories: [library/busybox]
  user: "0"
  accounts: ["65534:65534"]
  source: docker-library/busybox Dockerfile.template, Dockerfile-builder.template

- repositories: [library/alpine]
  user: "0"
  accounts: ["65534:65534"]
  source: alpinelinux/docker-alpine Dockerfile; alpinelinux/aports main/alpine-baselayout/passwd

- repositories: [library/node]
  user: "0"
  accounts: ["1000:1000"]
  source: nodejs/docker-node Dockerfile-debian.template

- repositories: [library/python]
  user: "0"
  source: docker-library/python Dockerfile-linux.template

- repositories: [library/traefik]
  user: "0"
  source: traefik/traefik-library-image tmpl/alpine/Dockerfile

- repositories: [bitnami/mongodb, bitnamilegacy/mongodb]
  user: "1001"
  writes: [/bitnami/mongodb]
  source: bitnami/containers bitnami/mongodb Dockerfile

- repositories: [bitnami/postgresql, bitnamilegacy/postgresql]
  user: "1001"
  entrypoint: {chmods: [$PGDATA]}
  writes: [/bitnami/postgresql]
  source: bitnami/containers bitnami/postgresql Dockerfile, libpostgresql.sh

- repositories: [bitnami/mariadb, bitnamilegacy/mariadb]
  user: "1001"
  writes: [/bitnami/mariadb]
  source: bitnami/containers bitnami/mariadb Dockerfile

- repositories: [bitnami/rabbitmq, bitnamilegacy/rabbitmq]
  user: "1001"
  env: {HOME: /opt/bitnami/rabbitmq/.rabbitmq}
  source: bitnami/containers bitnami/rabbitmq Dockerfile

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
  source: bitnami/containers, each image's Dockerfile

- repositories: [prom/prometheus, prometheus/prometheus]
  tag: '^(?!.*distroless)'
  user: "65534"
  userName: nobody
  accounts: ["65534:65534"]
  writes: [/prometheus]
  source: prometheus/prometheus Dockerfile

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
  source: grafana/grafana Dockerfile

- repositories: [grafana/loki]
  user: "10001"
  accounts: ["10001:10001"]
  source: grafana/loki cmd/loki/Dockerfile

- repositories: [jenkins/jenkins]
  user: "1000"
  userName: jenkins
  accounts: ["1000:1000"]
  writes: [/var/jenkins_home]
  source: jenkinsci/docker debian/Dockerfile

- repositories: [elasticsearch/elasticsearch, library/elasticsearch]
  tag: '^(8|9)\.'
  user: "1000"
  accounts: ["1000:1000"]
  writes: [/usr/share/elasticsearch/data]
  source: elastic/elasticsearch distribution/docker/src/docker/Dockerfile

- repositories: [keycloak/keycloak]
  user: "1000"
  accounts: ["1000:0"]
  source: keycloak/keycloak quarkus/container/Dockerfile
