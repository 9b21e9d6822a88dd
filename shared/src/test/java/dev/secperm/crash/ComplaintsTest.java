package dev.secperm.crash;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComplaintsTest {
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
        assertThat(FileErrors.in("starting\n" + line + "\nbye", "its log"))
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
        assertThat(FileErrors.in("""
 postgres://app:hunter2@db/shop: permission denied for table orders
 GET /reset/hunter2: permission denied
 request /reset/hunter2 403 permission denied
 {"path":"/reset/hunter2","error":"permission denied"}
 """, "its log")).isEmpty();
    }
}
