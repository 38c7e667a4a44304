package dev.lakelet.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.runs.Run;
import dev.lakelet.tables.Facts;
import dev.lakelet.testing.LoadSteps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;

class StitchTest {
    private static final String ORDERS = "id,state,_sdc_sequence,_sdc_deleted_at\n";
    private static final String LINES = "_sdc_source_key_id,_sdc_level_0_id,sku,_sdc_sequence\n";
    private static final String GONE = "2026-01-01T10:00:00Z";

    private FileLake lake = new FileLake();

    @Test
    void keepsEveryVersionAndATableOfTheLatest() {
        put("orders/0_1.jsonl", """
                {"id":1,"ship":{"city":"Oslo"},"_sdc_sequence":1767261590000000001}
                {"id":2,"ship":{"city":"Rome"},"_sdc_sequence":1767261590000000002}
                """);
        put("orders/0_2.jsonl", """
                {"id":1,"ship":{"city":"Bergen"},"_sdc_sequence":1767261590000000004}
                {"id":1,"ship":{"city":"Bodø"},"_sdc_sequence":1767261590000000003}
                {"id":2,"_sdc_sequence":1767261590000000005,"_sdc_deleted_at":"2026-01-01T10:00:00Z"}
                """);

        assertThat(lake.rows("orders")).hasSize(5);
        assertThat(lake.rows("orders_latest")).containsExactly("1|Record(Bergen)|1767261590000000004|null");
    }

    @Test
    void takesNoRowForATotal() {
        put("shops/0_1.csv", "name,id,_sdc_table_version\nShell,1,7\nTotal,2,7\n");

        assertThat(lake.rows("shops")).containsExactly("Shell|1|7", "Total|2|7");
    }

    @Test
    void breaksATieByTheBatch() {
        put("orders/0_2.csv", "id|state|_sdc_sequence|_sdc_batched_at\n1|paid|5|2026-01-01T11:00:00Z\n");
        put("orders/0_1.csv", "id|state|_sdc_sequence|_sdc_batched_at\n1|new|5|2026-01-01T10:00:00Z\n");

        assertThat(lake.rows("orders_latest")).containsExactly("1|paid|5|2026-01-01T11:00");
    }

    @Test
    void commitsAHundredFilesOnceThoughEventsRepeat() {
        List<String> runs = IntStream.range(0, 100)
                .mapToObj(
                        n -> lake.read(lake.arrive(key("orders/0_" + n + ".csv"), ORDERS + n % 10 + ",new," + n + ",")))
                .toList();

        runs.reversed().forEach(lake::finish);

        assertThat(lake.lake.ingestion().receive(LoadSteps.event(key("orders/0_7.csv")), "again"))
                .isEmpty();
        put("orders/0_7.csv", ORDERS + "7,new,7,");
        assertThat(lake.table("orders").history()).hasSize(1);
        assertThat(lake.table("orders").files()).hasSize(1);
        assertThat(lake.rows("orders")).hasSize(100).doesNotHaveDuplicates();
        assertThat(lake.rows("orders_latest")).hasSize(10).contains("7|new|97|null");
    }

    @Test
    void writesAgainOnlyWhatLosesARow() {
        put("orders/0_1.csv", ORDERS + "1,new,1,");
        String first = lake.table("orders_latest").files().getFirst().location();

        put("orders/0_2.csv", ORDERS + "2,new,2,");
        put("orders/0_3.csv", ORDERS + "2,paid,3,");

        assertThat(lake.table("orders_latest").files())
                .extracting(DataFile::location)
                .hasSize(2)
                .contains(first);
        assertThat(lake.rows("orders_latest")).containsExactly("1|new|1|null", "2|paid|3|null");
    }

    @Test
    void takesATableVersionForWholeOnlyOnceTheNextHasBegun() {
        put("orders/0_1.csv", ORDERS + "1,new,1,\n2,new,2,\n3,new,3,");

        Run first = put("orders/1_2.csv", ORDERS + "2,paid,4,");
        assertThat(lake.rows("orders_latest")).containsExactly("1|new|1|null", "2|paid|4|null", "3|new|3|null");
        assertThat(FileLake.said(first)).contains("still has the rows of version 0", "`whole_version: 1`");

        put("orders/1_3.csv", ORDERS + "3,new,5,");
        put("orders/2_4.csv", ORDERS + "3,paid,6,");
        put("orders/0_5.csv", ORDERS + "4,late,7,");
        assertThat(lake.rows("orders_latest")).containsExactly("2|paid|4|null", "3|paid|6|null");

        lake.define("raw_s/orders.yaml", "whole_version: 2");
        assertThat(lake.rows("orders_latest")).containsExactly("3|paid|6|null");
    }

