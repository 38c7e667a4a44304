package dev.lakelet.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.app.Lake;
import dev.lakelet.storage.Storage;
import dev.lakelet.tables.Metastore;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;

/**
 * The publishing rules under faults. By default each scenario gets a seeded sample of schedules. {@code
 * -Dfaults.schedules=N} asks for N of each: first every call fails in turn in every way, and then several fail together.
 * {@code -Dfaults.schedules=each} stops between the two, and {@code -Dfaults.only=TEXT} keeps to faults that mention it.
 */
class FaultsTest {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int FAILURES_SHOWN = 3;
    private static final int SPARE_SCHEDULES = 3;

    @Test
    void dumps() throws InterruptedException {
        explore(DumpScenario::new, 40);
    }

    @Test
    void files() throws InterruptedException {
        explore(FileScenario::new, 12);
    }

    @Test
    void stitch() throws InterruptedException {
        explore(StitchScenario::new, 12);
    }

    @Test
    void pulls() throws InterruptedException {
        explore(PullScenario::new, 8);
    }

    @Test
    void aFailedReadDoesNotMakeEqualRowsDiffer() throws InterruptedException {
        List<Fault> reads = new Trial(new PullScenario())
                .run(SEED, List.of(), Trial.NO_BUG).possible().stream()
                        .filter(fault -> fault.toString().startsWith("BEFORE at raw.read raw_shop/plans/data/"))
                        .toList();

        assertThat(reads).isNotEmpty();
        for (Fault read : reads) {
            new Trial(new PullScenario()).run(SEED, List.of(read), Trial.NO_BUG);
        }
    }

    @Test
    void verify() throws InterruptedException {
        explore(VerifyScenario::new, 3);
    }

    @Test
    void transformations() throws InterruptedException {
        explore(TransformationScenario::new, 3);
    }

    @Test
    void anApplyOfSeveralTables() throws InterruptedException {
        explore(ApplyScenario::new, 10);
    }

    @Test
    void erasure() throws InterruptedException {
        explore(ErasureScenario::new, 6);
    }

    @Test
    void erasureOfDerivedTables() throws InterruptedException {
        explore(DerivedErasureScenario::new, 2);
    }

    @Test
    void upkeep() throws InterruptedException {
        explore(UpkeepScenario::new, 4);
    }

    @Test
    void catchesACommitThatCleansUpAfterAnUnknownOutcome() throws InterruptedException {
        List<Fault> faults = List.of(new Fault(Fault.Mishap.AFTER, "catalog.create raw_shop.c", 0));
        new Trial(new DumpScenario()).run(SEED, faults, Trial.NO_BUG);

        assertThatThrownBy(() -> new Trial(new DumpScenario()).run(SEED, faults, FaultsTest::cleaningUp))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("raw_shop/c/metadata/snap-");
    }

    /** The planted bug: when a commit throws, its manifest list is deleted as if it had failed. */
    private static Metastore cleaningUp(Metastore catalog, Lake lake) {
        return Simulation.intercept(Metastore.class, (_, method, arguments) -> {
            try {
                return method.invoke(catalog, arguments);
            } catch (InvocationTargetException e) {
                if (arguments != null && arguments[arguments.length - 1] instanceof TableMetadata metadata) {
                    Storage.Address list =
                            lake.storage().address(metadata.currentSnapshot().manifestListLocation());
                    list.store().delete(List.of(list.key()));
                }
                throw e;
            }
        });
    }

    private static void explore(Supplier<Scenario> scenario, int quickCount) throws InterruptedException {
        Random random = new Random(SEED);
        List<Fault> possible = new ArrayList<>(
                new Trial(scenario.get()).run(SEED, List.of(), Trial.NO_BUG).possible());
        possible.removeIf(fault -> !fault.toString().contains(System.getProperty("faults.only", "")));
        Collections.shuffle(possible, random);
        String asked = System.getProperty("faults.schedules", Integer.toString(quickCount));
        int count = asked.equals("each") ? possible.size() : Integer.parseInt(asked);
        int struck = 0;
        List<AssertionError> failures = new ArrayList<>();
        // A small sample may happen to pick only calls that do not come again, and then gets a few more tries.
        for (int i = 0;
                i < count + (struck > count / 3 ? 0 : SPARE_SCHEDULES) && failures.size() < FAILURES_SHOWN;
                i++) {
            List<Fault> faults = i < possible.size()
                    ? List.of(possible.get(i))
                    : random.ints(3, 0, possible.size()).mapToObj(possible::get).toList();
            try {
                struck += new Trial(scenario.get())
                                .run(SEED + i, faults, Trial.NO_BUG)
                                .fired()
                                .isEmpty()
                        ? 0
                        : 1;
            } catch (AssertionError e) {
                System.out.println(e.getMessage());
                failures.add(e);
            }
        }
        assertThat(failures).extracting(AssertionError::getMessage).isEmpty();
        System.out.printf(
                "%s: %d schedules of %d possible faults; a fault struck in %d%n",
                scenario.get().getClass().getSimpleName(), count, possible.size(), struck);
        assertThat(struck).as("schedules in which a fault struck").isGreaterThan(count / 3);
    }
}
