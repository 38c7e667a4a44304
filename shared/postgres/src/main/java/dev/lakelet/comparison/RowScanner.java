package dev.lakelet.comparison;

import dev.lakelet.comparison.RowSet.StoredFile;
import dev.lakelet.erasedkeys.ErasureFilter;
import dev.lakelet.parquet.RowFiles;
import dev.lakelet.storage.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;

/** Goes through the rows of some files, passing over deleted and erased ones. It is for one thread. */
final class RowScanner {
    private final RowFiles rowFiles;
    private final Schema schema;
    private final RowHasher hasher;
    private final Predicate<Record> erased;
    private final int buckets;

    RowScanner(Storage storage, Schema schema, List<String> key, ErasureFilter filter, int buckets) {
        this.rowFiles = new RowFiles(storage);
        this.schema = schema;
        this.hasher = new RowHasher(schema, key);
        this.erased = filter.erased(schema);
        this.buckets = buckets;
    }

    Checksums sum(List<StoredFile> files) {
        return Checksums.total(files.stream().map(this::sum).toList(), buckets);
    }

    List<Difference.Listed> list(List<StoredFile> files, Set<Integer> wanted) {
        List<Difference.Listed> rows = new ArrayList<>();
        files.forEach(file -> scan(file, row -> {
            long key = hasher.ofKey(row);
            if (wanted.contains(Math.floorMod(key, buckets))) {
                rows.add(new Difference.Listed(key, hasher.ofValues(row), hasher.name(row)));
            }
        }));
        return rows;
    }

    private Checksums sum(StoredFile file) {
        return rowFiles.unlessDamaged(file.dataFile(), () -> sumOnce(file))
                .orElseGet(() -> new Checksums(0, boxed(new long[buckets]), List.of(file.location())));
    }

    private Checksums sumOnce(StoredFile file) {
        long[] sums = new long[buckets];
        long[] rows = {0};
        scan(file, row -> {
            sums[Math.floorMod(hasher.ofKey(row), buckets)] += hasher.ofValues(row);
            rows[0]++;
        });
        return new Checksums(rows[0], boxed(sums), List.of());
    }

    private void scan(StoredFile file, Consumer<Record> action) {
        rowFiles.forEach(List.of(file.dataFile()), schema, row -> {
            if (!erased.test(row)) {
                action.accept(row);
            }
        });
    }

    private static List<Long> boxed(long[] sums) {
        return Arrays.stream(sums).boxed().toList();
    }
}
