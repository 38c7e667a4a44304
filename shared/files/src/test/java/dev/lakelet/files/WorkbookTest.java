package dev.lakelet.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.RefusedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

class WorkbookTest {
    private final FileLake lake = new FileLake();

    @Test
    void readsCellsAsTheyAreShown() throws IOException {
        byte[] book = book(it -> {
            Worksheet sheet = it.newWorksheet("Sheet1");
            sheet.value(0, 1, "Plan for 2024");
            row(sheet, 2, null, "Cost", "Day", "At", "Took", "Zip", "Version", "Done", "Note");
            row(sheet, 3, null, new BigDecimal("19.899999999999999"), LocalDate.of(2024, 2, 29));
            sheet.value(3, 3, LocalDateTime.of(2024, 1, 2, 3, 4, 5));
            sheet.value(3, 4, 1.0625);
            sheet.value(3, 5, 501);
            sheet.value(3, 6, "1.10");
            sheet.value(3, 7, true);
            sheet.value(3, 8, "a_x000D_b");
            sheet.style(3, 1).format("#,##0.00 \"days\";[Red]-0.00").set();
            sheet.style(3, 2).format("mm-dd-yy").set();
            sheet.style(3, 3).format("[$-409]yyyy-mm-dd hh:mm").set();
            sheet.style(3, 4).format("[h]:mm").set();
            sheet.style(3, 5).format("00000").set();
            it.newWorksheet("Sheet2");
        });

        put("plan.xlsx.gz", CsvTest.gzip(book));

        assertThat(lake.tables()).containsExactly("t");
        assertThat(lake.columns())
                .isEqualTo("cost decimal(38,1), day date, at timestamp(6), took varchar, zip varchar, version varchar,"
                        + " done boolean, note varchar");
        assertThat(lake.rows()).containsExactly("19.9|2024-02-29|2024-01-02T03:04:05|25:30:00|00501|1.10|true|a\rb");
    }

    @Test
    void makesATableOfEachWorksheet() {
        put("a.xlsx", sheets(1, "Head count", "2024"));

        assertThat(lake.tables()).containsExactly("t__2024", "t__head_count");
        assertThat(lake.rows("t__2024")).containsExactly("2024|1");

        put("a.xlsx", sheets(2, "2024"));

        assertThat(lake.rows("t__2024")).containsExactly("2024|2");
        assertThat(lake.rows("t__head_count")).isEmpty();
    }

    @Test
    void cutsNoRowOffAWorksheetByTheOptionThatAnotherNeeds() {
        byte[] book = book(it -> {
            Worksheet data = it.newWorksheet("Data");
            row(data, 0, "name", "weight");
            row(data, 1, null, "kg");
            row(data, 2, "Ann", 51);
            Worksheet sites = it.newWorksheet("Sites");
            row(sites, 0, "site", "n");
            row(sites, 1, "Oslo", 5);
            row(sites, 2, "Rome", 7);
            Worksheet budget = it.newWorksheet("Budget");
            row(budget, 0, "month", "n");
            List<String> months = List.of("Jan", "Feb", "Q1", "Apr", "May", "Q2");
            List<Integer> amounts = List.of(101, 120, 221, 90, 143, 233);
            IntStream.range(0, 6).forEach(i -> row(budget, i + 1, months.get(i), amounts.get(i)));
        });
        assertThatThrownBy(() -> put("a.xlsx", book)).hasMessageContaining("With --data-from 3");

        lake.finish(lake.arrive(
                lake.uploads.announce(
                        "s", "t", "a.xlsx", AddOrReplace.UNSTATED, FileLake.keys("data_from=3", "totals=Q1"), null),
                book));
        assertThat(lake.rows("t__sites")).containsExactly("Oslo|5", "Rome|7");
        put("a.xlsx", book);

        assertThat(lake.rows("t__data")).containsExactly("Ann|51");
        assertThat(lake.rows("t__budget")).containsExactlyInAnyOrder("Jan|101", "Feb|120", "Apr|90", "May|143");
        assertThat(lake.rows("t__sites")).containsExactly("Oslo|5", "Rome|7");
    }

    @Test
    void leavesAWorksheetInItsTableWhenAnotherIsAdded() {
        put("a.xlsx", sheets(1, "Data"));

        put("a.xlsx", sheets(2, "Notes", "Data"));

        assertThat(lake.rows()).containsExactly("Data|2");
        assertThat(lake.rows("t__notes")).containsExactly("Notes|2");

        lake.withdraw("a.xlsx");

        assertThat(lake.rows()).isEmpty();
        assertThat(lake.rows("t__notes")).isEmpty();
    }

