package dev.lakelet.parquet;

import com.google.common.collect.Iterators;
import dev.lakelet.fileio.StoreFileIO;
import dev.lakelet.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads and writes data files of any types row by row, as Iceberg's generic records: a date is a {@code LocalDate}, a
 * timestamp a {@code LocalDateTime} (with a zone, an {@code OffsetDateTime}), and varbinary a {@code ByteBuffer}.
 */
public final class RowFiles {
    private final Storage storage;

    public RowFiles(Storage storage) {
        this.storage = storage;
    }

    /**
     * The rows that are not deleted. Columns are matched by field id, and those that the file lacks are NULL. Only the
     * schema's columns are read.
     */
    public CloseableIterable<Record> read(DataFile file, Schema schema) {
        RoaringBitmap deleted = new PositionDeletes(storage).of(file);
        CloseableIterable<Record> rows = readStored(file.location(), file.fileSizeInBytes(), schema);
        if (deleted.isEmpty()) {
            return rows;
        }
        Iterable<Record> live = () -> {
            AtomicInteger position = new AtomicInteger();
            return Iterators.filter(rows.iterator(), _ -> !deleted.contains(position.getAndIncrement()));
        };
        return CloseableIterable.combine(live, rows);
    }

    /** Reads every row that was written to a file. */
    CloseableIterable<Record> readStored(String location, long bytes, Schema schema) {
        return Parquet.read(new StoreFileIO(storage).newInputFile(location, bytes))
                .project(schema)
                .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
                .build();
    }

    public void forEach(Iterable<DataFile> files, Schema schema, Consumer<Record> action) {
        for (DataFile file : files) {
            try (CloseableIterable<Record> rows = read(file, schema)) {
                rows.forEach(action);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /**
     * Empty if the file is lost or damaged. A reader's exception does not say whether the file or the storage is at fault,
     * so the storage is tried alone, and its failure is thrown.
     *
     * @param reading may be run twice
     */
    public <T> Optional<T> unlessDamaged(DataFile file, Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (RuntimeException _) {
            TrimmedFile.locations(file).forEach(this::fetch);
            try {
                return Optional.of(reading.get());
            } catch (RuntimeException _) {
                return Optional.empty();
            }
        }
    }

    private void fetch(String location) {
        Storage.Address address = storage.address(location);
        address.store().head(address.key()).ifPresent(object -> {
            try (InputStream bytes = address.store().read(object.key(), 0, object.size(), null)) {
                bytes.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** @param filePrefix a location, to which a unique name is added for each file */
    public RowWriter writer(Schema schema, PartitionSpec spec, String filePrefix) {
        return ColumnarRowWriter.supports(schema)
                ? new ColumnarRowWriter(schema, new TableWriter(schema, spec, storage, filePrefix))
                : new NestedRowWriter(schema, spec, storage, filePrefix, 0);
    }

    /** Copies the rows that are to be kept into new files, with their {@link RowTags}, and leaves the old ones alone. */
    public List<DataFile> rewrite(
            List<DataFile> files, Schema schema, PartitionSpec newSpec, Predicate<Record> keep, String filePrefix) {
        Schema copied = RowTags.carried(schema, files);
        try (RowWriter writer = writer(copied, newSpec, filePrefix)) {
            forEach(files, copied, row -> {
                if (keep.test(row)) {
                    writer.write(row);
                }
            });
            return writer.finish();
        }
    }
}
