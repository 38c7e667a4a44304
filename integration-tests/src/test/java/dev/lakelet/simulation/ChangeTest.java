package dev.lakelet.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.lakelet.Json;
import dev.lakelet.advice.Prices;
import dev.lakelet.app.Lake;
import dev.lakelet.definitions.Change;
import dev.lakelet.definitions.DefinitionFolder;
import dev.lakelet.erasedkeys.KeyColumn;
import dev.lakelet.erasure.Erasure;
import dev.lakelet.flows.TestLake;
import dev.lakelet.lineage.Trail;
import dev.lakelet.loads.Ingestion;
import dev.lakelet.local.triggers.Events;
import dev.lakelet.names.TableName;
import dev.lakelet.privacy.PrivacyRules;
import dev.lakelet.runs.Report;
import dev.lakelet.runs.Run;
import dev.lakelet.runs.Workflows;
import dev.lakelet.scrub.Consent;
import dev.lakelet.state.Hasher;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.tables.Column;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Staging;
import dev.lakelet.testing.Dumps;
import dev.lakelet.testing.Loads;
import dev.lakelet.testing.MemoryLake;
import dev.lakelet.transformations.Applied;
import dev.lakelet.transformations.Apply;
import dev.lakelet.transformations.Difference;
import dev.lakelet.transformations.PreviewReport;
import dev.lakelet.transformations.PreviewRequests;
import dev.lakelet.transformations.Previews;
import dev.lakelet.transformations.RunDetails;
import dev.lakelet.transformations.Transformation;
import dev.lakelet.transformations.TransformationStatus;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Previews and applies on a lake in memory, where a test can stop the work between any two steps. */
class ChangeTest {
    private static final String RAW = "SELECT id, v FROM raw_shop.t";
    private static final String LOUD = "SELECT id, upper(v) AS v FROM raw_shop.t";

    private final MemoryLake memory = new MemoryLake(Map.of("transformations.patience-seconds", "0"));
    private final Turns turns = new Turns(new Random(1), memory.clock);
    private final Lake lake = DuckDbEngine.lakeOn(memory, new TurnTakingWorkflows(turns, this::lake));
    private final Map<String, String> folder = new HashMap<>();
    private int uploads;

    @BeforeEach
    void loadAndBuild() {
        memory.secrets.put(Hasher.SECRET, "a test key");
        load("1|a", "2|b");
        put("trusted/a", "{unique: id}", RAW);
        put("refined/b", "{expression: id < 5}", "SELECT * FROM trusted.a");
        succeeds(apply());
    }

    @AfterEach
    void stop() {
        turns.close();
    }

    @Test
    void aTableThatWasFailingStopsNothingUnlessItIsEdited() {
        load("1|a", "9|z");
        put("trusted/a", "{unique: id}", LOUD);

        assertThat(succeeds(apply()).report().notes())
                .anyMatch(note -> note.startsWith("refined.b, which was failing before, fails"));
        assertThat(rows("trusted.a")).containsExactly("1|A", "9|Z");
        assertThat(rows("refined.b")).containsExactly("1|a", "2|b");

        put("refined/b", "{expression: id < 6}", "SELECT * FROM trusted.a");
        assertThat(ended(apply()).error()).startsWith("refined.b: Check `expression: id < 6` failed on 1 row.");
    }

    @Test
    void theQueryAndItsCheckAreEachBilledAtTheMinimum() {
        // No statistic of a file proves this check, so it takes a query.
        put("refined/c", "{expression: length(v) < id + 1}", "SELECT * FROM trusted.a");
        succeeds(apply());
        String run = lake.registry()
                .read()
                .get(TableName.parse("refined.c"))
                .lastRun()
                .orElseThrow();

        assertThat(RunDetails.of(lake.runs().get(run)).orElseThrow().billedBytes())
                .isEqualTo(2 * Prices.MINIMUM_BYTES);
    }

