package dev.lakelet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.app.Lake;
import dev.lakelet.flows.TestLake;
import dev.lakelet.loads.Ingestion;
import dev.lakelet.local.triggers.Events;
import dev.lakelet.names.TableName;
import dev.lakelet.runs.Run;
import dev.lakelet.runs.Workflows;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.testing.Dumps;
import dev.lakelet.testing.Loads;
import dev.lakelet.testing.MemoryLake;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run may take as known without asking the engine, and what it may not. */
class FewStatementsTest {
    private static final TableName TABLE = TableName.parse("trusted.a");
    private static final String COLUMNS = "id integer; v text";

    private final MemoryLake memory = new MemoryLake();
    private final Turns turns = new Turns(new Random(1), memory.clock);
    private final Lake lake = DuckDbEngine.lakeOn(memory, new TurnTakingWorkflows(turns, this::lake));
    private int uploads;

    @AfterEach
    void stop() {
        turns.close();
    }

    @Test
    void aSmallRunWithPlainChecksIsOneStatement() {
        define(
                "checks: [{unique: [v, id]}, {not_null: id}, {row_count: {min: 2, max: 2}},"
                        + " {accepted_values: {column: v, values: [a, b]}}, {expression: id > 0 AND \"ID\" BETWEEN -1 AND 2.0}]");

        assertThat(statementsToLoad(COLUMNS, "1|a", "2|a")).isEqualTo(1);
        assertThat(rows()).containsExactly("1|a", "2|a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {unique: id}; 3|a,3|b; `unique: id` failed on 2 rows
            {not_null: [id, v]}; 3|a,4|\\N; `not_null: id, v` failed on 1 row
            {row_count: {min: 2}}; 3|a; `row_count: at least 2` failed
            {row_count: {max: 2}}; 3|a,4|a,5|a; `row_count: 0 to 2` failed
            {accepted_values: {column: v, values: [a, b]}}; 3|a,4|B; `accepted_values: v` failed on 1 row
            {row_count: {min: 1}, where: v = 'a'}; 3|b; `row_count: at least 1 where v = 'a'` failed
            """)
    void aCheckFailsBetweenOthersThatAreProven(String check, String rows, String error) {
        define("checks: [{not_null: id}, " + check + ", {expression: id > 0}]");

        statementsToLoad(COLUMNS, rows.split(","));

        assertThat(lastRun().error()).contains(error).doesNotContain("expression");
        assertThat(rows()).containsExactly("1|a", "2|b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            n >= 0; 0,\\N,7; 0; 1
            n >= 0; \\N,\\N; 0; 1
            (n < 7.01) and n > -0.01; 0,7; 0; 1
            n >= 0; -1,7; 1; 3
            n > 0; 0,7; 1; 3
            n < 7.00; 0,7; 1; 3
            n <= 6.99 AND n >= 0; 0,7; 1; 3
            n = 7; 7,8; 1; 3
            n BETWEEN 0 AND 7; -1,3,8; 2; 3
            n NOT BETWEEN 3 AND 4; 1,3,7; 1; 3
            n <> 3; 1,3,7; 1; 3
            n < 3 OR n > 4; 1,3,7; 1; 3
            NOT n > 5; 6,7; 2; 3
            n - 5 > 0; 1,7; 1; 3
            n > 0 AND n < n + 1; 1,7; 0; 2
            """)
    void aRangeOfNumbersIsProvenOnlyWhereTheFilesBoundsKeepToIt(
            String condition, String rows, int failing, int statements) {
        String columns = "n integer";
        statementsToLoad(columns, "\\N");
        lake.transformations()
                .save(
                        TABLE,
                        "/* lakelet\nchecks: [{expression: " + condition + "}]\n*/ SELECT * FROM raw_shop.t",
                        "ana",
                        0);
        turns.playOut(false);
        TestLake.succeeded(lastRun());

        assertThat(statementsToLoad(columns, rows.split(","))).isEqualTo(statements);
        assertThat(String.valueOf(lastRun().error())).contains(failing == 0 ? "null" : "failed on " + failing + " row");
    }

    @Test
    void keptRowsCountTooForChecksOfTheWholeTable() {
        define("mode: merge\nkey: v\nchecks: [{unique: id}, {row_count: {max: 2}}]");

        statementsToLoad(COLUMNS, "2|c");

        assertThat(lastRun().error()).contains("`unique: id` failed", "`row_count: 0 to 2` failed");
    }

    @Test
    void theEngineIsAskedAgainWhenAnInputsColumnsChange() {
        define("checks: [{unique: id}]");

        statementsToLoad("id bigint; v text; more text", "5000000000|a|x");

        assertThat(rows()).containsExactly("5000000000|a|x");
    }

    @Test
    void typesThatTheEngineNoLongerGivesFailOneRunAndAreForgotten() {
        define("checks: [{unique: id}]");
        String key = lake.state().list("transformations/columns/").getFirst().key();
        String known = new String(lake.state().get(key).orElseThrow().bytes(), StandardCharsets.UTF_8);
        lake.state().put(key, known.replace("integer", "bigint").getBytes(StandardCharsets.UTF_8));

        statementsToLoad(COLUMNS, "3|c");
        assertThat(lastRun().error()).contains("other types");

        statementsToLoad(COLUMNS, "4|d");
        assertThat(rows()).containsExactly("4|d");
    }

    private Lake lake() {
        return lake;
    }

    private void define(String header) {
        statementsToLoad(COLUMNS, "1|a", "2|b");
        lake.transformations().save(TABLE, "/* lakelet\n" + header + "\n*/ SELECT * FROM raw_shop.t", "ana", 0);
        turns.playOut(false);
        TestLake.succeeded(lastRun());
    }

    private int statementsToLoad(String columns, String... rows) {
        DuckDbEngine engine = (DuckDbEngine) lake.sql();
        int before = engine.started();
        String key = "postgres/shop/" + ++uploads + ".sql";
        ObjectStore store = lake.storage().bucket(Bucket.TRANSIENT);
        store.put(key, Dumps.with("t", columns, rows).text().getBytes(StandardCharsets.UTF_8));
        lake.workflows()
                .start(
                        new Workflows.Execution(Ingestion.MACHINE, "upload-" + uploads),
                        Events.objectCreated("transient", store.head(key).orElseThrow()));
        turns.playOut(false);
        return engine.started() - before;
    }

    private Run lastRun() {
        return lake.runs()
                .get(lake.transformations().find(TABLE).orElseThrow().lastRun().orElseThrow());
    }

    private List<String> rows() {
        return new Loads(lake).rows(TABLE.toString());
    }
}
