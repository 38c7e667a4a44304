package dev.lakelet.pulls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.lakelet.RefusedException;
import dev.lakelet.runs.Report;
import dev.lakelet.testing.ShopPulls;
import dev.lakelet.testing.TestPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Pulls again and again while others write and migrate, and compares every cell with what the pull's own snapshot shows.
 * {@code -Dpulls.seed} and {@code -Dpulls.rounds} choose another or a longer run. The seed fixes the statements, but not
 * how the writers' turns fall.
 */
class RandomChangesTest extends PullCase {
    private static final long SEED = Long.getLong("pulls.seed", 1);
    private static final int ROUNDS = Integer.getInteger("pulls.rounds", 14);
    private static final int WRITES_A_ROUND = 8;

    /** A deadlock, a lock's time-out, and a row that has moved to another partition. */
    private static final Set<String> LOST_RACES = Set.of("40P01", "55P03", "40001");

    private final List<String> log = new ArrayList<>();
    private RandomChanges changes;
    private TestPostgres.Database written;
    private TestPostgres.Database read;
    private int followed;

    RandomChangesTest() {
        super(60_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void onAPrimary(String rangeScans) throws SQLException {
        database.execute("ALTER DATABASE %s SET enable_tidscan = %s".formatted(database.name(), rangeScans));
        play(SEED + rangeScans.length(), database, database);
    }

    @Test
    void onAReplica() throws IOException, SQLException {
        try (TestPostgres primary = TestPostgres.start()) {
            TestPostgres.Database own = primary.newDatabase();
            lake.secrets.put("pulls/shop", primary.password());
            try (TestPostgres replica = primary.replica()) {
                play(SEED, own, replica.database(own.name()));
            }
        }
    }

    private void play(long seed, TestPostgres.Database primary, TestPostgres.Database source) throws SQLException {
        changes = new RandomChanges(seed);
        written = primary.execute(RandomChanges.SCHEMA);
        read = source;
        try (Connection lingering = writer()) {
            for (int round = 0; round < ROUNDS; round++) {
                if (changes.oneIn(3)) {
                    end(lingering, changes);
                    run(changes.migration());
                } else if (changes.oneIn(2)) {
                    end(lingering, changes);
                    run(changes.vacuum());
                }
                attempt(lingering, changes.writes());
                awaitReplay();
                List<CompletableFuture<Void>> writers = LongStream.of(
                                seed * 7919 + 2L * round, seed * 7919 + 2L * round + 1)
                        .mapToObj(own -> CompletableFuture.runAsync(
                                () -> write(new RandomChanges(own)), Thread::startVirtualThread))
                        .toList();
                pullAndCompare(lingering, writers);
            }
        } catch (AssertionError | RuntimeException e) {
            fail("With -Dpulls.seed=" + SEED + ", after\n" + String.join("\n", log), e);
        }
        assertThat(followed).as("tables whose changes were followed").isGreaterThan(ROUNDS);
    }

    private void pullAndCompare(Connection lingering, List<CompletableFuture<Void>> writers) throws SQLException {

        boolean migrates = changes.oneIn(6);
        try (PullRun run = begin(ShopPulls.all(read.url(), TableChoice.whole("keyed", "day")))) {
            Map<String, List<String>> expected =
                    inSnapshot(run.exports().getFirst().id());
            List<Integer> chunks = run.settle();
            chunks.stream().limit(chunks.size() / 2).forEach(run::read);
            if (migrates) {
                writers.forEach(CompletableFuture::join);
                end(lingering, changes);
                run(changes.migration());
            }
            for (Report.Table line : run.finish().report().tables()) {
                log.add("pulled " + line.name() + " " + line.outcome() + " " + line.notes());
                followed +=
                        line.outcome() == Report.Outcome.UPDATED && line.notes().isEmpty() ? 1 : 0;
            }
            expected.forEach((table, rows) -> {
                assertThat(pulled(table)).as(table).isEqualTo(rows);
                assertThat(lakeTable(table).rows()).as(table).isEqualTo(rows.size());
            });
        } catch (RefusedException e) {
            assertThat(migrates)
                    .as("a migration during the pull, which said: %s", e.getMessage())
                    .isTrue();
            assertThat(e).hasMessageEndingWith("Pull again.");
        } finally {
            writers.forEach(CompletableFuture::join);
        }
    }

    private Map<String, List<String>> inSnapshot(String id) throws SQLException {
        try (Connection connection = read.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
            statement.execute("SET TRANSACTION SNAPSHOT " + Quote.text(id));
            Map<String, List<String>> rows = new TreeMap<>();
            for (String table : RandomChanges.TABLES) {
                rows.put(table, select(statement, "TABLE " + table));
            }
            return rows;
        }
    }

    private void write(RandomChanges own) {
        try (Connection connection = writer()) {
            for (int i = 0; i < WRITES_A_ROUND; i++) {
                attempt(connection, own.writes());
                end(connection, own);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Connection writer() throws SQLException {
        Connection connection = written.connect();
        attempt(connection, "SET lock_timeout = '20ms'");
        connection.setAutoCommit(false);
        return connection;
    }

    private static void attempt(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            if (!LOST_RACES.contains(e.getSQLState())) {
                throw e;
            }
            connection.rollback();
        }
    }

    private static void end(Connection connection, RandomChanges own) throws SQLException {
        if (own.oneIn(4)) {
            connection.rollback();
        } else {
            connection.commit();
        }
    }

    private void run(String sql) {
        log.add(sql);
        written.execute(sql);
    }

    /** So that a migration between two pulls does not reach the replica during the second. */
    private void awaitReplay() {
        if (!read.equals(written)) {
            // A commit flushes all that came before it.
            written.execute("CREATE TEMP TABLE flush ()");
            String position =
                    select(written, "SELECT pg_current_wal_flush_lsn()").getFirst();
            PullRun.await(() -> select(read, "SELECT pg_last_wal_replay_lsn() >= '" + position + "'")
                    .equals(List.of("t")));
        }
    }
}
