package dev.lakelet.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.names.TableName;
import dev.lakelet.pulls.Pull;
import dev.lakelet.pulls.TableChoice;
import dev.lakelet.testing.ShopPulls;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A pull that follows the changes races with one that replaces only the latest year. One table gets a delete file and has a
 * file rewritten. The other has the same rows anew, and so takes new files without a version.
 */
final class PullScenario extends DatabaseScenario {
    PullScenario() {
        super("CREATE TABLE events (id integer, day date); CREATE TABLE plans (id integer)");
    }

    @Override
    public void prepare(Simulation simulation) {
        database().execute("""
                TRUNCATE events, plans; INSERT INTO plans VALUES (1);
                INSERT INTO events SELECT i, '2024-05-01' FROM generate_series(10, 29) i;
                INSERT INTO events VALUES (1, '2023-05-01'), (2, '2025-05-01'), (3, '2025-05-01')
                """);
        pull(simulation, all());
    }

    @Override
    public void start(Simulation simulation) {
        database()
                .execute(
                        "DELETE FROM events WHERE id IN (2, 10); INSERT INTO events VALUES (4, '2024-06-01'); UPDATE plans SET id = id");
        pull(simulation, all());
        pull(simulation, all().of(events(2024, 2025)));
    }

    @Override
    public Map<String, List<String>> states() {
        String stay =
                IntStream.range(11, 30).mapToObj(id -> id + "|2024-05-01 ").collect(Collectors.joining());
        return Map.of(
                "raw_shop.plans",
                List.of("1"),
                "raw_shop.events",
                List.of(
                        sorted(stay + "1|2023-05-01 3|2025-05-01 2|2025-05-01 10|2024-05-01"),
                        sorted(stay + "1|2023-05-01 3|2025-05-01 4|2024-06-01")));
    }

    @Override
    public void conclude(Simulation simulation) {
        assertThat(simulation
                        .lake
                        .tables()
                        .get(TableName.parse("raw_shop.plans"))
                        .history())
                .hasSize(1);
    }

    private static String sorted(String rows) {
        return Stream.of(rows.split(" ")).sorted().collect(Collectors.joining(" "));
    }

    private Pull all() {
        return ShopPulls.all(database().url(), events());
    }

    private static TableChoice events(Integer... years) {
        return new TableChoice("events", "day", 0, List.of(years));
    }
}
