package dev.lakelet.pulls;

import dev.lakelet.definitions.Definitions;
import dev.lakelet.names.TableName;
import dev.lakelet.parquet.TrimmedFile;
import dev.lakelet.runs.Run;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.testing.DumpSteps;
import dev.lakelet.testing.MemoryPostgres;
import dev.lakelet.testing.ShopPulls;
import dev.lakelet.testing.TestPostgres;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Timeout;

/** A new database and a lake in memory, in which a table of a few thousand rows is a big one. */
@Timeout(300)
abstract class PullCase {
    /** Three years of 2,000 rows each, interleaved. */
    static final String EVENTS = """
            CREATE TABLE events (id integer PRIMARY KEY, at date, note text);
            INSERT INTO events SELECT i, make_date(2019 + i % 3, 1 + i % 11, 1 + i % 28), 'note ' || i
                FROM generate_series(1, 6000) i;
            CREATE INDEX events_at ON events (at);
            """;

    final TestPostgres.Database database = TestPostgres.shared().newDatabase();
    final MemoryPostgres lake;
    final DumpSteps loads;

    PullCase(long sliceBytes) {
        lake = new MemoryPostgres(Map.of("pulls.slice-bytes", Long.toString(sliceBytes)));
        loads = new DumpSteps(lake);
        lake.secrets.put(ShopPulls.SECRET, database.password());
    }

    PullCase() {
        this(256 << 20);
    }

    Pull all() {
        return all(database.url());
    }

    Pull all(String url) {
        return ShopPulls.all(url);
    }

    Pull table(String name, String by) {
        return all().of(TableChoice.whole(name, by));
    }

    PullRun begin(Pull pull) {
        return new PullRun(lake, pull);
    }

    Run pull(Pull pull) {
        try (PullRun run = begin(pull)) {
            return run.finish();
        }
    }

    Run dump(String source) {
        String text = new String(database.dump(), StandardCharsets.UTF_8);
        String key = "postgres/" + source + "/" + UUID.randomUUID() + ".sql";
        return loads.publish(loads.convert(loads.upload(key, text, Map.of())));
    }

    List<String> apply(Map<String, String> files) {
        Definitions definitions = lake.definitions();
        return definitions.apply(definitions.plan(files));
    }

    LakeTable lakeTable(String name) {
        return lake.tables().get(new TableName("raw_shop", name));
    }

    List<String> pulled(String name) {
        return loads.rows("raw_shop." + name);
    }

    /** The rows in each partition, by its path. */
    Map<String, Long> partitions(String name) {
        LakeTable table = lakeTable(name);
        Map<String, Long> rows = new TreeMap<>();
        for (DataFile file : table.files()) {
            rows.merge(
                    table.metadata().spec().partitionToPath(file.partition()), TrimmedFile.liveRows(file), Long::sum);
        }
        return rows;
    }

    /** The rows that each function call read. */
    List<Long> slices(Run run) {
        return lake.runs().timeline(run.id()).stream().map(step -> step.rows()).toList();
    }

    static List<String> notes(Run run) {
        List<String> notes = new ArrayList<>(run.report().notes());
        run.report().tables().forEach(table -> notes.addAll(table.notes()));
        return notes;
    }

    /** In the form of {@link #pulled}, for integers, dates and text. */
    List<String> select(String sql) {
        return select(database, sql);
    }

    static List<String> select(TestPostgres.Database from, String sql) {
        try (Connection connection = from.connect();
                Statement statement = connection.createStatement()) {
            return select(statement, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static List<String> select(Statement statement, String sql) throws SQLException {
        try (ResultSet result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    values.add(result.getString(i));
                }
                rows.add(String.join("|", values));
            }
            return rows.stream().sorted().toList();
        }
    }

    /** The process ids of a run's sessions of one kind. */
    List<String> sessions(PullRun run, String kind) {
        return select(
                "SELECT pid FROM pg_stat_activity WHERE application_name = 'lakelet " + run.id + " " + kind + "'");
    }
}
