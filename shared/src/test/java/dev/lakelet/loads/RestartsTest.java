package dev.lakelet.loads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.Json;
import dev.lakelet.Lake;
import dev.lakelet.RefusedException;
import dev.lakelet.pulls.Pulls;
import dev.lakelet.runs.Finish;
import dev.lakelet.runs.Report;
import dev.lakelet.runs.Run;
import dev.lakelet.runs.Workflows;
import dev.lakelet.testing.Loads;
import dev.lakelet.testing.MemoryLake;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RestartsTest {
    private final MemoryLake home = new MemoryLake();
    private final Lake lake = home.lake;
    private final Loads loads = new Loads(lake);
    private final Finish finish = new Finish(lake);

    @Test
    void aFeedsBatchThatAnOutageCutOffLoadsByItself() {
        String id = loads.convert(batch(1));
        fault(id);

        tickAfter(Duration.ofMinutes(5));

        assertThat(home.started.get(run(id).execution()).path("retry").asText()).isEqualTo(id);
        loads.publish(loads.convert(id));
        assertThat(loads.rows("raw_s.t")).containsExactly("1|1");
        finish.tick();
        assertThat(lake.state().list("restarts/")).isEmpty();
    }

    @Test
    void thePausesGrowAndTheAttemptsEnd() {
        assertThat(minutesBetweenAttempts(batch(1))).containsExactly(5L, 20L, 60L, 300L, 1200L);
        assertThat(lake.state().list("restarts/")).isEmpty();
    }

    @Test
    void aHalfPublishedLoadGoesOnAtOnceEvenIfItWasAborted() {
        String id = batch(1);
        new Sources(lake).update("s", it -> it.publishing(id, new InputOrder(Instant.EPOCH, "k"), List.of("t")));
        home.statuses.put(run(id).execution(), Workflows.Status.ABORTED);

        finish.tick();

        assertThat(run(id).attempt()).isEqualTo(2);
        assertThat(minutesBetweenAttempts(id)).containsExactly(20L, 60L, 300L, 1200L);
    }

    @Test
    void aLoadThatDiedIsRestartedButNotOneThatWasRefusedAbortedOrErasedFrom() {
        String died = batch(1);
        String refused = batch(2);
        String aborted = batch(3);
        String erased = batch(4);
        home.statuses.put(run(died).execution(), Workflows.Status.FAILED);
        finish.fail(
                refused,
                RefusedException.class.getName(),
                "a row says `lakelet retry " + refused + "` goes on from there.");
        home.statuses.put(run(aborted).execution(), Workflows.Status.ABORTED);
        fault(erased);
        lake.runs().redact(erased, "removed", Report.EMPTY);

        finish.tick();
        tickAfter(Duration.ofHours(1));

        assertThat(List.of(died, refused, aborted, erased))
                .extracting(id -> run(id).attempt())
                .containsExactly(2, 1, 1, 1);
        assertThat(run(aborted).error()).contains("aborted", "lakelet retry " + aborted);
    }

    @Test
    void ofTheScheduledPullsThatFailedOnlyTheLastIsRestarted() {
        List<String> pulls = List.of(pull("shop", true), pull("shop", false), pull("crm", true), pull("shop", true));
        pulls.forEach(this::fault);

        tickAfter(Duration.ofMinutes(5));
        tickAfter(Duration.ofMinutes(5));

        assertThat(pulls).extracting(id -> run(id).attempt()).containsExactly(1, 2, 2, 2);
    }

    /** Fails every attempt, for two days of the timer's ticks. */
    private List<Long> minutesBetweenAttempts(String id) {
        List<Long> pauses = new ArrayList<>();
        for (int tick = 0; tick < 2 * 24 * 12; tick++) {
            Run failed = run(id).ended() ? run(id) : fault(id);
            tickAfter(Duration.ofMinutes(5));
            if (run(id).attempt() > failed.attempt()) {
                pauses.add(
                        Duration.between(failed.endedAt(), home.clock.instant()).toMinutes());
            }
        }
        return pauses;
    }

    private String batch(int number) {
        return loads.upload("stitch/s/t/0_" + number + ".csv", "id,_sdc_sequence\n1," + number, Map.of());
    }

    private String pull(String definition, boolean scheduled) {
        home.clock.advance(Duration.ofSeconds(1));
        Instant now = home.clock.instant();
        String id = Run.id(now, definition);
        Workflows.Execution execution = new Workflows.Execution(Pulls.MACHINE, id);
        lake.runs()
                .begin(Run.started(
                        id,
                        Pulls.MACHINE,
                        "raw_s",
                        definition,
                        execution,
                        Json.object().put("scheduled", scheduled),
                        now));
        return id;
    }

    private Run fault(String id) {
        return finish.fail(id, "Sandbox.Timedout", "too slow");
    }

    private void tickAfter(Duration pause) {
        home.clock.advance(pause);
        finish.tick();
    }

    private Run run(String id) {
        return lake.runs().get(id);
    }
}
