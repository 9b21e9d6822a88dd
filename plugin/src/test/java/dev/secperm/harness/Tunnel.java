package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP proxy on loopback that takes every CONNECT to one server. */
public final class Tunnel implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger connections = new AtomicInteger();

    public Tunnel(URI server) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> serve(client, server));
            }
        });
    }

    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    public int connections() {
        return connections.get();
    }

    private long serve(Socket client, URI server) throws IOException {
        try (client;
                Socket upstream = new Socket(server.getHost(), server.getPort())) {
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                    .lines()
                    .filter(String::isEmpty)
                    .findFirst()
                    .orElseThrow();
            connections.incrementAndGet();
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
            threads.submit(() -> upstream.getInputStream().transferTo(client.getOutputStream()));
            return client.getInputStream().transferTo(upstream.getOutputStream());
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
