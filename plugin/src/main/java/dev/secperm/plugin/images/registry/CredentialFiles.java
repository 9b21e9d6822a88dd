package dev.secperm.plugin.images.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.images.content.ImageManifests;
import dev.secperm.plugin.images.content.Once;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The logins that Docker, Podman and their helpers keep. They are looked for only when a registry asks for one. */
final class CredentialFiles {
    private static final String HUB_KEY = "https://index.docker.io/v1/";
    private static final int HELPER_SECONDS = 30;
    private static final int LONGEST = 1 << 20;

    private final Host host;
    private final Consumer<String> notes;
    private final Once<List<String>, List<RegistryLogin>> answers = new Once<>();

    CredentialFiles(Host host, Consumer<String> notes) {
        this.host = host;
        this.notes = notes;
    }

    List<RegistryLogin> of(ImageName image) {
        List<RegistryLogin> logins = new ArrayList<>();
        for (Path file : files()) {
            try {
                logins.addAll(Files.isRegularFile(file) ? in(settings(file), image) : List.of());
            } catch (IOException | BadInputException | IllegalArgumentException e) {
                notes.accept("passed over " + file + ", which cannot be read as a credential file");
            }
        }
        return logins;
    }

    private static Mapping settings(Path file) throws IOException {
        Documents documents = Documents.read(file.toString(), ImageManifests.read(() -> Files.newInputStream(file)));
        if (documents.error() != null) {
            throw new IOException("malformed");
        }
        return !documents.nodes().isEmpty() && documents.nodes().get(0) instanceof Mapping settings
                ? settings
                : Mapping.EMPTY;
    }

    private List<Path> files() {
        String home = host.variable("HOME").isEmpty() ? host.variable("USERPROFILE") : host.variable("HOME");
        String stated = host.variable("REGISTRY_AUTH_FILE");
        Stream<String> containers = stated.isEmpty()
                ? Stream.of(
                        below(host.variable("XDG_RUNTIME_DIR"), "containers/auth.json"),
                        below(folder("XDG_CONFIG_HOME", below(home, ".config")), "containers/auth.json"))
                : Stream.of(stated);
        return Stream.concat(
                        containers, Stream.of(below(folder("DOCKER_CONFIG", below(home, ".docker")), "config.json")))
                .filter(name -> !name.isEmpty())
                .map(host::path)
                .toList();
    }

    private String folder(String variable, String usual) {
        return host.variable(variable).isEmpty() ? usual : host.variable(variable);
    }

    private static String below(String folder, String name) {
        return folder.isEmpty() ? "" : folder + "/" + name;
    }

    private List<RegistryLogin> in(Mapping settings, ImageName image) throws IOException {
        String server = image.registry().isEmpty() ? HUB_KEY : image.registry();
        String helper = entry(settings.mapping("credHelpers"), image)
                .map(key -> settings.mapping("credHelpers").text(key, ""))
                .orElse(settings.text("credsStore", ""));
        List<RegistryLogin> helped =
                helper.isEmpty() ? List.of() : answers.get(List.of(helper, server), () -> ask(helper, server));
        return !helped.isEmpty()
                ? helped
                : entry(settings.mapping("auths"), image)
                        .map(settings.mapping("auths")::mapping)
                        .map(entry -> entry.text("identitytoken", "").isEmpty()
                                ? RegistryLogin.of(entry)
                                : new RegistryLogin(RegistryLogin.TOKEN_USER, entry.text("identitytoken", "")))
                        .stream()
                        .toList();
    }

    /** A key is a URL, of which the host counts, or a host and perhaps a path. The longest wins. */
    private static Optional<String> entry(Mapping entries, ImageName image) {
        return entries.fields().keySet().stream()
                .filter(key -> (image.location() + "/").startsWith(scope(key) + "/"))
                .max(Comparator.comparingInt(key -> scope(key).length()));
    }

    private static String scope(String key) {
        return key.replaceFirst("^https?://([^/]*).*", "$1")
                .replaceFirst("/$", "")
                .replaceFirst("^(index|registry-1)\\.(docker\\.io)(?=/|$)", "$2");
    }

    private List<RegistryLogin> ask(String helper, String server) throws InterruptedException {
        String program = "docker-credential-" + helper;
        try {
            Process process = host.process(List.of(host.program(program), "get"))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            CompletableFuture<byte[]> reply = CompletableFuture.supplyAsync(
                    () -> exchange(process, server), work -> new Thread(work, program).start());
            try {
                Mapping answer =
                        JsonReader.objectOrEmpty(new String(reply.get(HELPER_SECONDS, TimeUnit.SECONDS), UTF_8));
                return answer.text("Secret", "").isEmpty()
                        ? List.of()
                        : List.of(new RegistryLogin(answer.text("Username", ""), answer.text("Secret", "")));
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException | ExecutionException | TimeoutException e) {
            notes.accept(program
                    + (e instanceof TimeoutException
                            ? " gave no answer in " + HELPER_SECONDS + " s"
                            : " could not be run")
                    + ", so its logins were not used");
            return List.of();
        }
    }

    private static byte[] exchange(Process process, String server) {
        try {
            try (OutputStream question = process.getOutputStream()) {
                question.write(server.getBytes(UTF_8));
            }
            return process.getInputStream().readNBytes(LONGEST);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