    @Test
    void knowsAWorkbookThatWasOnlySavedAgain() {
        put("budget.xlsx", sheets(1, "Data"));

        put("budget (1).xlsx", book(it -> {
            it.properties().setTitle("Downloaded again");
            fill(it.newWorksheet("Data"), 1);
        }));

        assertThat(lake.table("t").history()).hasSize(1);
        assertThat(lake.report()).contains("budget (1).xlsx has the same rows as budget.xlsx");
    }

    @Test
    void keepsCellsThatHaveNoHeaderAndTellsOfFormulasWithoutResults() {
        put("a.xlsx", book(it -> {
            Worksheet sheet = it.newWorksheet("Data");
            row(sheet, 0, "name", "n");
            row(sheet, 1, "Ana", 1, null, "ask Bo");
            sheet.value(2, 0, "Bo");
            sheet.formula(2, 1, "B2+1");
        }));

        assertThat(lake.rows()).containsExactly("Ana|1|ask Bo", "Bo|null|null");
        assertThat(lake.report()).contains("1 formula(s) have no saved result");
    }

    @Test
    void takesNoRowOfAListForAHeaderBecauseOfARemark() {
        put("a.xlsx", book(it -> {
            Worksheet sheet = it.newWorksheet("Data");
            row(sheet, 0, "name");
            row(sheet, 1, "Ana");
            row(sheet, 2, "Bo", "has left");
            row(sheet, 3, "Cy");
        }));

        assertThat(lake.rows()).containsExactly("Ana|null", "Bo|has left", "Cy|null");
    }

    @Test
    void losesNoRowOfAWorksheetWithoutAHeader() {
        put("a.xlsx", book(it -> {
            Worksheet figures = it.newWorksheet("Assumptions");
            row(figures, 0, "Tax rate", 0.1 + 0.2);
            row(figures, 1, "Turnover", new BigDecimal("123456789012345.67"));
            fill(it.newWorksheet("Data"), 1);
        }));

        assertThat(lake.rows("t__assumptions")).containsExactly("Tax rate|0.30", "Turnover|123456789012345.67");

        assertThat(lake.report()).contains("worksheet Assumptions: No header was found");
    }

    @Test
    void refusesAWorksheetWithTwoTablesUntilItsOwnDefinitionChooses() {
        byte[] book = book(it -> {
            fill(it.newWorksheet("Data"), 1);
            Worksheet stacked = it.newWorksheet("Stacked");
            row(stacked, 0, "team", "size");
            IntStream.rangeClosed(1, 3).forEach(size -> row(stacked, size, "a", size));
            row(stacked, 5, "office", "desks", "rent");
            row(stacked, 6, "Oslo", 4, 900);
        });
        assertThatThrownBy(() -> put("a.xlsx", book))
                .hasMessageContaining("worksheet Stacked: a second table seems to start on line 6");

        lake.define("raw_s/t__stacked.yaml", "header: 6");
        put("b.xlsx", book);

        assertThat(lake.rows("t__stacked")).containsExactly("Oslo|4|900");
    }

    @Test
    void refusesWhatIsNoWorkbook() {
        byte[] whole = sheets(1, "Data");

        assertThatThrownBy(() -> put("cut.xlsx", Arrays.copyOf(whole, whole.length / 2)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("damaged");
        assertThatThrownBy(() -> put("old.xls", HexFormat.of().parseHex("d0cf11e0a1b11ae1")))
                .hasMessageContaining("Save it as plain .xlsx");
        assertThatThrownBy(() -> lake.put("README.md", "# Notes")).hasMessageContaining("a .md file holds no table");
    }

    @Test
    void appliesTheTablesPrivacyRulesToEveryWorksheet() {
        lake.define("privacy/s.yaml", "t: {n: leave-out}");

        put("a.xlsx", sheets(1, "One", "Two"));

        assertThat(lake.rows("t__two")).containsExactly("Two");
    }

    private void put(String name, byte[] bytes) {
        lake.finish(lake.arrive("files/s/t/" + name, bytes));
    }

    private static byte[] sheets(int number, String... names) {
        return book(it -> Arrays.stream(names).forEach(name -> fill(it.newWorksheet(name), number)));
    }

    private static void fill(Worksheet sheet, int number) {
        row(sheet, 0, "sheet", "n");
        row(sheet, 1, sheet.getName(), number);
    }

    private static void row(Worksheet sheet, int row, Object... cells) {
        for (int column = 0; column < cells.length; column++) {
            switch (cells[column]) {
                case String text -> sheet.value(row, column, text);
                case Number number -> sheet.value(row, column, number);
                case LocalDate date -> sheet.value(row, column, date);
                case null, default -> {}
            }
        }
    }

    private static byte[] book(Consumer<Workbook> fill) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Workbook book = new Workbook(bytes, "tests", "1.0")) {
            fill.accept(book);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
