package dev.lakelet.tables;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.MoreExecutors;
import dev.lakelet.parquet.PositionDeletes;
import dev.lakelet.parquet.TrimmedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;

/**
 * Writes and reads a version's manifests. They list all of its files and share nothing with another version's, so
 * planning a query costs the same after a thousand commits, and one version can be rewritten or expired by itself.
 */
final class Manifests {
    /** In files times columns, which is a few megabytes. */
    private static final long CACHED_FIGURES = 20_000;

    /** Each step of a run asks for the same few versions' files. Neither of the two files in a key ever changes. */
    static final Cache<Listing, List<DataFile>> CACHE = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHED_FIGURES)
            .<Listing, List<DataFile>>weigher(
                    (listing, files) -> Ints.saturatedCast((1L + files.size()) * (10 + listing.columns())))
            .build();

    record Listing(String metadataFile, String manifestList, int columns) {}

    private Manifests() {}

    /** A parentless snapshot of exactly these files, under the table's current schema. Nothing is committed. */
    static Snapshot write(TableMetadata table, FileIO io, List<DataFile> files, Map<String, String> summary) {
        Uncommitted draft = new Uncommitted(
                TableMetadata.buildFrom(table)
                        .removeRef(SnapshotRef.MAIN_BRANCH)
                        .build(),
                io);
        // Given files, Iceberg would write the manifests on its own pool, where all commits queue for one thread a
        // core.
        BaseTable target = new BaseTable(draft, table.location(), _ -> {});
        if (files.stream().anyMatch(TrimmedFile.class::isInstance)) {
            return withDeletes(target, files, summary);
        }
        AppendFiles append = target.newFastAppend().scanManifestsWith(MoreExecutors.newDirectExecutorService());
        files.stream()
                .collect(Collectors.groupingBy(DataFile::specId))
                .forEach((spec, listed) -> append.appendManifest(manifest(draft, table.spec(spec), listed)));
        long bytes = files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
        append.set(SnapshotSummary.ADDED_FILE_SIZE_PROP, Long.toString(bytes));
        summary.forEach(append::set);
        return append.apply();
    }

    static List<DataFile> read(TableMetadata table, FileIO io, Snapshot snapshot) {
        if (table.metadataFileLocation() == null || snapshot.manifestListLocation() == null) {
            return load(table, io, snapshot);
        }
        Listing listing =
                new Listing(table.metadataFileLocation(), snapshot.manifestListLocation(), table.lastColumnId());
        List<DataFile> files = CACHE.getIfPresent(listing);
        if (files == null) {
            files = load(table, io, snapshot);
            CACHE.put(listing, files);
        }
        return files;
    }

    private static List<DataFile> load(TableMetadata table, FileIO io, Snapshot snapshot) {
        Map<String, TrimmedFile.Deletes> deletes = new HashMap<>();
        for (ManifestFile manifest : snapshot.deleteManifests(io)) {
            forEach(
                    ManifestFiles.readDeleteManifest(manifest, io, table.specsById()),
                    file -> PositionDeletes.listed(file).ifPresent(own -> deletes.put(file.referencedDataFile(), own)));
        }
        List<DataFile> files = new ArrayList<>();
        for (ManifestFile manifest : snapshot.dataManifests(io)) {
            forEach(ManifestFiles.read(manifest, io, table.specsById()), file -> {
                TrimmedFile.Deletes own = deletes.get(file.location());
                files.add(own == null ? file.copy() : new TrimmedFile(file.copy(), own));
            });
        }
        return List.copyOf(files);
    }

    /** All get one sequence number, which is enough for position deletes to apply. */
    private static Snapshot withDeletes(BaseTable target, List<DataFile> files, Map<String, String> summary) {
        RowDelta delta = target.newRowDelta().scanManifestsWith(MoreExecutors.newDirectExecutorService());
        for (DataFile file : files) {
            delta.addRows(TrimmedFile.whole(file));
            if (file instanceof TrimmedFile trimmed) {
                delta.addDeletes(PositionDeletes.listing(
                        trimmed, Objects.requireNonNull(target.specs().get(file.specId()))));
            }
        }
        summary.forEach(delta::set);
        return delta.apply();
    }

    private static <F extends ContentFile<F>> void forEach(ManifestReader<F> reader, Consumer<F> action) {
        try (reader) {
            reader.forEach(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ManifestFile manifest(Uncommitted draft, PartitionSpec spec, List<DataFile> files) {
        OutputFile output = draft.io().newOutputFile(draft.metadataFileLocation(UUID.randomUUID() + "-m0.avro"));
        ManifestWriter<DataFile> writer = ManifestFiles.write(draft.current().formatVersion(), spec, output, null);
        try (writer) {
            files.forEach(writer::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toManifestFile();
    }

    /** Metadata that Iceberg's snapshot writer can work on. */
    private record Uncommitted(TableMetadata current, FileIO io) implements TableOperations {
        @Override
        public TableMetadata refresh() {
            return current;
        }

        @Override
        public void commit(TableMetadata base, TableMetadata metadata) {
            throw new UnsupportedOperationException("a draft is never committed");
        }

        @Override
        public String metadataFileLocation(String fileName) {
            return current.location() + "/metadata/" + fileName;
        }

        @Override
        public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(current.location(), current.properties());
        }
    }
}
