package dev.secperm.plugin.kubeconfig;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;

/** Runs a kubeconfig's {@code exec} command, with no shell, and reads its ExecCredential. */
record CredentialCommand(Mapping exec, Path folder, Host host, boolean quiet) {
    private static final List<String> VERSIONS =
            List.of("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1");
    private static final int LONGEST_REPLY = 1 << 20;

    Login run(Endpoint endpoint, Mapping cluster) {
        String command = exec.requiredText("command", "exec in the kubeconfig").value();
        String version = exec.text("apiVersion", "");
        if (!VERSIONS.contains(version)) {
            throw Failure.usage("exec in the kubeconfig needs apiVersion " + String.join(" or ", VERSIONS));
        }
        boolean interactive = interactive(command);
        boolean isPath = command.contains("/") || command.contains(File.separator);
        ProcessBuilder builder = host.process(
                        Lists.join(List.of(isPath ? folder.resolve(command).toString() : command), exec.texts("args")))
                .redirectError(quiet ? ProcessBuilder.Redirect.DISCARD : ProcessBuilder.Redirect.INHERIT)
                .redirectInput(interactive ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
        exec.mappings("env")
                .forEach(variable -> builder.environment().put(variable.text("name", ""), variable.text("value", "")));
        builder.environment()
                .put("KUBERNETES_EXEC_INFO", JsonWriter.text(request(version, interactive, endpoint, cluster)));
        return login(command, version, output(command, builder), () -> run(endpoint, cluster));
    }

    private boolean interactive(String command) {
        String mode = exec.text("interactiveMode", "IfAvailable");
        boolean interactive = !mode.equals("Never") && !quiet && host.terminal().hasInput();
        if (mode.equals("Always") && !interactive) {
            throw Failure.cluster(
                    "the credential command " + command + " needs a terminal, and standard input is not one");
        }
        return interactive;
    }

    private Mapping request(String version, boolean interactive, Endpoint endpoint, Mapping cluster) {
        Mapping spec = Mapping.EMPTY.with("interactive", new Node.Bool(interactive, null));
        if (exec.isTrue("provideClusterInfo")) {
            spec = spec.with("cluster", clusterInfo(endpoint, cluster));
        }
        return Mapping.EMPTY
                .with("kind", text("ExecCredential"))
                .with("apiVersion", text(version))
                .with("spec", spec);
    }

    private static Mapping clusterInfo(Endpoint endpoint, Mapping cluster) {
        Mapping info = Mapping.EMPTY.with("server", text(endpoint.server().toString()));
        if (endpoint.authority() != null) {
            info = info.with(
                    "certificate-authority-data",
                    text(Base64.getEncoder().encodeToString(endpoint.authority().getBytes(StandardCharsets.UTF_8))));
        }
        if (endpoint.serverName() != null) {
            info = info.with("tls-server-name", text(endpoint.serverName()));
        }
        if (endpoint.insecure()) {
            info = info.with("insecure-skip-tls-verify", new Node.Bool(true, null));
        }
        if (endpoint.proxy() != null) {
            info = info.with("proxy-url", text(endpoint.proxy().toString()));
        }
        for (Mapping extension : cluster.mappings("extensions")) {
            if (extension.text("name", "").equals("client.authentication.k8s.io/exec")) {
                info = info.with("config", extension.mapping("extension"));
            }
        }
        return info;
    }

    private byte[] output(String command, ProcessBuilder builder) {
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            byte[] reply = process.getInputStream().readNBytes(LONGEST_REPLY);
            process.getInputStream().close();
            if (process.waitFor() != 0) {
                throw Failure.cluster(
                        "the credential command " + command + " failed with exit code " + process.exitValue());
            }
            return reply;
        } catch (IOException e) {
            String hint = exec.text("installHint", "").strip().replaceAll("\\s+", " ");
            throw Failure.cluster("cannot run the credential command " + command
                    + (hint.isEmpty() ? "; is it installed?" : ": " + hint));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.cluster("the credential command " + command + " was interrupted");
        }
    }

    private static Login login(String command, String version, byte[] output, Supplier<Login> next) {
        Documents documents = Documents.read(command, output);
        if (documents.nodes().isEmpty()
                || !(documents.nodes().get(0) instanceof Mapping reply)
                || !version.equals(reply.text("apiVersion"))) {
            throw Failure.cluster("the credential command " + command + " printed no ExecCredential of " + version);
        }
        Mapping status = reply.mapping("status");
        String token = status.text("token", "");
        String certificate = status.text("clientCertificateData", "");
        String key = status.text("clientKeyData", "");
        if (certificate.isEmpty() != key.isEmpty() || (token.isEmpty() && key.isEmpty())) {
            throw Failure.cluster(
                    "the credential command " + command + " gave neither a token nor a certificate with its key");
        }
        return new Login(
                token.isEmpty() ? null : Login.bearer(token),
                key.isEmpty() ? null : certificate,
                key.isEmpty() ? null : key,
                new Login.Renewal(next, expiry(command, status)));
    }

    private static Instant expiry(String command, Mapping status) {
        try {
            return status.has("expirationTimestamp")
                    ? OffsetDateTime.parse(status.text("expirationTimestamp", ""))
                            .toInstant()
                    : Instant.MAX;
        } catch (DateTimeParseException e) {
            throw Failure.cluster(
                    "the credential command " + command + " gave an expirationTimestamp that is not a valid time");
        }
    }

    private static Node text(String value) {
        return new Node.Text(value, null);
    }
}
