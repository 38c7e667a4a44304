package dev.lakelet.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.status.Webhook;
import dev.lakelet.testing.Dumps;
import dev.lakelet.testing.WebhookServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a server of the test's own. */
class WebhookTest {
    private final PortalLake portal = new PortalLake();

    @AutoClose
    private final WebhookServer server = new WebhookServer();

    @BeforeEach
    void keepItsAddress() {
        portal.memory.secrets.put(Webhook.SECRET, server.address() + "\n");
    }

    @Test
    void aFailedRunIsPostedWithItsLinkAndWithoutItsError() {
        portal.lake.portalAddress().announce("https://lake.example.com/");
        server.answers.add(503);
        String run = portal.loads.upload("shop", Dumps.with("a", "id integer", "1"), Map.of());

        portal.lake.finish().fail(run, "\"a private value\" is no number");

        assertThat(server.received).hasSize(2).containsOnly(server.received.getFirst());
        assertThat(server.received.getFirst().path("text").asText())
                .startsWith("Lakelet: ingest of raw_shop failed\n")
                .endsWith("\nhttps://lake.example.com/#/runs/" + run)
                .doesNotContain("private");
        assertThat(portal.memory.alerts).hasSize(1);
    }

    @Test
    void usersTextCallsNobodyAndLinksNowhere() {
        portal.lake.webhook().send("<!channel> & @here", "<https://example.com|click> \"ana@all.example\"");

        assertThat(server.received.getFirst().path("text").asText())
                .isEqualTo("&lt;!channel&gt; &amp; @\u200Bhere\n&lt;https://example.com|click&gt; \"ana@all.example\"");
        assertThat(server.received.getFirst().path("mrkdwn")).hasToString("false");
    }

    @Test
    void aRefusalOrARedirectIsToldToTheTopicWithoutTheAddress() {
        server.answers.addAll(List.of(404, 307));

        portal.lake.webhook().send("one", "first");
        portal.lake.webhook().send("two", "second");
        portal.memory.secrets.put(Webhook.SECRET, "not an address" + WebhookServer.PATH);
        portal.lake.webhook().send("three", "third");

        assertThat(server.received).hasSize(2);
        assertThat(String.join("\n", portal.memory.alerts))
                .containsSubsequence("first", "status 404", "second", "status 307", "third", "must be an https://")
                .doesNotContain(WebhookServer.PATH);
    }
}
