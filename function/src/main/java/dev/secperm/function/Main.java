package dev.secperm.function;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;

/** Starts the function, with a TLS port beside the plain one if there is a certificate. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        String folder = System.getenv().getOrDefault("SECPERM_TLS_DIR", "");
        if (!folder.isEmpty()) {
            System.setProperty("quarkus.http.tls-configuration-name", "webhook");
            System.setProperty("quarkus.tls.webhook.key-store.pem.0.cert", folder + "/tls.crt");
            System.setProperty("quarkus.tls.webhook.key-store.pem.0.key", folder + "/tls.key");
            System.setProperty("quarkus.tls.webhook.reload-period", "5s");
        }
        Quarkus.run(arguments);
    }
}
