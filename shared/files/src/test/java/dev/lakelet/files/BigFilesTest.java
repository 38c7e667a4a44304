package dev.lakelet.files;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.Json;
import dev.lakelet.fileio.PinnedFiles;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.tables.TableFolder;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is read in ranges must come out as it does row by row. Small chunks make a small file a big one. */
class BigFilesTest {
    private static final int ROWS = 1500;

    private static final List<Function<Random, String>> VALUES = List.of(
            random -> Long.toString(random.nextLong() >> random.nextInt(64)),
            random -> BigDecimal.valueOf(random.nextInt(200_000) - 1000, random.nextInt(3))
                    .toString(),
            random -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(9))
                    .toPlainString(),
            random -> Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(12) - 5)),
            random -> new BigDecimal(random.nextDouble(), new MathContext(17)).toPlainString(),
            random -> pick(random, "true", "false"),
            random -> pick(random, "1.5", "-0.0", "0", "1e3", "NaN", "0.1234567890123456"),
            random -> String.format(Locale.GERMANY, "%,.2f", random.nextDouble() * 1200),
            random -> pick(random, "TRUE", "False", "tRUE", " true"),
            random -> time(random, "uuuu-MM-dd", "uuuu/M/d", "d MMM uuuu"),
            random -> time(random, "dd.MM.uuuu", "d.M.uuuu", "d.MM.uuuu"),
            random -> time(random, "M/d/uuuu H:mm", "MM/dd/uuuu HH:mm:ss", "M/d/uuuu h:mm a", "M/d/uuuu"),
            random -> time(
                            random,
                            "uuuu-MM-dd HH:mm:ss.SSSSSS",
                            "uuuu-MM-dd'T'HH:mm:ss.SSS'000000'",
                            "uuuu-MM-dd'T'HH:mm")
                    + pick(random, "Z", "+00", "-03", "+0530", "-09:30", "-00:00", " UTC", " GMT"),
            random ->
                    pick(random, "a;b", "say \"hi\"", "two\r\nlines", "é😀", " padded\u2003", "\\", "May 5, 2024", "7"),
            random -> pick(
                    random,
                    "007",
                    "12:30",
                    "5e",
                    "1e5",
                    "1-2",
                    "2024-02-30",
                    "May",
                    "nan",
                    "$5",
                    "5 May 2024",
                    "1 Elm"));

    /** So many of the {@link #VALUES} are JSON's literals too. */
    private static final int LITERALS = 7;

    private final FileLake ranged = new FileLake(Map.of("chunk-bytes", "40000"));
    private final FileLake plain = new FileLake();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void readsCsvAsRowByRowAndGivesEveryCellBack(int seed) {
        String header = join(VALUES.size(), column -> "c" + column, ";");
        Random random = new Random(seed);
        String csv =
                join(ROWS, _ -> join(VALUES.size(), column -> csvCell(random, column), ";"), seed == 1 ? "\r\n" : "\n");

        putInBoth("day=2026-01-01/a.csv", header + "\n" + csv);
        assertThat(typedFiles()).hasSizeGreaterThan(5);

        putInBoth(
                "b.csv",
                header + "\n" + join(VALUES.size(), _ -> "1", ";") + "\n" + "x;".repeat(VALUES.size() - 1) + "2");
        ranged.withdraw("b.csv");
        plain.withdraw("b.csv");
        assertSameTables();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void readsJsonLinesAsRowByRowAndGivesEveryCellBack(int seed) {
        Random random = new Random(seed);
        String gap = seed == 1 ? "" : " ";

        putInBoth("a.jsonl", join(ROWS, _ -> jsonRow(random, gap), "\n"));
        assertThat(typedFiles()).hasSizeGreaterThan(5);

        putInBoth("b.jsonl", "{" + join(VALUES.size(), "\"c%d\":[]"::formatted, ",") + "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"7.125,a", "n/a,a", "007,a", "99999999999999999999,a"})
    void writesAgainWhenALateValueNeedsAnotherType(String late) {
        putInBoth("a.csv", "n,t\n" + rows(9000) + late + "\n" + rows(9000));

        assertThat(parquetFiles()).containsExactlyInAnyOrderElementsOf(locations());
        assertThat(typedFiles()).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"n,t\n", "5\n", "\n\n,\n"})
    void takesALineThatIsNoPlainRow(String line) {
        putInBoth("a.csv", "n,t\n" + rows(9000) + line + rows(9000) + "\nSource: the till\n");

        assertThat(parquetFiles()).containsExactlyInAnyOrderElementsOf(locations());
    }

    @Test
    void leavesOutATotalOfAllRanges() {
        putInBoth("a.csv", "t,n\n" + "row,1\n".repeat(20_000) + "Total,20000\n");
        assertThat(ranged.rows()).hasSize(20_000);

        putInBoth("a.csv", "t,n\n" + "row,2\n".repeat(20_000) + "Total,40000\n" + ",\n".repeat(30_000));
        assertThat(ranged.rows()).hasSize(20_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Total,all,11106", "ИТОГО:,all,11106", "row total,all,11106", ",,11106", "Sales,,"})
    void leavesOutALoneTotalOrTitleInTheMiddle(String line) {
        String rows = "row,x,2\n".repeat(5553);

        putInBoth("a.csv", "Sales,,\nt,u,n\n" + rows + line + "\n" + rows + rows);

        assertThat(ranged.rows()).hasSize(3 * 5553);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Count,20000\n", "TRAILER,0020000\n"})
    void asksAboutALastLineThatCountsTheRowsOfAllRanges(String last) {
        String csv = "t,n\n" + join(20_000, row -> "row," + row % 7 + "\n", "") + last;

        for (FileLake lake : List.of(plain, ranged)) {
            assertThatThrownBy(() -> lake.put("a.csv", csv))
                    .hasMessageContaining("line 20002 may be a row, or the count of the rows above it");
        }
    }

    @Test
    void knowsATotalOfAmountsThatCancelOnlyInTheRanges() {
        String income = join(3000, "in %d,10.25\n"::formatted, "");

        putInBoth("a.csv", "t,n\n" + income + join(6000, "out %d,(10.21)\n"::formatted, "") + income + "Net,240.00\n");

        assertThat(ranged.rows()).hasSize(12_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024 Sales,,", "Alls, , 11106", "\u3000,,"})
    void leavesOutALineThatOnlyLooksLikeARowInBytes(String line) {
        String rows = "row,x,2\n".repeat(5553);

        putInBoth("a.csv", "2024 Sales,,\nt,u,n\n" + rows + line + "\n" + rows + rows);

        assertThat(ranged.rows()).hasSize(3 * 5553);
    }

    @Test
    void countsTheGapsInTheRangesBeforeItTakesOneForASecondTable() {
        String rows = "row,x,2\n".repeat(6000);

        putInBoth("a.csv", "t,u,n\n" + rows + "\n" + rows + rows + "\nlast,x,unclear\nrow,x,1\n");

        assertThat(typedFiles()).isNotEmpty();
    }

    @Test
    void asksAboutASecondTableBelowOneOfWords() {
        String csv = "name,town\n" + "Ann,Oslo\n".repeat(9000) + "\noffice,rent\n" + "Rome,900\n".repeat(9000);

        assertThatThrownBy(() -> ranged.put("a.csv", csv))
                .hasMessageContaining("a second table seems to start on line 9003");
    }

    @Test
    void readsRangesThoughARowLacksACell() {
        String rows = "row,x,2\n".repeat(5553);

        putInBoth("a.csv", "t,u,n\n" + rows + "row,,3\n" + rows + rows);

        assertThat(typedFiles()).isNotEmpty();
    }

    @Test
    void leavesOutATotalOfAmountsThatCancel() {
        putInBoth(
                "a.csv",
                "t,n\n" + "in,10.25\nin,9.50\nout,-1.00\n".repeat(2000) + "out,-3.01\n".repeat(12_000)
                        + "Samtals,1380.00\n");
        assertThat(ranged.rows()).hasSize(18_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {",t\n", "2024,t\n", "\ufeff\"#\",t\n"})
    void leavesOutTheHeaderOfAFileThatWasAppended(String header) {
        String part = header + join(9000, "%d.5,a\n"::formatted, "");
        putInBoth("a.csv", part + part);
        assertThat(ranged.rows()).hasSize(18_000);
    }

    @Test
    void takesJsonThatIsNotFlatLines() {
        String rows = join(9000, "{\"n\":%d}\n"::formatted, "");

        for (String odd : List.of("{\"late\":1}", "{\"n\":{\"a\":1}}", "{\n\"n\"\n:\n1\n}")) {
            putInBoth("a.jsonl", rows + odd + rows);
        }
        putInBoth("a.jsonl", "[" + rows.replace("\n", ",\n") + "]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,a,b", "1,\"a", "x,a"})
    void saysWhereAFaultIsAndKeepsNothing(String line) {
        ranged.define("raw_s/t.yaml", "types: {n: bigint}");

        assertThatThrownBy(() -> ranged.put("a.csv", "n,t\n" + rows(9000) + line + "\n" + rows(9000)))
                .hasMessageFindingMatch("line 9002|row 9001");

        assertThat(ranged.lake.storage().bucket(Bucket.RAW).list("")).isEmpty();
        assertThat(ranged.lake.state().list("originals/")).isEmpty();
    }

    @Test
    void masksAndTidiesBeforeAnythingIsKept() {
        for (FileLake lake : List.of(ranged, plain)) {
            lake.define("privacy/s.yaml", "t: {mail: hash, phone: blank, pay: leave-out}");
            lake.define("raw_s/t.yaml", "{nulls: [n/a], trim: true}");
        }
        String csv = "n,mail,phone,pay,t\n" + join(4000, " %d,m%<d@x.org,555,9, n/a\n"::formatted, "");

        putInBoth("a.csv", csv);

        assertThat(typedFiles()).isNotEmpty();
        assertThat(ranged.originals()).isEqualTo(plain.originals()).noneMatch(row -> row.contains("@"));
    }

    @Test
    void keepsNoSecretThatFollowsFlags() {
        putInBoth("a.csv", "n,password\n" + "1,true\n".repeat(9000) + "2,hunter2\n" + "3,true\n".repeat(9000));

        assertThat(ranged.originals()).noneMatch(row -> row.contains("hunter2"));
        assertThat(parquetFiles()).containsExactlyInAnyOrderElementsOf(locations());
    }

    @Test
    void knowsTheSameRowsHoweverTheyWereSaved() throws IOException {
        String csv = "n,t\n" + rows(15_000);
        ranged.put("a.csv", csv);

        ranged.put("a.csv", csv);
        ranged.finish(ranged.arrive(
                "files/s/t/b.csv.gz", CsvTest.gzip(csv.replace("\n", "\r\n").getBytes(UTF_8))));
        ranged.finish(ranged.arrive("files/s/t/c.csv", ("\ufeff" + csv.replace(',', '\t')).getBytes(UTF_16LE)));
        assertThat(ranged.rows()).hasSize(15_000);

        ranged.put("d.csv", csv.replace("7777,", "7778,"));
        assertThat(ranged.rows()).hasSize(30_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void knowsACopyThoughColumnsAreDropped(boolean firstRowByRow) {
        ranged.define("privacy/s.yaml", "t: {phone: blank, pay: leave-out}");
        String header = "n,phone,pay\n";
        String rows = join(8000, "%d,555-%<d,9\n"::formatted, "");
        String csv = header + rows;
        String withHeaderAgain = csv.replace("\n4000,", "\n" + header + "4000,");

        ranged.put("a.csv", firstRowByRow ? withHeaderAgain : csv);
        assertThat(typedFiles().isEmpty()).isEqualTo(firstRowByRow);
        ranged.put("b.csv", csv.replace("\n", "\r\n"));
        ranged.put("c.csv", withHeaderAgain);
        assertThat(ranged.rows()).hasSize(8000);

        ranged.put("d.csv", csv.replace("555-4444", "555-0"));
        assertThat(ranged.rows()).hasSize(16_000);
    }

    @Test
    void keepsItsDataFilesWhileItsOriginalsNeedThemAndNoLonger() {
        ranged.put("a.csv", "n,t\n" + rows(15_000));
        List<String> typed = typedFiles();
        ranged.put("b.csv", "n,t\nx,1\n");
        ranged.lake.transactions().on(ranged.table("t").name(), "upkeep", it -> it.expireOldest(ranged.table("t"), 1));

        TableFolder folder = new TableFolder(
                ranged.lake.tables(), ranged.lake.storage(), ranged.table("t").name());
        folder.delete(folder.unused());
        ranged.withdraw("b.csv");
        assertThat(ranged.rows()).hasSize(15_000);
        assertThat(parquetFiles()).containsAll(typed);

        ranged.withdraw("a.csv");
        ranged.lake.transactions().on(ranged.table("t").name(), "upkeep", it -> it.expireOldest(ranged.table("t"), 9));
        ranged.lake.unusedOriginals().sweep();
        assertThat(ranged.lake.storage().bucket(Bucket.RAW).list(""))
                .noneMatch(it -> PinnedFiles.mayBePinned(it.key()));
    }

    private void putInBoth(String name, String text) {
        assertThat(FileLake.said(ranged.put(name, text))).isEqualTo(FileLake.said(plain.put(name, text)));
        assertSameTables();
    }

    private void assertSameTables() {
        assertThat(ranged.columns()).isEqualTo(plain.columns());
        List<String> rows = ranged.rows();
        List<String> expected = plain.rows();
        assertThat(rows).hasSameSizeAs(expected);
        IntStream.range(0, rows.size()).forEach(row -> assertThat(rows.get(row)).isEqualTo(expected.get(row)));
    }

    private List<String> locations() {
        return ranged.table("t").files().stream().map(DataFile::location).toList();
    }

    private List<String> typedFiles() {
        return locations().stream().filter(PinnedFiles::mayBePinned).toList();
    }

    private List<String> parquetFiles() {
        return ranged.lake.storage().bucket(Bucket.RAW).list("").stream()
                .map(ObjectInfo::key)
                .filter(key -> key.endsWith(".parquet"))
                .map(key -> ranged.lake.storage().bucket(Bucket.RAW).root() + key)
                .toList();
    }

    private static String rows(int count) {
        return join(count, "%d,a\n"::formatted, "");
    }

    private static String csvCell(Random random, int column) {
        String value = random.nextInt(9) == 0 ? "" : VALUES.get(column).apply(random);
        return value.matches("(?s).*[;\"\n].*") || random.nextInt(9) == 0
                ? '"' + value.replace("\"", "\"\"") + '"'
                : value;
    }

    private static String jsonRow(Random random, String gap) {
        List<String> members = new ArrayList<>();
        for (int column = 0; column < VALUES.size(); column++) {
            String value = VALUES.get(column).apply(random);
            String json = column < LITERALS ? value : Json.text(value).replace("é😀", "\\u00e9\\ud83d\\ude00");
            if (random.nextInt(9) > 0) {
                members.add(
                        random.nextInt(20) == 0 ? 0 : members.size(),
                        "\"c" + column + "\":" + gap + (random.nextInt(9) == 0 ? "null" : json));
            }
        }
        return "{" + String.join("," + gap, members) + "}";
    }

    private static String time(Random random, String... patterns) {
        return LocalDateTime.of(1890, 1, 1, 0, 0)
                .plusSeconds(random.nextLong(7_000_000_000L))
                .plusNanos(random.nextInt(1_000_000_000))
                .format(DateTimeFormatter.ofPattern(pick(random, patterns), Locale.US));
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static String join(int count, IntFunction<String> part, String between) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(between));
    }
}
