package dev.lakelet.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.pulls.Verdict;
import dev.lakelet.pulls.WholeCopies;
import dev.lakelet.runs.Run;
import dev.lakelet.runs.RunKind;
import dev.lakelet.testing.ShopPulls;
import java.util.List;
import java.util.Map;

/** A verification races with a pull. Whatever fails, it takes no good copy for a wrong one, and changes none. */
final class VerifyScenario extends DatabaseScenario {
    VerifyScenario() {
        super("CREATE TABLE plans (id integer)");
    }

    @Override
    public void prepare(Simulation simulation) {
        database().execute("TRUNCATE plans; INSERT INTO plans VALUES (1), (2)");
        pull(simulation, ShopPulls.all(database().url()));
    }

    @Override
    public void start(Simulation simulation) {
        database().execute("UPDATE plans SET id = 3 WHERE id = 2");
        simulation.command(() -> simulation.lake.verifications().start("shop").getFirst());
        pull(simulation, ShopPulls.all(database().url()));
    }

    @Override
    public Map<String, List<String>> states() {
        return Map.of("raw_shop.plans", List.of("1 2", "1 3"));
    }

    /** One that has lost its snapshot says so. Unlike a pull it is not started again, since nothing waits for it. */
    @Override
    public boolean mayFail(Run run) {
        return run.kind() == RunKind.VERIFY && run.interruption() == Run.Interruption.FAULT;
    }

    @Override
    public void conclude(Simulation simulation) {
        assertThat(simulation.lake.state().list(WholeCopies.FOLDER)).isEmpty();
        assertThat(simulation.lake.runs().latest(100))
                .filteredOn(run -> run.kind() == RunKind.VERIFY)
                .isNotEmpty()
                .filteredOn(run -> !mayFail(run))
                .allSatisfy(run -> assertThat(Verdict.Totals.of(run))
                        .as(run.error())
                        .isIn(new Verdict.Totals(1, 0, 0, 0), new Verdict.Totals(0, 1, 0, 0)));
    }
}
