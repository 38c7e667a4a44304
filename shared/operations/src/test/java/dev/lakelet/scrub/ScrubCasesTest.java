package dev.lakelet.scrub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.erasedkeys.KeyColumn;
import dev.lakelet.erasure.Erasure;
import dev.lakelet.erasure.ErasureScope;
import dev.lakelet.lineage.Derivation;
import dev.lakelet.lineage.Derivations;
import dev.lakelet.lineage.QueryLineage;
import dev.lakelet.lineage.Resolver;
import dev.lakelet.lineage.TableColumn;
import dev.lakelet.loads.Uploads;
import dev.lakelet.names.TableName;
import dev.lakelet.parquet.RowFiles;
import dev.lakelet.privacy.MaskedColumns;
import dev.lakelet.runs.Run;
import dev.lakelet.sql.SelectStatement;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.tables.Column;
import dev.lakelet.tables.Commit;
import dev.lakelet.tables.Facts;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Partitioning;
import dev.lakelet.tables.Shape;
import dev.lakelet.testing.Dumps;
import dev.lakelet.testing.LoadSteps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A scrub of tables that have been through other changes, and the loads that follow one. */
class ScrubCasesTest extends PrivacyCase {
    private static final TableName COPY = TableName.parse("trusted.copy");
    private static final String HASH_EMAIL = "t: {email: hash}";

    @ParameterizedTest
    @ValueSource(strings = {"hash", "blank", "leave-out"})
    void aBigFileLosesTheValuesThroughAnErasureAWideningAndAWithdrawal(String action) {
        String csv = "id,pin,n\n" + "8,4711,1\n".repeat(12_000) + "7,4712,1\n" + "8,4711,1\n".repeat(12_000);
        send("files/shop/t/a.csv", csv);
        send("files/shop/t/b.csv", "id,pin,n\n9,4711,2\n");
        erase("raw_shop.t.id", "7");
        assertThat(rawKeys()).anyMatch(key -> key.endsWith(".pin"));

        scrub("t: {id: hash, pin: " + action + "}");

        assertThat(rawKeys().stream().filter(key -> key.endsWith(".parquet")))
                .allMatch(key -> table("t").files().stream()
                        .anyMatch(file -> file.location().endsWith(key)));
        assertThat(rawKeys()).noneMatch(key -> key.endsWith(".pin"));
        assertThat(originals("files/shop/t")).hasSize(24_001).noneMatch(row -> row.contains(" 4711,"));
        send("files/shop/t/c.csv", "id,pin,n\n7,4712,x\n6,4711,x\n");
        withdraw("b.csv");
        String pin = Map.of("hash", "|" + hash("4711"), "blank", "|null").getOrDefault(action, "");
        assertThat(history("t").getFirst())
                .hasSize(24_001)
                .containsOnly(hash("8") + pin + "|1", hash("6") + pin + "|x");
    }

    @ParameterizedTest
    @CsvSource({"'id,,n', column_2", "'id,id,n', id_2", "'id,id,n', *_2"})
    void aRuleForANumberedColumnHoldsForOldFilesAndNewOnes(String header, String column) {
        send("files/shop/t/a.csv", header + "\n1,ann,5\n2,bo,9\n");

        scrub("t: {'" + column + "': hash}");
        send("files/shop/t/b.csv", header + "\n4,cy,7\n");

        assertThat(history("t").getFirst())
                .containsExactlyInAnyOrder(
                        "1|" + hash("ann") + "|5", "2|" + hash("bo") + "|9", "4|" + hash("cy") + "|7");
        assertThat(originals("files/shop/t")).hasSize(3).noneMatch(row -> row.matches(".*(ann|bo|cy).*"));
        assertThatThrownBy(() -> send("files/shop/t/c.csv", header + "\n7,di,1\n8,ed,2\nCount,2,\n"))
                .hasMessageContaining("line 3: 9 | xx | 9");
    }

    @Test
    void aFileIsRefusedIfAnEmptyColumnMovesOneThatARuleNamesByNumber() {
        send("files/shop/t/a.csv", "id,,n\n1,ann,5\n2,bo,9\n");
        scrub("t: {column_2: hash}");

        assertThatThrownBy(() -> send("files/shop/t/b.csv", ",id,,n\n,4,cy,7\n"))
                .hasMessageContaining("column_2 is not in the place");
        assertThat(originals("files/shop/t")).hasSize(2);
    }

    @Test
    void aValueThatOnlyTheDefinitionCouldReadGetsTheHashOfItsText() {
        String definition = "{date_order: day-first, decimal: comma}";
        lake.definitions().apply(lake.definitions().plan(Map.of("raw_shop/t.yaml", definition)));
        send("files/shop/t/a.csv", "born;pay\n01/02/1980;1.234\n");
        assertThat(history("t")).containsExactly(List.of("1980-02-01|1234"));

        finish(lake.apply(Map.of("raw_shop/t.yaml", definition, "privacy/shop.yaml", "t: {'*': hash}"), SCRUB)
                .commitRules()
                .orElseThrow());

        assertThat(history("t")).containsExactly(List.of(hash("01/02/1980") + "|" + hash("1.234")));
    }

