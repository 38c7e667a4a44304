package dev.lakelet.functions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakelet.Deadline;
import dev.lakelet.Json;
import dev.lakelet.status.Webhook;
import dev.lakelet.testing.MemoryLake;
import dev.lakelet.testing.WebhookServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** With the sample events, which the stack's rules are tested to match. */
class FinishHandlerTest {
    private final MemoryLake memory = new MemoryLake();

    @AutoClose
    private final WebhookServer server = new WebhookServer();

    @Test
    void anAlarmAloneIsPostedAndTheTopicDoesNotGetItTwice() throws IOException {
        memory.secrets.put(Webhook.SECRET, server.address());

        handle("execution-ended.json");
        handle("alarm.json");

        assertThat(server.received)
                .map(post -> post.path("text").asText())
                .containsExactly(
                        "Lakelet: alarm testlake-FaultsAlarm\nSteps keep failing for reasons other than their input.");
        assertThat(memory.alerts).isEmpty();
    }

    /** A call that failed would count towards the alarm on this very function. */
    @Test
    void anAlarmThatCannotBePostedFailsNoCall() throws IOException {
        handle("alarm.json");
        assertThat(memory.alerts).isEmpty();

        memory.secrets.put(Webhook.SECRET, server.address());
        server.answers.add(404);
        handle("alarm.json");

        assertThat(memory.alerts).singleElement().asString().contains("status 404", "testlake-FaultsAlarm");
    }

    private void handle(String sample) throws IOException {
        JsonNode event = Json.read(Files.readString(Path.of("../events/finish", sample)), JsonNode.class);
        new FinishHandler(memory.lake)
                .handle(event, new Deadline(memory.clock, memory.clock.instant().plusSeconds(900)));
    }
}
