package dev.lakelet.tables;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What some files' own figures prove of their columns. A file that does not say proves nothing. */
public record ColumnFigures(Schema schema, List<DataFile> files) {
    /** Not doubles, whose bounds leave out NaN. */
    private static final Set<TypeID> EXACT_NUMBERS = Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.DECIMAL);

    public static ColumnFigures of(LakeTable table) {
        return new ColumnFigures(table.schema(), table.files());
    }

    public boolean hasNoNull(String column) {
        Types.NestedField field = schema.asStruct().field(column);
        return field.type().isPrimitiveType() && files.stream().allMatch(file -> countsNulls(file, field, 0));
    }

    /** Whether the column holds exact numbers, and every file's least and greatest pass the test. */
    public boolean hasBounds(String column, Predicate<BigDecimal> test) {
        Types.NestedField field = schema.asStruct().field(column);
        return field != null
                && EXACT_NUMBERS.contains(field.type().typeId())
                && files.stream()
                        .filter(file -> !countsNulls(file, field, file.recordCount()))
                        .flatMap(file -> Stream.of(bound(file.lowerBounds(), field), bound(file.upperBounds(), field)))
                        .allMatch(bound -> bound.filter(test).isPresent());
    }

    private static boolean countsNulls(DataFile file, Types.NestedField field, long count) {
        Map<Integer, Long> nulls = file.nullValueCounts();
        return nulls != null && Long.valueOf(count).equals(nulls.get(field.fieldId()));
    }

    private static Optional<BigDecimal> bound(@Nullable Map<Integer, ByteBuffer> bounds, Types.NestedField field) {
        return Optional.ofNullable(bounds)
                .map(all -> all.get(field.fieldId()))
                .map(bytes -> Conversions.<Number>fromByteBuffer(field.type(), bytes))
                .map(number -> number instanceof BigDecimal exact ? exact : BigDecimal.valueOf(number.longValue()));
    }
}
