package dev.lakelet.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.lakelet.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A chat's webhook on loopback. */
public final class WebhookServer implements AutoCloseable {
    /** The part of its address that must stay secret. */
    public static final String PATH = "/hooks/s3cr3t";

    public final List<JsonNode> received = new CopyOnWriteArrayList<>();

    /** The statuses of its next answers, after which it takes every post. */
    public final Queue<Integer> answers = new ConcurrentLinkedQueue<>();

    private final HttpServer server;

    public WebhookServer() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            received.add(Json.read(exchange.getRequestBody().readAllBytes(), JsonNode.class));
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(Objects.requireNonNullElse(answers.poll(), 200), -1);
            exchange.close();
        });
        server.start();
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + PATH;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
