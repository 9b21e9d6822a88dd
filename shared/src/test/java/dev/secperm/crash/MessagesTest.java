package dev.secperm.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.knowledge.Program;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest {
    /** The lines are model-labelled, after the programs' sources. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        Permissions 0440 for '/k/id' are too open.                                   | /k/id | ssh-private-key
        Bad owner or permissions on /root/.ssh/config                                | /root/.ssh/config | ssh-user-config
        FATAL:  private key file "/k/tls.key" has group or world access              | /k/tls.key | postgres-server-key
        FATAL:  private key file "server.key" must be owned by the database user     | ~~ | postgres-server-key
        psql: private key file "/k" has group or world access; file must have        | /k | libpq-client-key
        FATAL:  data directory "/data" has invalid permissions                       | /data | postgres-data-directory
        Cookie file /r/.erlang.cookie must be accessible by owner only               | /r/.erlang.cookie | erlang-cookie
        error="permissions 660 for /data/acme.json are too open, please use 600"     | /data/acme.json | traefik-acme-store
        World-writable config file '/etc/my.cnf' is ignored                          | /etc/my.cnf | mariadb-config
        Error: Password file read access must be restricted: /jmx/password           | /jmx/password | jmx-password-file
        /entry.sh: line 3: /data/pid: Permission denied                              | /data/pid | DENIED
        mkdir: cannot create directory ‘/data/db’: Permission denied                 | /data/db | WRITE
        PermissionError: [Errno 13] Permission denied: '/etc/app/key'                | /etc/app/key | DENIED
        java.nio.file.AccessDeniedException: /usr/share/data/nodes                   | /usr/share/data/nodes | DENIED
        java.io.FileNotFoundException: /logs/app.log (Permission denied)             | /logs/app.log | DENIED
        Permission denied @ rb_sysopen - /app/log/x.log                              | /app/log/x.log | DENIED
        chown: changing ownership of '/data': Operation not permitted                | /data | ALTER
        token=/hunter2 could not read /etc/key: permission denied, see /hunter2 now  | /etc/key | READ
        Can't create/write to file '/my data/x' (OS errno 13 - Permission denied)    | /my data/x | WRITE
            open /data/write.lock: permission denied                                     | /data/write.lock | DENIED
        """)
    void readsThePathAndTheKind(String line, String path, String kind) {
        assertThat(Messages.inLog("starting\n" + line + "\nbye", "its log").files())
                .singleElement()
                .satisfies(fileError -> {
                    assertThat(fileError.path()).isEqualTo(path);
                    assertThat(
                                    fileError.check() == null
                                            ? fileError.type().name()
                                            : fileError.check().rule().id())
                            .isEqualTo(kind);
                });
    }

    @Test
    void noPartOfAUrlPassesForAPath() {
        assertThat(Messages.inLog("""
 postgres://app:hunter2@db/shop: permission denied for table orders
 GET /reset/hunter2: permission denied
 GET ./reset/hunter2: permission denied
 request /reset/hunter2 403 permission denied
 {"path":"/reset/hunter2","error":"permission denied"}
 git@example.com: Permission denied (publickey).
 ERROR: "orders": permission denied for table orders
 """, "its log").files()).isEmpty();
    }

    /** These too are model-labelled. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        open /my data/a b.db: permission denied                                                  | /my data/a b.db | DENIED
        panic: mkdir data/wal: permission denied                                                 | data/wal | WRITE
        fork/exec ./run: permission denied                                                       | ./run | EXECUTE
        PermissionError: [Errno 13] Permission denied: 'logs/my app.log'                         | logs/my app.log | DENIED
        OSError: [Errno 30] Read-only file system: '/app/cache'                                  | /app/cache | READ_ONLY
        [Errno 2] No usable temporary directory found in ['/tmp', '/var/tmp']                    | /tmp | WRITE
        Error: EACCES: permission denied, mkdir '/home/node/my app'                              | /home/node/my app | WRITE
        Error: EROFS: read-only file system, mkdtemp '/tmp/aXXXXXX'                              | /tmp/aXXXXXX | READ_ONLY
        java.io.FileNotFoundException: /opt/my app/x.log (Permission denied)                     | /opt/my app/x.log | DENIED
        java.io.FileNotFoundException: logs/x.log (Permission denied)                            | logs/x.log | DENIED
        java.nio.file.AccessDeniedException: /data/my nodes                                      | /data/my nodes | DENIED
        nested: AccessDeniedException[/data/nodes];                                              | /data/nodes | DENIED
        java.nio.file.FileSystemException: /tmp/x: Read-only file system                         | /tmp/x | READ_ONLY
        System.UnauthorizedAccessException: Access to the path '/app/keys' is denied.            | /app/keys | DENIED
        System.IO.IOException: Read-only file system : '/app/keys'                               | /app/keys | READ_ONLY
        file_put_contents(/var/www/a.txt): Failed to open stream: Permission denied              | /var/www/a.txt | WRITE
        fopen(cache/a): failed to open stream: Permission denied in /var/www/index.php           | cache/a | DENIED
        failed to open file `/data/db`: Permission denied (os error 13)                          | /data/db | DENIED
        Permission denied (os error 13) at path "/tmp/.tmpX"                                     | /tmp/.tmpX | DENIED
        Os { code: 13, kind: PermissionDenied, message: "Permission denied" }                    | ~~ | DENIED
        [emerg] open() "/run/nginx.pid" failed (13: Permission denied)                           | /run/nginx.pid | DENIED
        Can't create/write to file '/tmp/ib1' (Errcode: 13 "Permission denied")                  | /tmp/ib1 | WRITE
        [Warning] Can't create test file '/var/lib/mysql/a.lower-test' (Errcode: 13)             | /var/lib/mysql/a.lower-test | WRITE
        Failed opening the RDB file dump.rdb (in server root dir /data) for saving: Permission denied | /data | WRITE
        Can't open or create append-only dir appendonlydir: Permission denied                    | ~~ | WRITE
        Can't open the append-only file: Permission denied                                       | ~~ | WRITE
        Can't open the append-only file a.aof: Read-only file system                             | ~~ | READ_ONLY
        append only file a.aof (in server root dir /data): Permission denied                     | /data | WRITE
        Can't create/write to file './ddl_recovery.log' (Errcode: 13 "Permission denied")        | ~~ | WRITE
        File './binlog.index' not found (OS errno 13 - Permission denied)                        | ~~ | WRITE
        File '/db/aria_log_control' not found (Errcode: 13 "Permission denied")                  | /db/aria_log_control | DENIED
        Can't change dir to '/db/' (Errcode: 13 "Permission denied")                             | /db | DENIED
        InnoDB: The innodb_system data file 'ibdata1' must be writable                           | ~~ | WRITE
        InnoDB: Operating system error number 13 in a file operation.                            | ~~ | WRITE
        FATAL:  could not create lock file "postmaster.pid": Permission denied                   | ~~ | WRITE
        The stream or file "/app/a.log" could not be opened in append mode: Failed to open stream: Permission denied | /app/a.log | WRITE
        Failed to create a directory at ./snapshots/tmp: Permission denied (os error 13)         | ./snapshots/tmp | WRITE
        fatal: could not create work tree dir 'site': Permission denied                          | site | WRITE
        error: could not lock config file /.gitconfig: Permission denied                         | /.gitconfig | WRITE
        Load key "/keys/id": Permission denied                                                   | /keys/id | READ
        Could not create directory '/.ssh' (Permission denied).                                  | /.ssh | WRITE
        s6-mkdir: warning: unable to mkdir /run/s6: Permission denied                            | /run/s6 | WRITE
        mv: cannot remove '/manifests/a.yaml': Read-only file system                             | /manifests/a.yaml | REMOVE
        error mounting "/var/lib/kubelet/pods/1/v" to rootfs at "/etc/app/x": open /run/containerd/rootfs/etc/app/x: read-only file system | /etc/app/x | MOUNT
        unable to start container process: exec: "/scripts/run.sh": permission denied            | /scripts/run.sh | EXECUTE
        cp: can't open '/k/key': Permission denied                                               | /k/key | READ
        /bin/cp: can't stat '/k/key': Permission denied                                          | /k/key | READ
        cp: cannot open '/k/key' for reading: Permission denied                                  | /k/key | READ
        [pod/a/create-key] cp: cannot stat '/k/key': Permission denied                           | /k/key | READ
        cp: cannot access '/k': Permission denied                                                | /k | READ
        cp: can't create '/to/key': Permission denied                                            | /to/key | WRITE
        cp: cannot create regular file '/to/key': Permission denied                              | /to/key | WRITE
        cp: cannot open '/to/key' for writing: Permission denied                                 | /to/key | WRITE
        cp: can't preserve ownership of '/to/key': Operation not permitted                       | /to/key | ALTER
        mv: cannot stat '/k/key': Permission denied                                              | /k/key | READ
        mv: can't rename '/k/key': Permission denied                                             | /k/key | WRITE
        install: can't open '/k/key': Permission denied                                          | /k/key | READ
        install: cannot create regular file '/to/key': Permission denied                         | /to/key | WRITE
        cat: can't open '/k/key': Permission denied                                              | /k/key | READ
        grep: /k/key: Permission denied                                                          | /k/key | READ
        ls: cannot open directory '/k': Permission denied                                        | /k | READ
        find: '/k': Permission denied                                                            | /k | READ
        sed: /k/key: Permission denied                                                           | /k/key | READ
        sed: can't read /k/key: Permission denied                                                | /k/key | READ
        sed: couldn't open temporary file /to/sedAb12: Permission denied                         | /to/sedAb12 | WRITE
        awk: cannot open /k/key (Permission denied)                                              | /k/key | READ
        awk: cannot open "/to/key" for output (Permission denied)                                | /to/key | WRITE
        tee: /to/key: Permission denied                                                          | /to/key | WRITE
        sh: 1: cannot open /k/key: Permission denied                                             | /k/key | READ
        /bin/sh: can't create /to/key: Permission denied                                         | /to/key | WRITE
        tar: /k/key: Cannot stat: Permission denied                                              | /k/key | READ
        tar: /to/d: Cannot mkdir: Permission denied                                              | /to/d | WRITE
        tar: /k/a.tar: Cannot open: Permission denied                                            | /k/a.tar | DENIED
        tar: can't open '/k/a.tar': Permission denied                                            | /k/a.tar | DENIED
        dd: failed to open '/k/key': Permission denied                                           | /k/key | DENIED
        rsync: [sender] send_files failed to open "/k/key": Permission denied (13)               | /k/key | READ
        chown: cannot access '/k/key': Permission denied                                         | /k/key | ALTER
        """)
    void readsEachRuntimesWording(String line, String path, String kind) {
        assertThat(dressed(line))
                .allSatisfy(text -> assertThat(PastedText.of(text).messages().files())
                        .extracting(error -> error.path() + " " + error.type())
                        .as(text)
                        .containsExactly(path + " " + kind));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        pods is forbidden: User "u" cannot list resource "pods" in API group "" at the cluster scope | u list pods in
        pods "a" is forbidden: User "u" cannot get resource "pods/log" in API group "" in the namespace "n" | u get pods/log a in n
        jobs.batch is forbidden: User "system:serviceaccount:n:op" cannot create resource "jobs" in API group "batch" in the namespace "n" | system:serviceaccount:n:op create jobs.batch in n
        User "u" cannot list deployments.apps in the namespace "n"                   | u list deployments.apps in n
        forbidden: User "u" cannot get path "/metrics"                               | u get /metrics in
        Forbidden (user=u, verb=get, resource=nodes, subresource(s)=[stats proxy])   | u get nodes/stats in
        user "u" (groups=["g"]) is attempting to grant RBAC permissions not currently held: {APIGroups:[""], Resources:["secrets"], Verbs:["get"]} | u get secrets in null
        """)
    void readsARefusedRequestHoweverItIsWrapped(String line, String request) {
        Stream<String> wrapped = IntStream.rangeClosed(40, 100)
                .mapToObj(width -> Stream.of(
                        line.replaceAll("(.{" + width + "})", "$1\n"),
                        line.replaceAll("(.{1," + width + "})( |$)", "    $1\r\n")))
                .flatMap(texts -> texts);

        assertThat(Stream.concat(dressed(line), wrapped))
                .allSatisfy(text -> assertThat(PastedText.of(text).messages().requests())
                        .extracting(
                                found -> (found.user() + " " + found.permission() + " in " + found.namespace()).strip())
                        .as(text)
                        .containsExactly(request));
    }

    @Test
    void readsAFileErrorThatATerminalHasWrapped() {
        String line =
                "2026-01-02T03:04:05Z level=error msg=failed: mkdir /var/lib/application/cache/objects: permission denied";

        assertThat(IntStream.range(40, line.length()))
                .allSatisfy(width -> assertThat(PastedText.of(line.substring(0, width) + "\n" + line.substring(width))
                                .messages()
                                .files())
                        .extracting(FileError::path)
                        .as("at " + width)
                        .containsExactly("/var/lib/application/cache/objects"));
    }

    /** Plain, coloured with a timestamp, and in a JSON log. */
    private static Stream<String> dressed(String line) {
        return Stream.of(
                line,
                "2026-01-02T03:04:05.678Z \u001b[31m" + line + "\u001b[0m\r\n",
                "{\"level\":\"error\",\"msg\":\"" + line.replace("\"", "\\\"").replace("'", "\\u0027") + "\\n\"}");
    }

    @Test
    void noProgramsComplaintIsPassedOverUnread() {
        assertThat(Program.ALL.stream()
                        .flatMap(program -> program.files().stream())
                        .flatMap(rule -> Stream.of(rule.complaint(), rule.notEmptyComplaint()))
                        .filter(Objects::nonNull))
                .isNotEmpty()
                .allMatch(complaint -> FileErrors.mayComplain(complaint.pattern()));
    }
}
