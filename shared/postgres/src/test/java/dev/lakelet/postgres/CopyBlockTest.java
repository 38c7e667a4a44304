package dev.lakelet.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.parquet.ColumnBatch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class CopyBlockTest {
    @Test
    void theRoomThatAHugeRowLeftIsNotFilledWithShortOnes() throws IOException {
        List<String> rows = new ArrayList<>();
        for (String huge : List.of("x".repeat(1_100_000), "line\\\n".repeat(300_000))) {
            rows.add(huge);
            rows.addAll(Collections.nCopies(400_000, "1"));
        }
        byte[] text = (String.join("\n", rows) + "\n").getBytes(UTF_8);
        CopyBlock block = new CopyBlock(new ByteArrayInputStream(text), new CopyLayout("t", 1, List.of("v"), "UTF-8"));

        List<String> read = new ArrayList<>();
        while (block.next()) {
            assertThat(block.rows).isLessThan(70_000);
            ColumnBatch column = block.column(0);
            for (int i = 0; i < column.values; i++) {
                read.add(new String(block.bytes, column.starts[i], column.ends[i] - column.starts[i], UTF_8));
            }
        }

        assertThat(read.equals(rows)).as("every row is read as it was written").isTrue();
    }
}
