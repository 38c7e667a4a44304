package dev.lakelet.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.RefusedException;
import dev.lakelet.runs.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingKeysTest {
    private final FileLake lake = new FileLake();

    @Test
    void remembersEveryOptionButWhereTheDataEnds() {
        lake.add(
                "a.csv",
                "x:y\nn:text\n-:-\n1:\"a\n2:b\n",
                "header=2",
                "data_from=4",
                "data_to=4",
                "separator=:",
                "quote=none");

        Run later = lake.put("b.csv", "x:y\nn:text\n-:-\n3:\"c\n4:d\n");

        assertThat(lake.rows()).containsExactly("1|\"a", "3|\"c", "4|d");
        assertThat(FileLake.said(later))
                .contains("read with --header 2 --data-from 4 --separator \":\" --quote none, which");
    }

    @Test
    void keepsAChosenTypeForEarlierAndLaterFiles() {
        lake.add("a.csv", "Zip Code,n\n1000,1\n");
        lake.add("b.csv", "Zip Code,n\n2000,2\n", "type of Zip Code=varchar", "type of n=decimal(9,2)");

        Run later = lake.put("c.csv", "Zip Code,n\n3000,3\n");
        lake.withdraw("b.csv");

        assertThat(lake.columns()).isEqualTo("zip_code varchar, n decimal(9,2)");
        assertThat(lake.rows()).containsExactly("1000|1.00", "3000|3.00");
        assertThat(FileLake.said(later)).contains("--type \"Zip Code=varchar\"");
    }

    @Test
    void refusesATypeThatCannotHold() {
        lake.add("a.csv", "id,n\nx,1\n");
        lake.define("raw_s/t.yaml", "types: {n: double}");

        assertThatThrownBy(() -> lake.add("b.csv", "id,n\n1,2\n", "type of m=bigint"))
                .hasMessageContaining("no column m");
        assertThatThrownBy(() -> lake.add("b.csv", "id,n\n1,2\n", "type of n=bigint"))
                .hasMessageContaining("pins n to double");
        assertThatThrownBy(() -> lake.add("b.csv", "id,n\n1,2\n", "type of n=number"))
                .hasMessageContaining("is no type");
        assertThatThrownBy(() -> lake.add("b.csv", "id,n\n1,2\n", "type of id=bigint"))
                .hasMessageContaining("a.csv");
        assertThat(lake.rows()).containsExactly("x|1.0");
    }

    @Test
    void takesAnOptionBackAndRemembersNoneOfAFailedLoad() {
        lake.add("a.csv", "title\nn\n1\n", "header=2");
        assertThatThrownBy(() -> lake.add("b.csv", "title\nn\n\"2\n", "separator=:", "quote=double"))
                .hasMessageContaining("--header 2, which the table remembers");

        lake.add("c.csv", "n\n3\n", "header=auto");
        Run last = lake.put("d.csv", "n\n4\n");

        assertThat(lake.rows()).containsExactly("1", "3", "4");
        assertThat(FileLake.said(last)).doesNotContain("remembers");
    }

    @Test
    void takesNoRowForTheHeaderByARememberedOption() {
        lake.add("a.csv", "title\nwho,n\nAnn,1\n", "header=2");

        assertThatThrownBy(() -> lake.put("day=2026-01-01/b.csv", "who,n\nBo,2\nCy,3\n"))
                .hasMessageContainingAll("none of the table's columns", "--header 2, which the table remembers");
        lake.add("c.csv", "title\ntown\nOslo\n", "header=2");

        assertThat(lake.rows()).containsExactly("Ann|1|null", "null|null|Oslo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"who,n\n,kg\n", "who,n\n,$000\n", "who,n\nTotal,1\n"})
    void passesOverNoRowByARememberedOption(String top) {
        lake.add("a.csv", top + "Ann,1\n", "data_from=3");
        lake.put("b.csv", top + "Bo,2\n");

        assertThatThrownBy(() -> lake.put("c.csv", "who,n\nCy,3\nDi,4\n"))
                .hasMessageContainingAll("are not like those", "--data-from 3, which the table remembers");

        assertThatThrownBy(() -> lake.put("d.csv", "who,n\nTotal Freight,3\nDi,4\n"))
                .hasMessageContaining("are not like those");

        assertThat(lake.rows()).containsExactly("Ann|1", "Bo|2");
    }

    @Test
    void passesOverNoRowOfALaterFileWithoutAHeader() {
        lake.add("a.csv", "Staff\nAnn,1\n", "header=none", "data_from=2");
        lake.put("b.csv", "All the staff in May\nBo,2\n");

        assertThatThrownBy(() -> lake.put("c.csv", "Cy,3\nDi,4\n")).hasMessageContaining("are not like those");

        assertThat(lake.rows()).containsExactly("Ann|1", "Bo|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Gus,Oslo", "Gus,n/a", "Gus,", ",Oslo"})
    void passesOverNoRowOfWordsByARememberedOption(String first) {
        lake.add("a.csv", "who,town\nYour name,Where you live\nAnn,Rome\n", "data_from=3");
        lake.put("b.csv", "who,town\nYour name,Where you live\nBo,Bern\n");

        assertThatThrownBy(() -> lake.put("c.csv", "who,town\n" + first + "\nDi,Graz\n"))
                .hasMessageContaining("are not like those");

        assertThat(lake.rows()).containsExactly("Ann|Rome", "Bo|Bern");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Section A,~Al,1   | Gus,~Ed,61   | 3
            S0,0~S1,5         | S3,44~S4,7   | 3
            mean,x~,kg~Al,1   | Gus,1~,kg~Ed,2 | 4
            ,kg~Al,1          | ~,kg~Ed,2    | 3
            """)
    void refusesOtherLinesThanARememberedOptionWasGivenFor(String first, String later, int from) {
        lake.add("a.csv", ("who,n~" + first).replace('~', '\n'), "data_from=" + from);

        assertThatThrownBy(() -> lake.put("b.csv", ("who,n~" + later).replace('~', '\n')))
                .hasMessageContaining("are not like those");
    }

    @Test
    void numbersColumnsByTheirPlaceThoughOneIsEmpty() {
        lake.add("a.csv", "3,Dr,Rome\n", "header=none");
        lake.put("b.csv", "1,,Oslo\n");
        lake.put("c.csv", ",Ms,Bern\n");

        assertThat(lake.rows()).containsExactlyInAnyOrder("3|Dr|Rome", "1|null|Oslo", "null|Ms|Bern");
    }

    @Test
    void remembersTheLabelsOfTotalsAndTakesThemFromADefinition() {
        lake.add("a.csv", "when,n\nJan,101\nFeb,120\nQ1,221\n", "totals=Q1");
        Run later = lake.put("b.csv", "when,n\nApr,1\nMay,2\nq2,4\nJul,5\n");
        lake.define("raw_s/t.yaml", "not_totals: [Total, Summe]");
        lake.put("c.csv", "when,n\nOct,10\nNov,25\nTotal,35\n");

        assertThat(FileLake.said(later)).contains("1 line(s) have a label that --totals names");
        assertThat(lake.rows())
                .containsExactlyInAnyOrder(
                        "Jan|101", "Feb|120", "Apr|1", "May|2", "Jul|5", "Oct|10", "Nov|25", "Total|35");
    }

    @Test
    void goesOnPassingOverAnExampleRow() {
        lake.add("a.csv", "who,n\nExample,99\nAnn,1\n", "data_from=3");
        lake.add("b.csv", "who,n\nExample,98\nBo,2\n", "trim=true");
        lake.put("c.csv", "who,n\nExample,97\nCy,3\n");

        assertThat(lake.rows()).containsExactly("Ann|1", "Bo|2", "Cy|3");
    }

    @Test
    void goesByTheLaterOfAnOptionAndTheDefinition() {
        lake.define("raw_s/t.yaml", "header: 1");
        lake.add("a.csv", "title\nn\n1\n", "header=2");
        lake.put("b.csv", "title\nn\n2\n");

        lake.define("raw_s/t.yaml", "{header: 3, data_from: 5, data_to: 5, quote: none}");
        lake.put("c.csv", "title\nmore\nn\nkg\n3\nend\n");

        assertThat(lake.rows()).containsExactly("1", "2", "3");
    }

    @Test
    void readsNoEarlierFileAgainByAnOption() {
        lake.define("raw_s/t.yaml", "{date_order: month-first, decimal: point}");
        lake.put("a.csv", "day;n\n01/02/2024;1,234\n");

        lake.add("b.csv", "day;n\n03/04/2024;5,678\n", "date_order=day-first", "decimal=comma");
        lake.put("c.csv", "day;n\n05/06/2024;9.876\n");

        assertThat(lake.rows()).containsExactly("2024-01-02|1234.000", "2024-04-03|5.678", "2024-06-05|9876.000");
    }

    @Test
    void settlesAFileThatIsSentAgainWithAnOption() {
        lake.put("a.csv", "day\n01/02/2024\n");

        lake.finish(lake.arrive(
                lake.uploads.announce(
                        "s", "t", "a.csv", AddOrReplace.UNSTATED, FileLake.keys("date_order=day-first"), null),
                "day\n01/02/2024\n"));

        assertThat(lake.columns()).isEqualTo("day date");
        assertThat(lake.rows()).containsExactly("2024-02-01");
    }

    @ParameterizedTest
    @CsvSource({
        "header=x, --header x: header must be a whole number",
        "data_from=0, Line 0 is too early",
        "header=3 data_to=2, Line 2 is too early",
        "quote=single, Use one of: double",
        "encoding=runes, is no encoding",
        "separator=ab, one character",
        "date_order=dmy, day-first"
    })
    void refusesAValueThatItsKeyDoesNotTake(String options, String message) {
        assertThatThrownBy(() -> FileLake.keys(options.split(" ")))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(message);
    }
}
