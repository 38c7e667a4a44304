package dev.lakelet.tables;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import dev.lakelet.parquet.ColumnarRowWriter;
import dev.lakelet.parquet.TableWriter;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.Storage;
import dev.lakelet.testing.MemoryPorts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ColumnFiguresTest {
    private static final Range<BigDecimal> NOT_NEGATIVE = Range.atLeast(BigDecimal.ZERO);

    private final Storage storage = new MemoryPorts(Map.of()).storage();

    @Test
    void decimalsOfEitherWidthAreBoundedToTheirLastDigit() {
        for (Type type : List.of(Types.DecimalType.of(6, 2), Types.DecimalType.of(38, 2))) {
            ColumnFigures figures = of(type, new BigDecimal("7.25"), null, new BigDecimal("-0.01"));

            assertThat(figures.hasBounds("n", Range.closed(new BigDecimal("-0.010"), new BigDecimal("7.25"))))
                    .isTrue();
            assertThat(figures.hasBounds("n", Range.lessThan(new BigDecimal("7.25"))))
                    .isFalse();
            assertThat(figures.hasBounds("n", NOT_NEGATIVE)).isFalse();
            assertThat(figures.hasNoNull("n")).isFalse();
        }
    }

    @Test
    void doublesAndTextAndUnknownColumnsAreNeverBounded() {
        assertThat(of(Types.DoubleType.get(), 1.0).hasBounds("n", NOT_NEGATIVE)).isFalse();
        assertThat(of(Types.StringType.get(), "1").hasBounds("n", NOT_NEGATIVE)).isFalse();
        assertThat(of(Types.LongType.get(), 1L).hasBounds("other", NOT_NEGATIVE))
                .isFalse();
    }

    @Test
    void oneFileWithoutFiguresLeavesNothingProven() {
        ColumnFigures known = of(Types.LongType.get(), 1L);
        DataFile silent = DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("a.parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build();
        ColumnFigures both =
                new ColumnFigures(known.schema(), List.of(known.files().getFirst(), silent));

        assertThat(known.hasBounds("n", NOT_NEGATIVE) && known.hasNoNull("n")).isTrue();
        assertThat(both.hasBounds("n", NOT_NEGATIVE) || both.hasNoNull("n")).isFalse();
    }

    private ColumnFigures of(Type type, Object... values) {
        Schema schema = new Schema(Types.NestedField.optional(1, "n", type));
        try (TableWriter writer =
                new TableWriter(schema, PartitionSpec.unpartitioned(), storage, storage.location(Bucket.RAW, "t/"))) {
            for (Object value : values) {
                ColumnarRowWriter.append(writer.column(0), type, value);
                writer.endRow();
            }
            return new ColumnFigures(schema, writer.finish());
        }
    }
}