    @Test
    void aFileThatItsSourceHasBrokenStopsNoOther() {
        send(Dumps.with("t", "id integer", "1"));
        turns.playOut(false);
        put("trusted/c", "{unique: id}", "SELECT id FROM raw_shop.t");

        assertThat(judge(Set.of()).warnings()).anyMatch(it -> it.startsWith("trusted.a was failing before"));
        succeeds(apply());
        assertThat(rows("trusted.c")).containsExactly("1");
    }

    @Test
    void aFailureStoresNoKindOfDefinition() {
        put("trusted/a", "{unique: id}", "SELECT id + 10 AS id, v FROM raw_shop.t");
        folder.put("privacy/hr.yaml", "pay: {id: keep}");

        List<Change> wanted = judge(Set.of()).changes();

        assertThat(ended(apply()).error()).contains("refined.b: Check", "No definition was stored");
        assertThat(judge(Set.of()).changes()).hasSize(2).isEqualTo(wanted);
        assertThat(lake.status().problems()).isEmpty();
        assertThat(lake.metastore().list(Staging.SCHEMA)).isEmpty();

        put("trusted/a", "{unique: id}", LOUD);
        succeeds(apply());
        assertThat(judge(Set.of()).changes()).isEmpty();
    }

    @Test
    void selectTakesOneFileAndBuildsWhatLiesBelowAsItIsStored() {
        put("trusted/a", "{unique: id}", LOUD);
        put("refined/b", "{unique: id}", "SELECT nothing FROM nowhere");
        folder.put("privacy/hr.yaml", "pay: {id: keep}");

        Apply part = judge(Set.of(TableName.parse("trusted.a")));
        assertThat(part.changes()).extracting(Change::name).containsExactly("trusted.a");
        succeeds(part.commit().getLast());
        assertThat(rows("refined.b")).containsExactly("1|A", "2|B");
        assertThat(lake.storedDefinitions().all(PrivacyRules.KIND)).isEmpty();

        put("trusted/a", "{unique: v}", "SELECT v FROM raw_shop.t");
        assertThat(judge(Set.of(TableName.parse("trusted.a"))).problems())
                .singleElement()
                .asString()
                .startsWith("refined.b, which is not selected, would break");
        assertThat(judge(Set.of(TableName.parse("trusted.aa"))).problems())
                .singleElement()
                .asString()
                .contains("Did you mean trusted.a?");
    }

    @Test
    void removingMoreThanHalfNeedsConsentAndARenameIsNoRemoval() {
        folder.remove("refined/b.sql");
        assertThat(judge(Set.of()).problems()).isEmpty();
        folder.clear();
        assertThat(judge(Set.of()).problems())
                .singleElement()
                .asString()
                .contains("2 of the lake's 2", "--accept-loss");

        folder.put("trusted/x.sql", "/* lakelet\nrenamed_from: trusted.a\nchecks: [{unique: id}]\n*/ " + RAW);
        assertThat(preview().tables())
                .singleElement()
                .matches(table -> table.difference().rowsBefore() == 2
                        && table.difference().added() == 0);
        assertThat(lake.tables().find(TableName.parse("trusted.x"))).isEmpty();
        succeeds(apply());
        assertThat(rows("trusted.x")).containsExactly("1|a", "2|b");
    }

    @Test
    void aLoadGoesOnDuringAnApplyAndWakesItsTablesAfterwards() {
        put("trusted/a", "{unique: id}", LOUD);
        String id = apply();
        playUntilPinned();
        send(Dumps.with("t", "id integer; v text", "3|c"));
        String byHand = lake.transformations().run(TableName.parse("trusted.a"), "by hand");

        succeeds(id);
        succeeds(byHand);
        assertThat(history("trusted.a")).containsExactly("1|a 2|b", "1|A 2|B", "3|C");
        assertThat(history("refined.b")).containsExactly("1|a 2|b", "1|A 2|B", "3|C");
    }

