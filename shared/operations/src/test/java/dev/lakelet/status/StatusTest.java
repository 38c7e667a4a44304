package dev.lakelet.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.lakelet.files.AddOrReplace;
import dev.lakelet.runs.Run;
import dev.lakelet.runs.RunKind;
import dev.lakelet.runs.RunTrigger;
import dev.lakelet.status.Problem.Category;
import dev.lakelet.storage.Bucket;
import dev.lakelet.tables.TableSummary;
import dev.lakelet.testing.BrokenTable;
import dev.lakelet.testing.DumpSteps;
import dev.lakelet.testing.Dumps;
import dev.lakelet.testing.MemoryOperations;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatusTest {
    private static final Dumps SMALL = Dumps.with("a", "id integer", "1").and("b", "id integer", "1");

    private final MemoryOperations lake = new MemoryOperations();
    private final DumpSteps loads = new DumpSteps(lake);

    @Test
    void aFailureIsListedUntilTheNextLoadSucceeds() {
        String failed = loads.upload("shop", SMALL, Map.of());
        lake.finish().fail(failed, "line 3: \"secret value\" is not a number");

        assertThat(problems())
                .extracting(Problem::kind, Problem::subject, Problem::runId)
                .containsExactly(tuple(Category.FAILED_RUN, "raw_shop", failed));
        assertThat(lake.alerts).singleElement().asString().contains(failed).doesNotContain("secret");

        loads.load("shop", SMALL);
        assertThat(problems()).isEmpty();
    }

    @Test
    void anUnreadableTableIsToldOnceAndStopsNeitherListingsNorItsNeighboursLoads() {
        BrokenTable broken = new BrokenTable(lake, "raw_shop.theirs");
        broken.corrupt();

        loads.load("shop", SMALL);
        lake.finish().tick();
        lake.clock.advance(Duration.ofHours(2));
        lake.finish().tick();

        assertThat(problems())
                .extracting(Problem::kind, Problem::subject)
                .containsExactly(tuple(Category.UNREADABLE_TABLE, "raw_shop.theirs"));
        assertThat(lake.alerts)
                .filteredOn(alert -> alert.contains("is not valid Iceberg metadata"))
                .hasSize(1);
        assertThat(TableSummary.all(lake.tables()))
                .extracting(TableSummary::rows, table -> table.unreadable() != null)
                .containsExactly(tuple(1L, false), tuple(1L, false), tuple(null, true));

        broken.restore();
        assertThat(problems()).isEmpty();
    }

    @Test
    void aMissingKeyIsListedAndToldOnceThoughLoadsGoOn() {
        for (int file = 1; file <= 3; file++) {
            String rows = "id,state,_sdc_sequence\n1,north,%d\n1,south,%1$d\n".formatted(file);
            loads.publish(loads.convert(loads.upload("stitch/shop/a/0_" + file + ".csv", rows, Map.of())));
            lake.clock.advance(Duration.ofHours(1));
            lake.finish().tick();
        }

        assertThat(problems())
                .extracting(Problem::kind, Problem::subject)
                .containsExactly(tuple(Category.MISSING_KEY, "raw_shop.a"));
        assertThat(lake.alerts).singleElement().asString().contains("Set `key` in raw_shop/a.yaml");
    }

    @Test
    void aFailedFileIsNotMadeUpForByAnother() {
        String failed = arrive("stitch/shop/a/0_1.csv");
        lake.finish().fail(failed, "stopped");
        lake.clock.advance(Duration.ofMinutes(1));

        loads.publish(loads.convert(arrive("stitch/shop/a/0_2.csv")));

        assertThat(problems()).extracting(Problem::runId).containsExactly(failed);
    }

    @Test
    void aFailedFileIsListedUntilThatFileLoads() {
        String failed = send("январь.csv");
        lake.finish().fail(failed, "stopped");
        lake.clock.advance(Duration.ofDays(10));

        loads.publish(loads.convert(send("апрель.csv")));
        IntStream.range(0, 1000)
                .forEach(n -> lake.runs()
                        .begin(Run.started(
                                Run.id(lake.clock.instant(), "" + n),
                                RunKind.UPKEEP,
                                RunTrigger.SCHEDULE,
                                "lake",
                                "",
                                null,
                                null,
                                lake.clock.instant())));
        assertThat(problems()).extracting(Problem::runId).containsExactly(failed);

        lake.clock.advance(Duration.ofMinutes(1));
        lake.finish()
                .succeed(loads.publish(loads.convert(arrive("files/shop/a/январь.csv")))
                        .id());
        assertThat(problems()).isEmpty();
        assertThat(lake.state().list(FailedFiles.FOLDER)).isEmpty();
    }

    @Test
    void onlyAFailureThatALaterRunShouldMendOutlastsAWeek() {
        loads.load("shop", SMALL);
        lake.clock.advance(Duration.ofMinutes(1));
        lake.finish().fail(loads.upload("shop", SMALL, Map.of()), "stopped");
        lake.finish().fail(loads.upload("typo", SMALL, Map.of()), "stopped");
        lake.finish().fail(arrive("stray.csv"), "it is in no folder");
        assertThat(problems()).hasSize(3);

        lake.clock.advance(Duration.ofDays(8));

        assertThat(problems()).extracting(Problem::subject).containsExactly("raw_shop");
    }

    @Test
    void aRunThatFailsAgainIsToldOnce() {
        String failed = loads.upload("shop", SMALL, Map.of());
        lake.finish().fail(failed, "stopped");
        lake.launcher().retry(failed);
        lake.finish().fail(failed, "stopped again");

        assertThat(lake.alerts).hasSize(1);
    }

    @Test
    void aFrequentSourceIsLateUntilItsTablesAreDropped() {
        for (int load = 0; load < 30; load++) {
            lake.clock.advance(Duration.ofMinutes(30));
            loads.load("shop", SMALL);
        }
        lake.clock.advance(Duration.ofHours(3));
        assertThat(problems())
                .extracting(Problem::message)
                .containsExactly("It usually loads at least every 60 minutes, and last did 3 hours ago.");

        lake.tables().list().forEach(table -> lake.tableAdmin().drop(table.name()));
        assertThat(problems()).isEmpty();
    }

    @Test
    void uploadedFilesAreAwaitedForAMonth() {
        for (int day = 0; day < 4; day++) {
            lake.clock.advance(Duration.ofDays(1));
            loads.publish(loads.convert(arrive("files/shop/a/" + day + ".csv")));
        }
        lake.clock.advance(Duration.ofDays(2));
        assertThat(problems()).extracting(Problem::kind).containsExactly(Category.LATE_SOURCE);

        lake.clock.advance(Duration.ofDays(30));
        assertThat(problems()).isEmpty();
    }

    @Test
    void aNightlySourceIsLateAfterADayAndAHalf() {
        for (int night = 0; night < 4; night++) {
            lake.clock.advance(Duration.ofDays(1));
            loads.load("shop", SMALL);
        }

        lake.clock.advance(Duration.ofHours(35));
        assertThat(problems()).isEmpty();

        lake.clock.advance(Duration.ofHours(2));
        assertThat(problems())
                .extracting(Problem::message)
                .containsExactly("It usually loads every 24 hours, and last did 37 hours ago.");
    }

    @Test
    void weekendsAndAnAfternoonsTrialsAreNotLateness() {
        Instant start = Instant.parse("2026-03-02T03:00:00Z");
        List<Instant> weekdays = IntStream.range(0, 19)
                .filter(day -> day % 7 < 5)
                .mapToObj(day -> start.plus(Duration.ofDays(day)))
                .toList();
        List<Instant> trials = IntStream.range(0, 9)
                .mapToObj(minute -> start.plusSeconds(60L * minute))
                .toList();

        assertThat(Lateness.of(weekdays).orElseThrow().lateFrom()).isEqualTo("2026-03-23T15:00:00Z");
        assertThat(Lateness.of(trials)).isEmpty();
    }

    @Test
    void absentShrunkenAndRetypedTablesAreListedAndToldOnce() {
        String[] many = IntStream.range(0, 200).mapToObj(Integer::toString).toArray(String[]::new);
        loads.load(
                "shop",
                Dumps.with("a", "id integer", many).and("b", "id integer", "1").and("c", "id integer", "1"));
        loads.load("shop", Dumps.with("a", "id integer", "1").and("b", "id text", "1"));

        assertThat(problems())
                .extracting(Problem::kind, Problem::subject)
                .containsExactly(
                        tuple(Category.ABSENT_TABLE, "raw_shop.c"),
                        tuple(Category.SHRUNKEN_TABLE, "raw_shop.a"),
                        tuple(Category.RETYPED_COLUMN, "raw_shop.b"));
        for (int hour = 0; hour < 4; hour++) {
            lake.finish().tick();
            lake.clock.advance(Duration.ofHours(1));
        }
        assertThat(lake.alerts)
                .singleElement()
                .asString()
                .contains(
                        "It went from 200 rows to 1.",
                        "id changed from integer to varchar",
                        "raw_shop.c: It was not in");

        lake.clock.advance(Duration.ofDays(7));
        assertThat(problems()).extracting(Problem::kind).containsExactly(Category.ABSENT_TABLE);
    }

    private String send(String name) {
        return arrive(lake.files().fileUploads().announce("shop", "a", name, AddOrReplace.ADD));
    }

    private String arrive(String key) {
        lake.storage().bucket(Bucket.TRANSIENT).put(key, "id\n1\n".getBytes(StandardCharsets.UTF_8));
        return lake.ingestion()
                .receive(DumpSteps.event(key), UUID.randomUUID().toString())
                .orElseThrow();
    }

    private List<Problem> problems() {
        return lake.status().problems();
    }
}
