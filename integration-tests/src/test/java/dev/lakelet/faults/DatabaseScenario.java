package dev.lakelet.faults;

import dev.lakelet.app.Lake;
import dev.lakelet.pulls.Pull;
import dev.lakelet.testing.MemoryLake;
import dev.lakelet.testing.ShopPulls;
import dev.lakelet.testing.TestPostgres;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A scenario with a live database. All of its plays share one, so each fills the tables anew. */
abstract class DatabaseScenario implements Scenario {
    private static final Map<Class<?>, TestPostgres.Database> DATABASES = new ConcurrentHashMap<>();

    private final String tables;

    /** @param tables the SQL that creates them */
    DatabaseScenario(String tables) {
        this.tables = tables;
    }

    @Override
    public Lake emptyLake(MemoryLake memory) {
        memory.secrets.put(ShopPulls.SECRET, database().password());
        return memory.lake;
    }

    TestPostgres.Database database() {
        return DATABASES.computeIfAbsent(
                getClass(), _ -> TestPostgres.shared().newDatabase().execute(tables));
    }

    static void pull(Simulation simulation, Pull pull) {
        simulation.command(() -> simulation.lake.pulls().start(pull));
    }
}