    @Test
    void anErasureMeanwhileFailsTheApply() {
        put("trusted/a", "{unique: id}", LOUD);
        String id = apply();
        playUntilPinned();
        String erasure = erase("raw_shop.t.id", "2");

        assertThat(ended(id).error()).isNotNull();
        succeeds(erasure);
        assertThat(history("trusted.a")).containsExactly("1|a");
        assertThat(judge(Set.of()).changes()).hasSize(1);
        assertThat(lake.previews().ids()).isEmpty();
    }

    @Test
    void aPreviewIsReusedOnlyWhileItsInputsAndItsTimeAreCurrent() {
        put("trusted/a", "{unique: id}", LOUD);
        preview();
        load("3|c");
        assertThat(succeeds(apply()).report().notes()).isEmpty();
        assertThat(rows("refined.b")).containsExactly("3|C");

        put("trusted/a", "{unique: id}", RAW);
        preview();
        memory.clock.advance(Duration.ofDays(2));
        assertThat(succeeds(apply()).report().notes())
                .singleElement()
                .asString()
                .startsWith("Reused");

        put("trusted/a", "{unique: id}", RAW + " WHERE now() IS NOT NULL");
        preview();
        memory.clock.advance(Duration.ofHours(2));
        assertThat(succeeds(apply()).report().notes()).isEmpty();
    }

    @Test
    void upkeepSparesAPreviewUntilItExpires() {
        put("trusted/a", "{unique: id}", LOUD);
        String id = preview().id();
        for (int day = 0; day < 3; day++) {
            memory.clock.advance(Duration.ofDays(2));
            succeeds(lake.upkeep().start());
        }
        assertThat(lake.previewQueries(id)
                        .select("SELECT max(v) AS v FROM refined.b", () -> true)
                        .rows()
                        .map(row -> row.get("v").asText()))
                .containsExactly("B");

        memory.clock.advance(Duration.ofDays(1));
        assertThatThrownBy(() -> lake.previewQueries(id)).hasMessageContaining("lasts 7 days");
        succeeds(lake.upkeep().start());
        assertThat(lake.metastore().list(Staging.SCHEMA)).isEmpty();
        assertThat(lake.state().list(Previews.FOLDER + "/")).isEmpty();
        assertThat(lake.storage().bucket(Bucket.TRUSTED).list(""))
                .noneMatch(file -> file.key().contains(id));
    }

    @Test
    void keysThatAreNullOrRepeatAreCountedOnce() {
        put(
                "trusted/k",
                "{unique: id}",
                "SELECT * FROM (VALUES (1, 'a'), (NULL, 'b'), (NULL, 'c'), (4, NULL)) t (id, v)");
        succeeds(apply());
        put(
                "trusted/k",
                "{unique: id}",
                "SELECT CAST(id AS bigint) AS id, v FROM (VALUES (1, 'a'), (1, 'a'), (NULL, 'b'), (4, 'd')) t (id, v)");

        PreviewReport.Table table = preview().tables().getFirst();

        assertThat(table.error()).isEqualTo("Check `unique: id` failed on 2 rows.");
        assertThat(table.difference())
                .extracting(Difference::added, Difference::removed, Difference::changed)
                .containsExactly(1L, 1L, 1L);
        assertThat(table.difference().columnChanges()).containsExactly("id changed from integer to bigint");
    }

    @Test
    void aSummaryQuotesNoRowAndAPreviewKeepsTheZoneRules() {
        put(
                "trusted/a",
                "{unique: id}",
                "SELECT id, CAST(CAST(v || 'secret' AS integer) AS varchar) AS v FROM raw_shop.t");
        PreviewReport summary = preview();
        assertThat(summary.tables())
                .extracting(PreviewReport.Table::outcome)
                .containsExactly(PreviewReport.Outcome.FAILED, PreviewReport.Outcome.SKIPPED);
        assertThat(Json.text(summary)).doesNotContain("asecret");
        assertThat(Json.text(lake.previewing().report(summary.id()).orElseThrow()))
                .contains("asecret");
        assertThatThrownBy(() -> lake.previewQueries(summary.id()).parse("TABLE refined.b"))
                .hasMessageStartingWith("trusted.a failed to build");

        put("refined/b", "{unique: id}", RAW);
        assertThat(preview().error()).contains("a refined table reads only");
        assertThat(memory.alerts).isEmpty();
    }