    @Test
    void usesTheKeyThatStitchMadeUpAndNeverShowsTwoCopiesByIt() {
        String header = "id,__sdc_primary_key,_sdc_sequence\n";
        put("events/0_1.csv", header + "1,a,1\n1,b,2");
        put("events/1_2.csv", header + "1,c,3");
        assertThat(lake.rows("events_latest")).containsExactly("1|a|1", "1|b|2");

        put("events/1_3.csv", header + "1,d,4");
        put("events/2_4.csv", header + "1,e,5");
        assertThat(lake.rows("events_latest")).containsExactly("1|c|3", "1|d|4");
    }

    @Test
    void usesTheKeyThatAChildTableShows() {
        put("orders/0_1.csv", "id,shop,_sdc_sequence\n1,north,1\n1,south,2");
        put(
                "orders/lines/0_1.csv",
                "_sdc_source_key_id,_sdc_source_key_shop,_sdc_level_0_id,_sdc_sequence\n1,north,0,1");

        assertThat(lake.rows("orders_latest")).containsExactly("1|north|1", "1|south|2");
        assertThat(lake.rows("orders__lines_latest")).containsExactly("1|north|0|1");
    }

    @Test
    void stopsAndAsksForAKeyWhereAnIdRepeatsWithinASequence() {
        put("orders/0_1.csv", ORDERS + "1,north,1,\n1,north,1,");
        assertThat(question()).isEmpty();

        put("orders/0_2.csv", ORDERS + "2,north,2,\n2,south,2,");
        Run later = put("orders/0_3.csv", ORDERS + "1,south,3,");

        assertThat(FileLake.said(later)).contains("Different rows of 0_2.csv", "Set `key` in raw_s/orders.yaml");
        assertThat(question()).get().asString().contains("id is not the key");
        assertThat(lake.table("orders_latest").absent()).get().asString().contains("Set `key`");
        assertThat(lake.rows("orders_latest")).containsExactly("1|north|1|null");

        lake.define("raw_s/orders.yaml", "key: [id, state]");
        assertThat(lake.rows("orders_latest")).hasSize(4);
        assertThat(lake.table("orders_latest").absent()).isEmpty();
        assertThat(question()).isEmpty();
        assertThat(lake.rows("orders")).hasSize(5);
    }

    @Test
    void asksForAKeyWhereTheRowsOfOneIdAndSequenceAreInTwoFiles() {
        put("orders/0_1.csv", ORDERS + "1,north,1,\n2,north,2,");
        put("orders/0_2.csv", ORDERS + "2,north,2,\n3,north,3,");
        assertThat(question()).isEmpty();

        put("orders/0_3.csv", ORDERS + "3,south,3,");
        Run later = put("orders/0_4.csv", ORDERS + "4,north,4,");

        assertThat(FileLake.said(later)).contains("Different rows of 0_3.csv");
        assertThat(question()).get().asString().contains("id is not the key");
        assertThat(lake.rows("orders_latest")).contains("3|north|3|null").hasSize(3);
    }

    @Test
    void asksForAKeyWhereSuchFilesShareACommit() {
        String first = lake.read(lake.arrive(key("orders/0_1.csv"), ORDERS + "1,north,1,"));
        String second = lake.read(lake.arrive(key("orders/0_2.csv"), ORDERS + "1,south,1,"));

        lake.finish(second);
        lake.finish(first);

        assertThat(question()).get().asString().contains("id is not the key");
        assertThat(lake.rows("orders")).hasSize(2);
    }

    @Test
    void takesAHyphenInAnIntegrationsNameAndItsLargestRecord() {
        String text = "x".repeat(20 << 20);
        Run run = lake.finish(lake.arrive("stitch/salesforce-prod/account/1_1.jsonl", "{\"note\":\"" + text + "\"}"));

        assertThat(run.subject()).isEqualTo("raw_salesforce_prod");
        assertThat(lake.loads.rows("raw_salesforce_prod.account"))
                .map(String::length)
                .containsExactly(text.length());
    }

    @Test
    void keepsChildTablesApartAndInStepWithTheirParent() {
        put("orders/lines/0_1.csv", LINES + "1,0,A,1\n1,1,B,1\n2,0,C,2\n3,0,D,3");
        put("orders/0_1.csv", ORDERS + "1,new,1,\n2,new,2,\n3,new,3,");

        put("orders/0_2.csv", ORDERS + "1,shorter,4,\n2,emptied,5,");
        put("orders/lines/0_2.csv", LINES + "1,0,B,4");

        assertThat(lake.tables()).containsExactly("orders", "orders__lines", "orders__lines_latest", "orders_latest");
        assertThat(lake.rows("orders__lines_latest")).containsExactly("1|0|B|4", "3|0|D|3");
    }

