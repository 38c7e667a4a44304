package dev.lakelet.flows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.fileio.PinnedFiles;
import dev.lakelet.loads.Uploads;
import dev.lakelet.names.TableName;
import dev.lakelet.runs.Run;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectStore;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class FilesFlowTest {
    @Flow
    void addsReplacesWidensAndWithdraws(TestLake lake) {
        lake.file("jan.csv", "Sales\n\nZip;Total\n01234;1.200,50\n");
        lake.file("feb.jsonl", "{\"zip\":\"98765\",\"total\":\"unknown\"}");
        assertThat(lake.command("ingest", "jan.csv", "--source", "$").refusal()).contains("--table");
        assertThat(ingest(lake, "jan.csv").ok().out()).contains("The header is on line 3");
        lake.assertRows("raw_$.sales", "01234|1200.50");

        assertThat(ingest(lake, "feb.jsonl").refusal()).contains("--replace", "--add");
        ObjectStore uploads = lake.lake().storage().bucket(Bucket.TRANSIENT);
        uploads.deleteAll(lake.own("files/$/"));
        assertThat(ingest(lake, "feb.jsonl", "--add").ok().out())
                .contains("total changed from decimal(38,2) to varchar");
        lake.assertRows("raw_$.sales", "01234|1.200,50", "98765|unknown");
        assertThat(lake.command("files", "raw_$.sales", "--format", "json")
                        .json()
                        .findValuesAsText("name"))
                .containsExactly("jan.csv", "feb.jsonl");

        lake.command("withdraw", "raw_$.sales", "feb.jsonl").ok();
        lake.assertRows("raw_$.sales", "01234|1200.50");

        lake.file("year/month=2024-01-01/part.csv", "n\n1\n");
        lake.file("year/month=2024-02-01/part.csv", "n\n1\n");
        ingest(lake, "year", "--replace").ok();
        lake.assertRows("raw_$.sales", "1|2024-01-01", "1|2024-02-01");
    }

    @Flow
    void showsAFileBeforeItLoadsAndRemembersHowToReadIt(TestLake lake) {
        lake.file("jan.csv", "Shop;North\nStraße;Day\nMill Lane;01/02/2024\n");
        lake.file("feb.csv", "Shop;South\nStraße;Day\nHill Road;02/03/2024\n");

        assertThat(ingest(lake, "jan.csv", "--header", "2", "--dry-run").ok().out())
                .contains("1 row", "strasse", "Straße", "Mill Lane", "--date-order");
        assertThat(lake.lake().tables().pointers(lake.own("raw_$"))).isEmpty();
        ingest(lake, "jan.csv", "--header", "2", "--date-order", "day-first").ok();

        assertThat(ingest(lake, "feb.csv", "--add", "--dry-run", "--format", "json")
                        .json()
                        .at("/tables/0/firstRows"))
                .hasToString("[{\"strasse\":\"Hill Road\",\"day\":\"2024-03-02\"}]");
        lake.assertRows("raw_$.sales", "Mill Lane|2024-02-01");
    }

    @Flow
    void asksAboutTotalsAndRemembersTheirLabel(TestLake lake) {
        lake.file("first.csv", "month,n\nJan,101\nFeb,120\nQ1,221\nApr,90\nMay,143\nQ2,233\n");
        lake.file("second.csv", "month,n\nJul,7\nQ3,7\n");

        assertThat(ingest(lake, "first.csv").err()).contains("--totals 'Q1'");
        ingest(lake, "first.csv", "--totals", "Q1").ok();
        ingest(lake, "second.csv", "--add").ok();

        lake.assertRows("raw_$.sales", "Apr|90", "Feb|120", "Jan|101", "Jul|7", "May|143");
    }

    @Flow
    void readsALargeFileInRanges(TestLake lake) {
        String csv = IntStream.rangeClosed(1, 8_000)
                .mapToObj(id -> id + ",\"two\nlines, \"\"" + id + "\"\"\"\n")
                .collect(Collectors.joining("", "id,note\n", ""));

        TestLake.succeeded(lake.land("files/$/notes/All notes (2024).csv", lake.file("notes.csv", csv)));

        assertThat(lake.lake()
                        .tables()
                        .get(TableName.parse(lake.own("raw_$.notes")))
                        .files())
                .filteredOn(file -> PinnedFiles.mayBePinned(file.location()))
                .hasSizeGreaterThan(2);
        assertThat(lake.rows("SELECT count(*), sum(id), count_if(note = 'two' || chr(10) || 'lines, \"'"
                        + " || CAST(id AS varchar) || '\"') FROM raw_$.notes"))
                .containsExactly("8000|32004000|8000");
    }

    @Flow
    void reportsAnUploadInTheWrongPlace(TestLake lake) {
        Run run = lake.land("files/$/stray.csv", lake.file("stray.csv", "n\n1\n"));

        assertThat(run.status()).isEqualTo(Run.Status.FAILED);
        assertThat(run.error()).contains(lake.own("Put it under files/$/<table>/"));
    }

    @Flow
    void loadsStitchFilesThatArriveTogetherOnceEach(TestLake lake) {
        ObjectStore uploads = lake.lake().storage().bucket(Bucket.TRANSIENT);
        List<String> runs = IntStream.range(0, 12)
                .mapToObj(n -> {
                    String key = lake.own("stitch/$/orders/0_" + n + ".jsonl");
                    String row = "{\"id\":%d,\"ship\":{\"tries\":[%d]},\"_sdc_sequence\":%2$d}".formatted(n % 2, n);
                    uploads.put(key, row.getBytes(StandardCharsets.UTF_8));
                    return Uploads.runIdOf(uploads.head(key).orElseThrow());
                })
                .toList();

        runs.forEach(run -> TestLake.succeeded(lake.await(run)));
        assertThat(lake.table("raw_$.orders").history()).hasSizeLessThan(runs.size());
        TestLake.succeeded(lake.land(
                "stitch/$/orders/0_12.jsonl",
                lake.file(
                        "gone.jsonl", "{\"id\":0,\"_sdc_sequence\":12,\"_sdc_deleted_at\":\"2026-01-01T00:00:00Z\"}")));

        assertThat(lake.rows("SELECT count(*), count(DISTINCT _sdc_sequence) FROM raw_$.orders"))
                .containsExactly("13|13");
        assertThat(lake.rows("SELECT id, ship.tries[1] FROM raw_$.orders_latest"))
                .containsExactly("1|11");
    }

    @Flow
    void alertsOfRowsThatStitchRejected(TestLake lake) {
        TestLake.succeeded(lake.land(
                "stitch/$/_sdc_rejected/1_1.jsonl",
                lake.file("log.jsonl", "{\"reason\":\"too long\",\"record\":\"x\"}")));

        assertThat(lake.alerts()).anyMatch(alert -> alert.contains(lake.own("raw_$._sdc_rejected")));
    }

    private static Outcome ingest(TestLake lake, String path, String... more) {
        return lake.command(
                Stream.concat(Stream.of("ingest", path, "--source", "$", "--table", "sales"), Stream.of(more))
                        .toArray());
    }
}
