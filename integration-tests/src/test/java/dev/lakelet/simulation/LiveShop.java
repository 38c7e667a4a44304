package dev.lakelet.simulation;

import dev.lakelet.Json;
import dev.lakelet.pulls.Pull;
import dev.lakelet.testing.MemoryLake;
import dev.lakelet.testing.ShopPulls;
import dev.lakelet.testing.TestPostgres;
import java.util.EnumMap;
import java.util.Map;

/** The company's shop in a real PostgreSQL, for the sequences that pull it in place of sending dumps. */
final class LiveShop {
    private final TestPostgres.Database database = TestPostgres.shared().newDatabase();
    private final Map<Feed, String> declared = new EnumMap<>(Feed.class);

    LiveShop(MemoryLake memory) {
        memory.secrets.put(ShopPulls.SECRET, database.password());
    }

    /** Touches only the rows that differ, unless a table's columns have changed. */
    void keepUpWith(Company company) {
        StringBuilder sql = new StringBuilder();
        company.shop().forEach((feed, rows) -> {
            String table = feed.table.table();
            String columns = String.join(", ", company.declarations(rows));
            if (!columns.equals(declared.put(feed, columns))) {
                sql.append("DROP TABLE IF EXISTS %1$s; CREATE TABLE %1$s (%2$s);".formatted(table, columns));
            }
            String wanted =
                    "SELECT * FROM json_populate_recordset(NULL::%s, '%s')".formatted(table, Json.text(rows.rows()));
            sql.append(
                    "DELETE FROM %1$s t WHERE t::text NOT IN (SELECT w::text FROM (%2$s) w); INSERT INTO %1$s %2$s EXCEPT TABLE %1$s;"
                            .formatted(table, wanted));
        });
        database.execute(sql.toString());
    }

    Pull pull() {
        return ShopPulls.all(database.url());
    }
}