    @Test
    void reportsATableWithoutAKeyUntilOneIsSet() {
        Run run = put(
                "rates/2026/01/01/0_1.csv",
                "day,currency,rate,_sdc_sequence\n2026-01-01,EUR,1.1,1\n2026-01-01,EUR,1.2,2");

        assertThat(FileLake.said(run)).contains("It has no key", "Set `key` in raw_s/rates.yaml");
        assertThat(lake.tables()).containsExactly("rates");

        lake.define("raw_s/rates.yaml", "key: [day, currency]");

        assertThat(lake.rows("rates_latest")).containsExactly("2026-01-01|EUR|1.2|2");
    }

    @Test
    void alertsOfRejectedRowsAndKeepsOnlyTheReasons() {
        put("_sdc_rejected/1_1.jsonl", "{\"table_name\":\"users\",\"reason\":\"too long\",\"record\":\"{secret}\"}");

        assertThat(lake.tables()).containsExactly("_sdc_rejected");
        assertThat(lake.rows("_sdc_rejected")).containsExactly("users|too long");
        assertThat(lake.lake.alerts)
                .singleElement()
                .asString()
                .contains("rejected 1 row(s)")
                .doesNotContain("secret");
    }

    @Test
    void anAllowListLeavesStitchsOwnColumns() {
        lake.define("privacy/s.yaml", "{\"*\": leave-out, orders: {\"*\": blank, id: keep}}");

        put("orders/0_1.csv", ORDERS + "1,new,1,");
        put("orders/0_2.csv", ORDERS + "1,paid,2,");
        put("orders/lines/0_1.csv", LINES + "1,0,A,2");

        assertThat(lake.rows("orders_latest")).containsExactly("1|null|2|null");
        assertThat(lake.rows("orders__lines_latest")).containsExactly("1|0|null|2");
    }

    @Test
    void obeysPrivacyRulesInChildTables() {
        lake.define("privacy/s.yaml", "{orders: {id: hash}, users: leave-out}");

        put("orders/0_1.csv", ORDERS + "1,new,1,");
        put("orders/lines/0_1.csv", LINES + "1,0,A,1");
        put("users/phones/0_1.csv", LINES + "1,0,555,1");

        String hash = lake.rows("orders").getFirst().split("\\|")[0];
        assertThat(hash).hasSize(32);
        assertThat(lake.rows("orders__lines_latest")).containsExactly(hash + "|0|A|1");
        assertThat(lake.tables()).noneMatch(name -> name.startsWith("users"));
    }

    /** Few keys fit in memory here, so that both the whole and the incremental way are taken, in several shares. */
    @Test
    void agreesWithASimpleModelHoweverFilesArrive() {
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            lake = new FileLake(Map.of("files.keys-in-memory", "20"));
            Map<Integer, String> orders = new TreeMap<>();
            Map<Integer, List<String>> lines = new TreeMap<>();
            List<List<String>> files = new ArrayList<>();
            for (int load = 0; load < 10; load++) {
                StringBuilder parent = new StringBuilder(ORDERS);
                StringBuilder child = new StringBuilder(LINES);
                for (int sequence = load * 3; sequence < load * 3 + 3; sequence++) {
                    int id = random.nextInt(9);
                    boolean deleted = random.nextInt(5) == 0;
                    parent.append("%d,s,%d,%s\n".formatted(id, sequence, deleted ? GONE : ""));
                    orders.put(id, "%d|s|%d|null".formatted(id, sequence));
                    lines.put(id, new ArrayList<>());
                    for (int place = random.nextInt(3); place > 0; place--) {
                        child.append("%d,%d,k,%d\n".formatted(id, place, sequence));
                        lines.get(id).add("%d|%d|k|%d".formatted(id, place, sequence));
                    }
                    if (deleted) {
                        orders.remove(id);
                        lines.remove(id);
                    }
                }
                files.add(List.of("orders/0_" + load + ".csv", parent.toString()));
                files.add(List.of("orders/lines/0_" + load + ".csv", child.toString()));
            }
            if (seed % 2 == 1) {
                Collections.shuffle(files, random);
            }
            for (int i = 0; i < files.size(); i += 2) {
                files.subList(i, i + 2).stream()
                        .map(file -> lake.read(lake.arrive(key(file.getFirst()), file.getLast())))
                        .toList()
                        .forEach(lake::finish);
            }
            assertThat(lake.rows("orders_latest")).as("seed " + seed).containsExactlyElementsOf(orders.values());
            assertThat(lake.rows("orders__lines_latest"))
                    .containsExactlyInAnyOrderElementsOf(
                            lines.values().stream().flatMap(List::stream).toList());
        }
    }

    private Optional<String> question() {
        return lake.table("orders").find(Facts.MISSING_KEY);
    }

    private Run put(String name, String text) {
        return lake.finish(lake.arrive(key(name), text));
    }

    private static String key(String name) {
        return "stitch/s/" + name;
    }
}
