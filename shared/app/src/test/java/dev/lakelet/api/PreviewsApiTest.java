package dev.lakelet.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.Json;
import dev.lakelet.names.TableName;
import dev.lakelet.transformations.Difference;
import dev.lakelet.transformations.PreviewReport;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PreviewsApiTest {
    private static final Difference DIFFERENCE = new Difference(
            5L,
            6L,
            2L,
            1L,
            3L,
            List.of("id"),
            List.of("v added"),
            List.of(new Difference.ColumnDifference("n", 3, "10", "12", 5)),
            List.of(new Difference.Sample(null, Map.of("id", "7"))));
    private static final PreviewReport.Table TABLE = new PreviewReport.Table(
            TableName.parse("trusted.a"),
            PreviewReport.Outcome.BUILT,
            true,
            true,
            null,
            List.of(),
            DIFFERENCE,
            List.of("A note."),
            9);

    @Test
    void aTableHasItsDifferenceAmongItsOwnFields() {
        assertThat(Json.text(PreviewsApi.view(TABLE, true))).isEqualToIgnoringNewLines("""
                {"name":"trusted.a","outcome":"built","edited":true,"blocks":true,"restricted":false,
                "rowsBefore":5,"rowsAfter":6,"added":2,"removed":1,"changed":3,"key":["id"],"columnChanges":["v added"],
                "columns":[{"name":"n","changed":3,"sumBefore":"10","sumAfter":"12"}],"checks":[],
                "samples":[{"kind":"added","after":{"id":"7"}}],"notes":["A note."],"scannedBytes":9}
                """);
    }

    @Test
    void aClosedTableTellsNothingOfItsRows() {
        assertThat(Json.text(PreviewsApi.view(TABLE, false))).isEqualToIgnoringNewLines("""
                {"name":"trusted.a","outcome":"built","edited":true,"blocks":true,"restricted":true,
                "key":[],"columnChanges":[],"columns":[],"checks":[],"samples":[],"notes":[],"scannedBytes":9}
                """);
    }
}