    @Test
    void anAppendingTableTakesNewCommentsAndNoRows() {
        String file = "/* lakelet\nmode: append\nschedule: manual\n%s*/ SELECT * FROM trusted.a";
        folder.put("refined/log.sql", file.formatted(""));
        succeeds(apply());
        load("3|c");

        folder.put("refined/log.sql", file.formatted("columns: {v: A letter}\n"));
        succeeds(apply());

        assertThat(lake.tables().get(TableName.parse("refined.log")).columns())
                .extracting(Column::comment)
                .containsExactly(null, "A letter");
        assertThat(rows("refined.log")).containsExactly("1|a", "2|b");
        succeeds(lake.transformations().run(TableName.parse("refined.log"), "by hand"));
        assertThat(rows("refined.log")).containsExactly("1|a", "2|b", "3|c");
    }

    @Test
    void aRenamedViewLeavesItsOldNameAndItsReadersRows() {
        String view = "/* lakelet\nmode: view\nchecks: [{unique: id}]\n%s*/ " + RAW;
        String log = "/* lakelet\nmode: append\nschedule: manual\n*/ SELECT * FROM ";
        folder.put("trusted/v.sql", view.formatted(""));
        folder.put("refined/log.sql", log + "trusted.v");
        succeeds(apply());

        folder.remove("trusted/v.sql");
        folder.put("trusted/w.sql", view.formatted("renamed_from: trusted.v\n"));
        assertThat(judge(Set.of()).problems()).anyMatch(it -> it.contains("trusted.v, which becomes trusted.w"));
        folder.put("refined/log.sql", log + "trusted.w");
        assertThat(preview().error()).isNull();
        assertThat(namesIn("trusted")).containsExactly("a", "v");

        succeeds(apply());
        assertThat(namesIn("trusted")).containsExactly("a", "w");
        assertThat(rows("refined.log")).containsExactly("1|a", "2|b");
        assertThat(judge(Set.of()).changes()).isEmpty();
        assertThat(trail("refined.log", "v").upstream())
                .map(Trail.Name::toString)
                .containsExactly("raw_shop.t.v", "trusted.w.v");

        folder.remove("trusted/w.sql");
        folder.put("trusted/x.sql", view.formatted("renamed_from: trusted.w\n"));
        folder.put("refined/log.sql", log + "trusted.x");
        succeeds(apply());
        folder.put("trusted/x.sql", view.formatted(""));
        succeeds(apply());
        assertThat(trail("refined.log", null).upstream())
                .map(Trail.Name::toString)
                .containsExactly("raw_shop.t", "trusted.x");
    }

    @Test
    void aPausedTableIsRenamedWithTheRowsThatItHas() {
        String middle = "/* lakelet\nchecks: [{unique: id}]\n%s*/ SELECT * FROM trusted.a";
        TableName renamed = TableName.parse("trusted.n");
        folder.put("trusted/m.sql", middle.formatted(""));
        put("refined/b", "{unique: id}", "SELECT * FROM trusted.m");
        succeeds(apply());
        lake.transformations().pause(TableName.parse("trusted.m"));
        load("3|c");

        folder.remove("trusted/m.sql");
        folder.put("trusted/n.sql", middle.formatted("renamed_from: trusted.m\n"));
        put("trusted/a", "{unique: id}", LOUD);
        put("refined/b", "{unique: id}", "SELECT * FROM trusted.n");
        assertThat(preview().tables())
                .filteredOn(table -> table.name().equals(renamed))
                .extracting(
                        PreviewReport.Table::outcome,
                        table -> table.difference().rowsAfter())
                .containsExactly(tuple(PreviewReport.Outcome.UNCHANGED, 2L));
        succeeds(apply());
        load("4|d");

        assertThat(namesIn("trusted")).containsExactly("a", "n");
        assertThat(lake.transformations().statuses().get(renamed).state()).isEqualTo(TransformationStatus.State.PAUSED);
        assertThat(history("trusted.n")).containsExactly("1|a 2|b");
        assertThat(rows("refined.b")).containsExactly("1|a", "2|b");

        lake.transformations().resume(renamed);
        turns.playOut(false);
        assertThat(rows("refined.b")).containsExactly("4|D");
    }

