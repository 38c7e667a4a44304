package dev.lakelet.pulls;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.lakelet.loads.LoadLoop;
import dev.lakelet.parquet.PositionDeletes;
import dev.lakelet.parquet.Positions;
import dev.lakelet.parquet.RowFiles;
import dev.lakelet.parquet.RowTags;
import dev.lakelet.parquet.RowWriter;
import dev.lakelet.parquet.TrimmedFile;
import dev.lakelet.storage.Storage;
import dev.lakelet.tables.BaseState;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Carries out some {@link Mend mends} of one table. */
final class Mender {
    private final RowFiles rowFiles;
    private final PositionDeletes deletes;
    private final Shape shape;
    private final String folder;
    private final Map<String, DataFile> files;
    private final List<DataFile> written = new ArrayList<>();
    private final Map<String, TrimmedFile.Deletes> trimmed = new TreeMap<>();
    private final Set<String> dropped = new TreeSet<>();
    private @Nullable BaseState sameAs;

    /** @param table in the state that the mends were planned for */
    Mender(Storage storage, LakeTable table, Shape shape, String folder) {
        this.rowFiles = new RowFiles(storage);
        this.deletes = new PositionDeletes(storage);
        this.shape = shape;
        this.folder = folder;
        this.files = table.files().stream().collect(Collectors.toMap(DataFile::location, file -> file));
    }

    LoadLoop.Output<Found> mend(List<Mend> mends) {
        for (Mend mend : mends) {
            switch (mend.kind()) {
                case TRIM -> mend.gone().forEach(this::trim);
                case REWRITE -> rewrite(mend.gone());
                case COMPARE -> sameAs = areSame(mend) ? mend.base() : null;
            }
        }
        return new LoadLoop.Output<>(written, 0, new Found(null, 0, Map.of(), trimmed, dropped, sameAs));
    }

    private void trim(String location, Positions gone) {
        DataFile file = file(location);
        deletes.trim(file, RoaringBitmap.or(deletes.of(file), gone.bitmap()), folder)
                .flatMap(TrimmedFile::deletes)
                .ifPresentOrElse(own -> trimmed.put(location, own), () -> dropped.add(location));
    }

    private void rewrite(Map<String, Positions> gone) {
        Schema tagged = RowTags.after(shape.schema());
        try (RowWriter writer = rowFiles.writer(tagged, shape.spec(), folder)) {
            gone.forEach((location, rows) -> {
                RoaringBitmap left =
                        RoaringBitmap.flip(rows.bitmap(), 0, file(location).recordCount());
                allMatch(file(location), left, tagged, row -> {
                    writer.write(row);
                    return true;
                });
            });
            written.addAll(writer.finish());
        }
        dropped.addAll(gone.keySet());
    }

    /** Both sides have equally many rows. The first old row that is not among the new ones ends the search. */
    private boolean areSame(Mend mend) {
        LongStream.Builder hashes = LongStream.builder();
        rowFiles.forEach(
                mend.came().stream().map(shape::decode).toList(), shape.schema(), row -> hashes.add(hash(row)));
        long[] came = hashes.build().sorted().toArray();
        long sum = 0;
        for (Map.Entry<String, Positions> gone : mend.gone().entrySet()) {
            DataFile file = file(gone.getKey());
            // A whole copy is the remedy for a file that is lost or damaged, so it must not fail on one.
            OptionalLong own = rowFiles.unlessDamaged(file, () -> sumIfAmong(came, file, gone.getValue()))
                    .orElse(OptionalLong.empty());
            if (own.isEmpty()) {
                return false;
            }
            sum += own.getAsLong();
        }
        return sum == Arrays.stream(came).sum();
    }

    /** The sum of the rows' hashes, if each is one of these sorted ones. */
    private OptionalLong sumIfAmong(long[] hashes, DataFile file, Positions rows) {
        AtomicLong sum = new AtomicLong();
        boolean among = allMatch(file, rows.bitmap(), shape.schema(), row -> {
            long hash = hash(row);
            sum.addAndGet(hash);
            return Arrays.binarySearch(hashes, hash) >= 0;
        });
        return among ? OptionalLong.of(sum.get()) : OptionalLong.empty();
    }

    /** Tests the rows at these positions that are not deleted, until one fails. */
    private boolean allMatch(DataFile file, RoaringBitmap positions, Schema schema, Predicate<Record> test) {
        RoaringBitmap live = RoaringBitmap.andNot(positions, deletes.of(file));
        try (CloseableIterable<Record> rows = rowFiles.read(TrimmedFile.whole(file), schema)) {
            int position = 0;
            for (Record row : rows) {
                if (live.contains(position++) && !test.test(row)) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private DataFile file(String location) {
        return Objects.requireNonNull(files.get(location));
    }

    private static long hash(Record row) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (int i = 0; i < row.size(); i++) {
            put(hasher, row.get(i));
        }
        return hasher.hash().asLong();
    }

    private static void put(Hasher hasher, @Nullable Object value) {
        switch (value) {
            case null -> hasher.putInt(-1);
            case ByteBuffer bytes -> hasher.putInt(bytes.remaining()).putBytes(bytes.duplicate());
            case List<?> list -> {
                hasher.putInt(list.size());
                list.forEach(element -> put(hasher, element));
            }
            default -> {
                String text = value.toString();
                hasher.putInt(text.length()).putUnencodedChars(text);
            }
        }
    }
}
