package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Images of Debian's own nginx, PostgreSQL and Redis. The second layer of each does what a Dockerfile would. */
public final class PackagedImages {
    private static final String IMAGES = """
            nginx:
              config: {Cmd: [nginx, -g, "daemon off; error_log stderr notice;"]}
              layer:
              - [f 0644 0:0 etc/passwd, "root:x:0:0::/root:/bin/sh\\nwww-data:x:33:33::/var/www:/bin/sh\\n"]
              - [f 0644 0:0 etc/group, "root:x:0:\\nwww-data:x:33:\\n"]
              - [f 0644 0:0 etc/nginx/conf.d/site.conf, "server { listen 8080; root /usr/share/nginx/html; }"]
            redis-server:
              config: {Entrypoint: [/start], Cmd: [redis-server, --appendonly, "yes"], WorkingDir: /data}
              layer:
              - [f 0644 0:0 etc/passwd, "root:x:0:0::/root:/bin/sh\\nredis:x:999:999::/data:/bin/sh\\n"]
              - [f 0644 0:0 etc/group, "root:x:0:\\nredis:x:999:\\n"]
              - [d 0755 999:999 data]
              - - f 0755 0:0 start
                - |
                  #!/bin/sh -e
                  case $(id -u) in
                    0) chown -R redis . && exec setpriv --reuid redis --regid redis --clear-groups "$0" "$@" ;;
                  esac
                  exec "$@"
            postgresql:
              config: {Entrypoint: [/start], Cmd: [postgres]}
              layer:
              - [f 0644 0:0 etc/passwd, "root:x:0:0::/root:/bin/sh\\npostgres:x:999:999::/var/lib/postgresql:/bin/sh\\n"]
              - [f 0644 0:0 etc/group, "root:x:0:\\npostgres:x:999:\\n"]
              - [d 0755 999:999 var/lib/postgresql]
              - [d 2775 999:999 run/postgresql]
              - - f 0755 0:0 start
                - |
                  #!/bin/sh -e
                  mkdir -p "$PGDATA"
                  if [ "$(id -u)" -eq 0 ]; then
                    find "$PGDATA" ! -user postgres -exec chown postgres {} +
                    exec setpriv --reuid postgres --regid postgres --init-groups "$0" "$@"
                  fi
                  test -f "$PGDATA/PG_VERSION" || initdb --no-sync --locale=C
                  exec "$@"
            """;

    private PackagedImages() {}

    /** Adds the program's image under this name, on top of these layers. */
    public static OciLayout add(OciLayout layout, String program, String name, List<byte[]> beneath)
            throws IOException {
        byte[] packages = Files.readAllBytes(Path.of(Settings.required("programs"), program + ".tar"));
        JsonNode image = Json.yaml(IMAGES).get(program);
        ObjectNode config = image.get("config").deepCopy();
        config.putArray("Env")
                .add("PATH=/usr/sbin:/usr/bin:/bin"
                        + IntStream.range(15, 19)
                                .mapToObj(release -> ":/usr/lib/postgresql/" + release + "/bin")
                                .collect(Collectors.joining()))
                .add("PGDATA=/var/lib/postgresql/data");
        byte[] top = Tar.of(image.get("layer"))
                .add("l 0777 0:0 var/run", "/run".getBytes(UTF_8))
                .bytes();
        return layout.add(
                name,
                config,
                Stream.concat(beneath.stream(), Stream.of(packages, top)).toList());
    }
}