    @Test
    void aViewAndATableThatIsRunByHandStayPausedWhenRenamed() {
        String view = "/* lakelet\nmode: view\nchecks: [{unique: id}]\n%s*/ " + RAW;
        String log = "/* lakelet\nmode: append\nschedule: manual\nchecks: [{unique: id}]\n%s*/ " + RAW;
        folder.put("trusted/v.sql", view.formatted(""));
        folder.put("trusted/k.sql", log.formatted(""));
        succeeds(apply());
        lake.transformations().pause(TableName.parse("trusted.v"));
        lake.transformations().pause(TableName.parse("trusted.k"));
        load("3|c");

        folder.keySet().removeAll(Set.of("trusted/v.sql", "trusted/k.sql"));
        folder.put("trusted/w.sql", view.formatted("renamed_from: trusted.v\n"));
        folder.put("trusted/l.sql", log.formatted("renamed_from: trusted.k\n"));
        succeeds(apply());

        assertThat(namesIn("trusted")).containsExactly("a", "l", "w");
        assertThat(lake.transformations().all())
                .filteredOn(Transformation::paused)
                .map(it -> it.table().table())
                .containsExactly("l", "w");
        lake.transformations().resume(TableName.parse("trusted.l"));
        turns.playOut(false);
        assertThat(rows("trusted.l")).containsExactly("1|a", "2|b");
    }

    @Test
    void nothingIsBuiltOnAViewThatFailsInThePreview() {
        folder.put(
                "refined/v.sql", "/* lakelet\nmode: view\nchecks: [{expression: id < 5}]\n*/ SELECT * FROM trusted.a");
        succeeds(apply());
        load("9|z");
        put("trusted/a", "{unique: id}", LOUD);
        put("refined/c", "{unique: id}", "SELECT * FROM refined.v");

        assertThat(Json.text(lake.previewing().report(preview().id()).orElseThrow()))
                .contains("It reads the view refined.v, which has failed");
        assertThat(ended(apply()).error()).contains("refined.c: It reads the view refined.v, which has failed");
        assertThat(rows("trusted.a")).containsExactly("9|z");
    }

    @Test
    void aRunThatIsCancelledAtAnyStepLeavesNoCopyOfAView() {
        folder.put("trusted/v.sql", "/* lakelet\nmode: view\nchecks: [{unique: id}]\n*/ " + RAW);
        put("refined/c", "{unique: id}", "SELECT * FROM trusted.v");
        succeeds(apply());
        ObjectStore trusted = lake.storage().bucket(Bucket.TRUSTED);
        boolean sawACopy = false;

        for (int steps = 1; steps < 7; steps++) {
            String id = lake.transformations().run(TableName.parse("refined.c"), "by hand");
            turns.play(steps);
            sawACopy |= !trusted.list("trusted/v/").isEmpty();
            cancel(id);

            assertThat(trusted.list("trusted/v/")).isEmpty();
            assertThat(lake.metastore().list(Staging.SCHEMA)).isEmpty();
            assertThat(rows("refined.c")).containsExactly("1|a", "2|b");
        }
        assertThat(sawACopy).isTrue();
    }