    @Test
    void aDateThatVersionsReadInTwoWaysGetsTheHashOfItsTextUnlessAnotherTextMadeItToo() {
        send("files/shop/t/a.csv", "id,born\n1,01/02/1980\n2,03/04/1980\n3,04/03/1980\n");
        send("files/shop/t/b.csv", "id,born\n4,31/12/1981\n");
        send("files/shop/t/b.csv", "id,born\n4,12/31/1982\n");

        Run run = scrub("t: {born: hash}");

        assertThat(history("t").subList(0, 2))
                .extracting(rows -> rows.subList(0, 3))
                .containsOnly(List.of("1|" + hash("01/02/1980"), "2|null", "3|null"));
        assertThat(run.report().notes()).anyMatch(note -> note.startsWith("raw_shop.t.born was blanked"));
    }

    @Test
    void aTableTakesFilesAfterTheRuleThatHashedItsNumbersIsLifted() {
        send("files/shop/t/a.csv", "id\n1\n");
        scrub("t: {id: hash}");
        store("t: {id: keep}");

        send("files/shop/t/b.csv", "id\n2\n");

        assertThat(history("t").getFirst()).containsExactlyInAnyOrder(hash("1"), "2");
    }

    @Test
    void hashesThatAnEarlierRuleLeftInAFileTableAreNotHashedAgain() {
        String md5 = "0cc175b9c0f1b6a831c399e269772661";
        store(HASH_EMAIL);
        send("files/shop/t/a.csv", "email\nana\n");
        store("t: {email: keep}");
        send("files/shop/t/b.csv", "email\nbo\n" + md5 + "\n");

        scrub(HASH_EMAIL);

        assertThat(history("t").getFirst()).containsExactlyInAnyOrder(hash("ana"), hash("bo"), hash(md5));
    }

    @Test
    void aFilesPasswordsOfDigitsAreListedAndScrubbed() {
        store("t: {password: keep}");
        send("files/shop/t/a.csv", "id,password,secret\n1,4711,true\n");
        store("");
        assertThat(status()).anyMatch(line -> line.startsWith("stored-secret raw_shop.t"));

        scrub("");

        assertThat(history("t")).containsExactly(List.of("1|null|true"));
    }

    @Test
    void originalsAreScrubbedWhenTheVersionsWithTheirValuesHaveExpired() {
        store("t: {password: keep}");
        send("files/shop/t/a.csv", "id,password\n1,hunter2\n");
        store("");
        send("files/shop/t/b.csv", "id,password\n2,other\n");
        expire();

        scrub("");

        assertThat(originals("files/shop/t")).containsExactlyInAnyOrder("[1]", "[2]");
        assertThat(review("", SCRUB).commitRules()).isEmpty();
    }

    @Test
    void aDerivedTableIsScrubbedWhenTheRawVersionsThatItReadHaveExpired() {
        load(Dumps.with("t", "email text", "ana"));
        buildCopy();
        // Versions bear the real time.
        Duration ahead =
                Duration.between(lake.tables().get(COPY).current().orElseThrow().at(), lake.clock.instant());
        lake.clock.advance(ahead.negated());
        review(HASH_EMAIL, KEEP).commit();
        lake.clock.advance(ahead);
        load(Dumps.with("t", "email text", "ana"));
        buildCopy();
        expire();

        scrub(HASH_EMAIL);

        assertThat(copies()).containsExactly(List.of(hash("ana")), List.of(hash("ana")));
        buildCopy();
        assertThat(review(HASH_EMAIL, SCRUB).commitRules()).isEmpty();
    }

