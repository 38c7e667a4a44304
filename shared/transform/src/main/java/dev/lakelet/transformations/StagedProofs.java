package dev.lakelet.transformations;

import com.google.common.hash.Hashing;
import dev.lakelet.parquet.RowFiles;
import dev.lakelet.tables.ColumnFigures;
import dev.lakelet.tables.LakeTable;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type.TypeID;

/**
 * Tells from a run's staged files that a check holds, which saves a statement and a scan. It never tells that one fails:
 * whatever it cannot prove is left to the engine, which also counts the failing rows and finds a sample.
 */
final class StagedProofs {
    /** Up to here, reading a few columns takes less time than the shortest statement. */
    private static final long MOST_ROWS = 100_000;

    private static final long MOST_BYTES = 16 << 20;

    /** Two values that the engine takes for equal have the same text. For doubles, 0.0 and -0.0 have not. */
    private static final Set<TypeID> ONE_SPELLING = Set.of(
            TypeID.BOOLEAN, TypeID.INTEGER, TypeID.LONG, TypeID.DECIMAL, TypeID.STRING, TypeID.DATE, TypeID.TIMESTAMP);

    private final Schema schema;
    private final List<DataFile> files;
    private final ColumnFigures figures;
    private final long rows;
    private final boolean whole;
    private final RowFiles reader;

    /** @param whole whether the staged rows are all that the table will have */
    StagedProofs(LakeTable staged, boolean whole, RowFiles reader) {
        this.schema = staged.schema();
        this.files = staged.files();
        this.figures = new ColumnFigures(schema, files);
        this.rows = files.stream().mapToLong(DataFile::recordCount).sum();
        this.whole = whole;
        this.reader = reader;
    }

    boolean prove(Check check) {
        if (check.options().where() != null) {
            return false;
        }
        return switch (check.rule()) {
            case Check.NotNull notNull -> notNull.columns().stream().allMatch(figures::hasNoNull);
            case Check.Expression expression ->
                NumberRange.allOf(expression.sql()).filter(this::areKept).isPresent();
            case Check.RowCount count -> whole && rows >= count.min() && (count.max() == null || rows <= count.max());
            case Check.Unique unique -> whole && areDistinct(unique.columns());
            case Check.AcceptedValues accepted -> areAmong(accepted.column(), Set.copyOf(accepted.values()));
            case Check.References _, Check.Fresh _, Check.Query _, Check.WithOptions _ -> false;
        };
    }

    /** A range has no gaps, so it holds whatever lies between two of its numbers. NULL fails no expression. */
    private boolean areKept(List<NumberRange> ranges) {
        return ranges.stream().allMatch(range -> figures.hasBounds(range.column(), range.allowed()));
    }

    /** Keys whose hashes differ are different, and a hash takes the same room however long its key is. */
    private boolean areDistinct(List<String> columns) {
        Set<Long> seen = new HashSet<>();
        return columns.stream().map(this::type).allMatch(ONE_SPELLING::contains)
                && holdsForAll(columns, row -> seen.add(hash(row)));
    }

    private boolean areAmong(String column, Set<String> values) {
        return type(column) == TypeID.STRING
                && holdsForAll(List.of(column), row -> row.get(0) == null || values.contains(row.get(0, String.class)));
    }

    private boolean holdsForAll(List<String> columns, Predicate<Record> test) {
        if (rows > MOST_ROWS
                || files.stream().mapToLong(DataFile::fileSizeInBytes).sum() > MOST_BYTES) {
            return false;
        }
        long[] passed = {0};
        reader.forEach(files, schema.select(columns), row -> passed[0] += test.test(row) ? 1 : 0);
        return passed[0] == rows;
    }

    private TypeID type(String column) {
        return schema.asStruct().field(column).type().typeId();
    }

    private static long hash(Record row) {
        String key = IntStream.range(0, row.size()).mapToObj(row::get).toList().toString();
        return Hashing.farmHashFingerprint64()
                .hashString(key, StandardCharsets.UTF_8)
                .asLong();
    }
}