    @Test
    void aSeedsFileIsKeptByNoPreviewAndAnErasureFindsItInAFailedApply() {
        seed("id,name\n1,Ann\n2,Bob\n");
        succeeds(applyAndLoad());
        String seed = seed("id,name\n1,Ann\n2,Bob\n3,Cy\n");
        preview();
        assertThat(stateHolding(seed)).isEmpty();

        cancel(apply());
        assertThat(stateHolding(seed)).isNotEmpty();
        succeeds(lake.erasure()
                .start(new Erasure.Request(
                        List.of(KeyColumn.parse("raw_ref.people.id")), List.of("2"), Set.of(), false)));
        assertThat(stateHolding(seed)).isEmpty();
    }

    @Test
    void aSeedChangesWithItsTypesAndFailsTheApplyIfItDoesNotLoad() {
        seed("id,name\nx1,Ann\n");
        succeeds(applyAndLoad());
        seed("id,name\n1,Ann\n");
        folder.put("raw_ref/people.yaml", "types: {id: integer}");

        assertThat(Applied.of(succeeds(applyAndLoad())).orElseThrow().started())
                .singleElement()
                .satisfies(this::succeeds);
        assertThat(rows("raw_ref.people")).containsExactly("1|Ann");

        seed("id,name\n2,Bob\n");
        assertThat(ended(apply()).error()).contains("raw_ref.people (run ", "did not load");
    }

    @Test
    void aFreshCheckThatNoRunHasSeenStillFiresWhenDataStops() {
        String file = "/* lakelet\nmode: append\nschedule: manual\n%s*/ SELECT CAST('2020-01-01' AS date) AS d";
        folder.put("refined/log.sql", file.formatted(""));
        succeeds(apply());
        folder.put("refined/log.sql", file.formatted("checks: [{fresh: {column: d, within: 1 day}}]\n"));
        succeeds(apply());

        lake.notices().sendIfDue();
        assertThat(lake.status().problems()).isEmpty();
        memory.clock.advance(Duration.ofDays(2));
        lake.notices().sendIfDue();
        lake.notices().sendIfDue();
        assertThat(memory.alerts)
                .map(Object::toString)
                .filteredOn(it -> it.contains("`fresh: d`"))
                .hasSize(1);
    }

    @Test
    void thePreviewMachineCannotBePointedAtAnotherRun() {
        put("trusted/a", "{unique: id}", LOUD);
        String id = apply();
        for (String name : List.of(id, "other")) {
            lake.workflows()
                    .start(
                            new Workflows.Execution(PreviewRequests.MACHINE, name),
                            Json.object().put("run", id));
        }

        succeeds(id);
        assertThat(rows("refined.b")).containsExactly("1|A", "2|B");
    }

    @Test
    void anErasureFindsAPreviewWhoseInputWasRenamedOrDropped() {
        put("refined/new", "{unique: id}", "SELECT * FROM trusted.a");
        String beforeRename = preview().id();
        folder.clear();
        folder.put("trusted/x.sql", "/* lakelet\nrenamed_from: trusted.a\nchecks: [{unique: id}]\n*/ " + RAW);
        succeeds(apply());
        put("refined/other", "{unique: id}", "SELECT 1 AS id");
        String unrelated = preview().id();
        put("refined/new", "{unique: id}", "SELECT * FROM refined.b");
        String beforeDrop = preview().id();
        lake.tableAdmin().drop(TableName.parse("refined.b"));

        succeeds(erase("raw_shop.t.id", "2"));

        assertThat(lake.previews().ids()).contains(unrelated).doesNotContain(beforeRename, beforeDrop);
    }