    @Test
    void aNewRuleReachesWhatWasMadeFromATableThatHasBeenDropped() {
        load(Dumps.with("t", "email text", "ana"));
        buildCopy();
        lake.tableAdmin().drop(table("t").name());
        lake.clock.advance(Duration.ofMinutes(1));

        assertThat(review(HASH_EMAIL, Consent.NONE).problems().toString()).contains("trusted.copy.email (hash)");
        review(HASH_EMAIL, KEEP).commit();
        scrub(HASH_EMAIL);

        assertThat(copies()).containsExactly(List.of(hash("ana")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCopyThatOutlivedItsRawVersionsIsScrubbedThoughNoChoiceWasRecorded(boolean dropped) {
        store("t: {password: keep}");
        Dumps dump = Dumps.with("t", "email text; password text; secret boolean", "ana|hunter2|t");
        load(dump);
        buildCopy();
        store(HASH_EMAIL);
        load(dump);
        buildCopy();
        expire();
        if (dropped) {
            lake.tableAdmin().drop(table("t").name());
        }

        scrub(HASH_EMAIL);

        assertThat(copies()).hasSize(2).containsOnly(List.of(hash("ana") + "|null|true"));
        assertThat(review(HASH_EMAIL, SCRUB).commitRules()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"lower(email), ana, false", "lower(email), ana, true", "email, 0cc175b9c0f1b6a831c399e269772661, false"
    })
    void aScrubAsksOnceAboutWhatTheFirstReleaseMayHaveLoadedBeforeItsRule(
            String expression, String value, boolean dropped) {
        Dumps dump = Dumps.with("t", "email text", value);
        String sql = "SELECT " + expression + " AS email FROM raw_shop.t";
        load(dump);
        makeOld("t");
        build(sql);
        store(HASH_EMAIL);
        load(dump);
        build(sql);
        expire();
        if (dropped) {
            lake.tableAdmin().drop(table("t").name());
        }

        assertThat(review(HASH_EMAIL, SCRUB).problems().toString()).contains("trusted.copy", "--column");
        Consent named =
                new Consent(Consent.StoredValues.SCRUB, false, Set.of(), Set.of(new TableColumn(COPY, "email")));
        lake.clock.advance(Duration.ofMinutes(1));
        finish(review(HASH_EMAIL, named).commitRules().orElseThrow());

        assertThat(copies()).containsExactly(List.of(hash(value)), List.of("null"));
        assertThat(review(HASH_EMAIL, SCRUB).commitRules()).isEmpty();
    }

    @Test
    void aTableThatIsKeptInDoubtIsNotAskedAboutAgain() {
        store(HASH_EMAIL);
        load(Dumps.with("t", "email text", "ana"));
        makeOld("t");
        buildCopy();
        load(Dumps.with("t", "email text", "bo"));
        expire();

        finish(review(HASH_EMAIL, new Consent(Consent.StoredValues.SCRUB, false, Set.of(COPY), Set.of()))
                .commitRules()
                .orElseThrow());

        assertThat(copies()).containsExactly(List.of(hash("ana")));
        assertThat(review(HASH_EMAIL, SCRUB).problems()).isEmpty();
    }

    @Test
    void hashesOfARuleThatWasLiftedAreNotHashedAgainWhenItComesBack() {
        store(HASH_EMAIL);
        load(Dumps.with("t", "email text", "ana"));
        buildCopy();
        store("");
        load(Dumps.with("t", "email text", "ana"));
        buildCopy();
        expire();

        scrub(HASH_EMAIL);

        assertThat(copies()).containsExactly(List.of(hash("ana")), List.of(hash("ana")));
    }

    private void erase(String column, String key) {
        ErasureScope scope = ErasureScope.of(List.of(KeyColumn.parse(column)), Set.of());
        String run = lake.erasure().start(new Erasure.Request(scope, List.of(key), false));
        assertThat(lake.erasure().advance(run, lake.clock.deadlineIn(Duration.ofHours(1))))
                .isTrue();
        lake.finish().succeed(run);
    }

    private void withdraw(String file) {
        lake.clock.advance(Duration.ofMinutes(1));
        String run = lake.files().fileUploads().withdraw("shop", "t", file);
        lake.storage().bucket(Bucket.TRANSIENT).list("files/").stream()
                .filter(object -> Uploads.runIdOf(object).equals(run))
                .forEach(object -> lake.ingestion().receive(LoadSteps.event(object.key()), "withdrawal"));
        loads.publish(loads.convert(run));
    }

    private void expire() {
        lake.transactions().on(table("t").name(), "upkeep", it -> it.expireOldest(table("t"), Integer.MAX_VALUE));
    }

    private void buildCopy() {
        build("TABLE raw_shop.t");
    }

    /** As a run of that SQL would, if its rows were those of the raw table. */
    private void build(String sql) {
        lake.clock.advance(Duration.ofMinutes(1));
        String run = Run.newId(lake.clock.instant());
        LakeTable raw = table("t");
        Optional<LakeTable> base = lake.tables().find(COPY);
        Shape shape = Shape.next(base, raw.columns(), Partitioning.NONE);
        List<DataFile> files = new RowFiles(lake.storage())
                .rewrite(
                        raw.files(),
                        shape.schema(),
                        shape.spec(),
                        _ -> true,
                        lake.tables().dataLocation(COPY, run));
        List<String> columns = raw.columns().stream().map(Column::name).toList();
        QueryLineage query = Resolver.resolve(
                SelectStatement.parse(sql), columns, Map.of(raw.name(), columns), _ -> Optional.empty());
        Derivation.Input read = new Derivation.Input(
                columns,
                new TreeSet<>(),
                List.of(),
                raw.find(MaskedColumns.FACT).orElse(null));
        Derivations derivations = new Derivations(lake.state());
        List<String> ids = List.of(derivations.add(Derivation.of(COPY, query, Map.of(raw.name(), read), false)));
        derivations.save(ids);
        Facts facts = new Facts(Facts.Writer.TRANSFORMATION, null, null, List.of(), null, Map.of());
        Commit commit = Commit.replacing(COPY, shape, files, facts.with(Derivations.FACT, ids));
        lake.transactions().on(COPY, run, it -> it.commit(base, commit));
    }

    private List<List<String>> copies() {
        LakeTable copy = lake.tables().get(COPY);
        return copy.history().stream().map(version -> loads.rows(copy, version)).toList();
    }

    private List<String> rawKeys() {
        return lake.storage().bucket(Bucket.RAW).list("").stream()
                .map(ObjectInfo::key)
                .toList();
    }
}