    @Test
    void anErasureReachesTheFailingRowsOfAnApplyThatRenames() {
        String merge = "mode: merge\nkey: id\nwhen_edited: keep-rows\n";
        folder.put(
                "trusted/old.sql", "/* lakelet\n" + merge + "checks: [{unique: id}]\n*/ SELECT 7 AS id, 'secret' AS v");
        succeeds(apply());
        folder.remove("trusted/old.sql");
        folder.put(
                "trusted/moved.sql",
                "/* lakelet\n" + merge
                        + "renamed_from: trusted.old\nchecks: [{unique: v}]\n*/ SELECT 8 AS id, 'secret' AS v");
        String id = apply();
        assertThat(Json.text(ended(id))).contains("secret");

        succeeds(erase("trusted.old.id", "7"));

        assertThat(Json.text(lake.runs().get(id))).doesNotContain("secret");
        assertThat(lake.state().list(lake.runs().workspace(id).key(""))).isEmpty();
    }

    @Test
    void aPartOfAFolderNeitherBreaksAReaderByARenameNorTakesATypoForARemoval() {
        String text = folder.remove("trusted/a.sql");
        folder.put("trusetd/a.sql", text);
        Apply mistyped = judge(Set.of(TableName.parse("trusted.a")));
        assertThat(mistyped.changes()).isEmpty();
        assertThat(mistyped.problems()).singleElement().asString().contains("Did you mean trusted/a.sql?");

        folder.remove("trusetd/a.sql");
        folder.put("trusted/x.sql", text.replace("checks", "renamed_from: trusted.a\nchecks"));
        put("refined/b", "{unique: id}", "SELECT * FROM trusted.x");
        assertThat(judge(Set.of(TableName.parse("trusted.x"))).problems())
                .singleElement()
                .asString()
                .contains("refined.b would still read the old name trusted.a");
        assertThat(judge(Set.of(TableName.parse("trusted.x"), TableName.parse("refined.b")))
                        .problems())
                .isEmpty();

        String id = preview().id();
        assertThatThrownBy(() -> lake.previewQueries(id).parse("TABLE trusted.a"))
                .hasMessageContaining("is called trusted.x");
    }

    @Test
    void aMacroWithATypoIsNoRemoval() {
        folder.put("macros/twice.sql", "FUNCTION twice(n bigint) RETURNS bigint RETURN n * 2");
        judge(Set.of()).commit();

        folder.put("macros/twice.sql", "FUNCTON twice(n bigint) RETURNS bigint RETURN n * 2");

        assertThat(judge(Set.of()).problems()).hasSize(1);
        assertThat(judge(Set.of()).changes()).noneMatch(it -> it.action() == Change.Effect.REMOVE);
    }

    @Test
    void aLoadDuringAPreviewIsNoPartOfItsDifference() {
        put("trusted/a", "{unique: id}", LOUD);
        String id = sendPreview();
        while (lake.previews().ids().isEmpty()) {
            turns.play(1);
        }
        send(Dumps.with("t", "id integer; v text", "1|a", "2|b", "3|c"));
        turns.playOut(true);

        assertThat(lake.previews().requests().summary(id).orElseThrow().tables())
                .extracting(PreviewReport.Table::difference)
                .extracting(Difference::rowsBefore, Difference::rowsAfter)
                .containsExactly(tuple(2L, 2L), tuple(2L, 2L));
        assertThat(rows("refined.b")).hasSize(3);
    }

    @Test
    void aPreviewJudgesPrivacyRulesAndWarnsOfWhatAnApplyWouldAsk() {
        folder.put("privacy/shop.yaml", "t: {vv: blank}");
        assertThat(preview().error())
                .isNotNull()
                .isEqualTo(String.join("\n", judge(Set.of()).problems()));

        folder.clear();
        folder.put("privacy/shop.yaml", "t: {v: blank}");
        PreviewReport report = preview();
        assertThat(report.state()).isEqualTo(PreviewReport.State.PASSED);
        assertThat(report.warnings())
                .anyMatch(it -> it.contains("--scrub"))
                .anyMatch(it -> it.contains("--accept-loss"));
    }

    @Test
    void aNewTableBelowANewOneIsInTheEstimate() {
        put("trusted/c", "{unique: id}", RAW);
        long alone = preview().estimatedBytes();

        put("refined/d", "{unique: id}", "SELECT * FROM trusted.c");

        assertThat(alone).isPositive();
        assertThat(preview().estimatedBytes()).isEqualTo(2 * alone);
    }

    private Lake lake() {
        return lake;
    }

    private void put(String path, String check, String sql) {
        folder.put(path + ".sql", "/* lakelet\nchecks: [" + check + "]\n*/ " + sql);
    }

    private Apply judge(Set<TableName> selected) {
        return lake.apply(folder, Consent.NONE, selected).withTransformations();
    }

    private String apply() {
        return judge(Set.of()).commit().getLast();
    }

    private PreviewReport preview() {
        String id = sendPreview();
        turns.playOut(false);
        return lake.previews().requests().summary(id).orElseThrow();
    }

    private String sendPreview() {
        return lake.previews()
                .requests()
                .send(
                        new PreviewRequests.Request(folder, Set.of()),
                        lake.workflows(),
                        lake.clock().instant())
                .name();
    }

    private String erase(String column, String value) {
        return lake.erasure()
                .start(new Erasure.Request(List.of(KeyColumn.parse(column)), List.of(value), Set.of(), false));
    }

    private String seed(String csv) {
        String content = DefinitionFolder.seedContent(csv.getBytes(StandardCharsets.UTF_8));
        folder.put("raw_ref/people.csv", content);
        return content;
    }

    /** Here no upload starts its load by itself. */
    private String applyAndLoad() {
        ObjectStore store = lake.storage().bucket(Bucket.TRANSIENT);
        List<ObjectInfo> before = store.list("files/");
        String id = apply();
        while (store.list("files/").equals(before) && !lake.runs().get(id).ended()) {
            turns.play(1);
        }
        store.list("files/").stream().filter(file -> !before.contains(file)).forEach(this::load);
        return id;
    }

    private void cancel(String id) {
        lake.runs().fail(id, Run.cancellationBy("ana"), Report.EMPTY);
        turns.playOut(false);
    }

    private Trail trail(String table, String column) {
        return lake.trails().of(new Trail.Name(TableName.parse(table), column));
    }

    private List<String> namesIn(String schema) {
        return lake.tables().pointers(schema).stream()
                .map(it -> it.name().table())
                .toList();
    }

    private List<ObjectInfo> stateHolding(String text) {
        return lake.state().list("").stream()
                .filter(file -> new String(
                                lake.state().get(file.key()).orElseThrow().bytes(), StandardCharsets.UTF_8)
                        .contains(Json.text(text)))
                .toList();
    }

    private void playUntilPinned() {
        turns.play(3);
        assertThat(lake.previews().ids()).hasSize(1);
    }

    /** What was started last goes first. */
    private Run ended(String id) {
        turns.playOut(true);
        return lake.runs().get(id);
    }

    private Run succeeds(String id) {
        return TestLake.succeeded(ended(id));
    }

    private void load(String... rows) {
        send(Dumps.with("t", "id integer; v text", rows));
        turns.playOut(false);
    }

    private void send(Dumps dump) {
        String key = "postgres/shop/" + ++uploads + ".sql";
        ObjectStore store = lake.storage().bucket(Bucket.TRANSIENT);
        store.put(key, dump.text().getBytes(StandardCharsets.UTF_8));
        load(store.head(key).orElseThrow());
    }

    private void load(ObjectInfo upload) {
        lake.workflows()
                .start(
                        new Workflows.Execution(Ingestion.MACHINE, "upload-" + ++uploads),
                        Events.objectCreated("transient", upload));
    }

    private List<String> rows(String table) {
        return new Loads(lake).rows(table);
    }

    private List<String> history(String name) {
        LakeTable table = lake.tables().get(TableName.parse(name));
        return table.history().reversed().stream()
                .map(version -> String.join(" ", new Loads(lake).rows(table, version)))
                .toList();
    }
}
