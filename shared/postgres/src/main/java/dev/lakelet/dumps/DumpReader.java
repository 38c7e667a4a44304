package dev.lakelet.dumps;

import dev.lakelet.Deadline;
import dev.lakelet.Settings;
import dev.lakelet.dumps.archive.ArchiveReader;
import dev.lakelet.dumps.archive.Container;
import dev.lakelet.dumps.archive.CustomContainer;
import dev.lakelet.dumps.archive.DirectoryContainer;
import dev.lakelet.dumps.archive.TarContainer;
import dev.lakelet.dumps.catalog.Database;
import dev.lakelet.dumps.catalog.Dump;
import dev.lakelet.dumps.catalog.DumpAssembler;
import dev.lakelet.dumps.catalog.DumpSchema;
import dev.lakelet.dumps.input.BadDumpException;
import dev.lakelet.dumps.input.DumpLimits;
import dev.lakelet.dumps.input.ReadDeadline;
import dev.lakelet.dumps.input.UploadStreams;
import dev.lakelet.dumps.rows.RangeScan;
import dev.lakelet.dumps.rows.RowSpool;
import dev.lakelet.dumps.rows.ScanIndex;
import dev.lakelet.dumps.sql.ScriptReader;
import dev.lakelet.dumps.sql.ScriptReader.ScriptMode;
import dev.lakelet.loads.Load.Opening;
import dev.lakelet.runs.Workspace;
import dev.lakelet.state.Documents;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.Storage;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what a dump holds and where its rows lie, in steps that each fit a function call and can be repeated:
 * {@link #open} until it asks no more, every {@link #scan}, then {@link #read}. The steps share only the workspace.
 */
public final class DumpReader {
    private static final int MOST_SCANS = 500;
    private static final String PASS = "pass";

    /** Scans cut finer than a chunk, so that their parts can be joined into full chunks across the scans' borders. */
    private static final int SEGMENTS_PER_CHUNK = 8;

    private final InstantSource clock;
    private final Workspace work;
    private final ObjectInfo upload;
    private final String label;
    private final Function<String, Optional<DumpSchema>> earlierSchemas;
    private final ObjectStore uploads;
    private final DumpFolders folders;
    private final Documents<ReadProgress> passes;
    private final Documents<RangeScan> scans;
    private final long chunkBytes;
    private final long scanBytes;

    /**
     * @param upload in the transient zone; of a directory archive, its toc.dat
     * @param label what messages call the file
     * @param earlierSchemas by a database's name, the definitions to use if the dump holds only data
     */
    public DumpReader(
            Storage storage,
            Settings settings,
            InstantSource clock,
            Workspace work,
            ObjectInfo upload,
            String label,
            Function<String, Optional<DumpSchema>> earlierSchemas) {
        this.earlierSchemas = earlierSchemas;
        this.clock = clock;
        this.work = work;
        this.upload = upload;
        this.label = label;
        uploads = storage.bucket(Bucket.TRANSIENT);
        folders = new DumpFolders(storage, clock);
        passes = work.documents("dump", ReadProgress.class);
        scans = work.documents("dump/scans", RangeScan.class);
        chunkBytes = Math.max(1, settings.number("chunk-bytes", 32L * DumpLimits.MIB));
        scanBytes = Math.max(
                settings.number("scan-bytes", 128L * DumpLimits.MIB), Math.ceilDiv(upload.size() + 1, MOST_SCANS));
    }

    /** Refuses a foreign file. A dump whose rows cannot be read where they lie is unpacked into the workspace. */
    public Opening open(Deadline deadline) {
        folders.refuseIfMixed(upload);
        ReadProgress earlier = passes.find(PASS).orElseGet(ReadProgress::initial);
        if (earlier.done()) {
            return new Opening(false, 0);
        }
        Optional<ReadProgress> pass = run(earlier, new ReadDeadline(deadline, chunkBytes), null);
        pass.ifPresent(reached -> passes.put(PASS, reached));
        return pass.map(reached -> new Opening(!reached.done(), 0)).orElseGet(() -> new Opening(false, scanCount()));
    }

    public void scan(int index) {
        long from = index * scanBytes;
        UploadStreams inputs = UploadStreams.unmarked(uploads, clock);
        RangeScan scan = refusing(() -> RangeScan.of(
                inputs.object(upload), from, from + scanBytes, Math.ceilDiv(chunkBytes, SEGMENTS_PER_CHUNK)));
        scans.put(Integer.toString(index), scan);
    }

    /** Each database that has tables. Refuses a dump that is not whole, or that holds no data. */
    public List<Dump> read() {
        ReadProgress pass = passes.find(PASS)
                .filter(ReadProgress::done)
                .orElseGet(() -> run(ReadProgress.initial(), ReadDeadline.unhurried(clock), scanIndex())
                        .orElseThrow());
        Map<String, Database> databases = new TreeMap<>(pass.state().cluster().databases());
        databases.values().removeIf(database -> !DumpAssembler.holdsData(database));
        if (databases.isEmpty()) {
            throw withoutData(pass).at(label);
        }
        boolean named = databases.size() > 1 || pass.state().envelope().isOfCluster();
        return databases.entrySet().stream()
                .map(database -> refusing(() -> new DumpAssembler(database.getValue(), label, upload, pass.pieceEtags())
                        .dump(named ? database.getKey() : null)))
                .toList();
    }

    private static BadDumpException withoutData(ReadProgress pass) {
        boolean definesTables = pass.state().cluster().databases().values().stream()
                .anyMatch(database -> !database.schema().relations().isEmpty());
        return new BadDumpException(
                definesTables
                        ? "the dump holds only the schema, and no data. Make it without --schema-only."
                        : "the dump defines no tables. Check that it was made of the right database, and in full.");
    }

    /** Empty if the pass has come to rows that scans should look at. */
    private Optional<ReadProgress> run(ReadProgress pass, ReadDeadline pace, @Nullable ScanIndex index) {
        UploadStreams inputs = new UploadStreams(uploads, pace, pass.landmarks(), work);
        DumpFile form = refusing(() -> DumpFile.of(inputs, upload));
        pass.state().session().resaved(form.unicode(), form.returns());
        try (RowSpool spool = new RowSpool(work, chunkBytes, pass.pieceEtags())) {
            ScriptReader.ScriptContext context =
                    new ScriptReader.ScriptContext(pass.state(), spool, pace, earlierSchemas, label);
            Optional<ReadProgress> reached = refusing(() -> switch (form.format()) {
                case SPLITTABLE_SCRIPT -> script(context, ScriptMode.SPLITTABLE_FILE, form, pass, index);
                case STREAMED_SCRIPT -> script(context, ScriptMode.STREAMED_FILE, form, pass, null);
                case CUSTOM -> archive(context, new CustomContainer(inputs, form.source(), upload), pass);
                case STREAMED_CUSTOM -> archive(context, new CustomContainer(inputs, form.source(), null), pass);
                case TAR -> archive(context, new TarContainer(inputs, form.source(), pace), pass);
                case DIRECTORY -> archive(context, new DirectoryContainer(inputs, upload, folders.files(upload)), pass);
            });
            spool.commit();
            return reached;
        }
    }

    private static Optional<ReadProgress> script(
            ScriptReader.ScriptContext context,
            ScriptMode mode,
            DumpFile form,
            ReadProgress pass,
            @Nullable ScanIndex index)
            throws IOException {
        return switch (ScriptReader.read(context, mode, form.source(), pass.script(), index)) {
            case ScriptReader.Ended _ -> Optional.of(pass.finished());
            case ScriptReader.Paused paused -> Optional.of(pass.pausedAt(paused.position()));
            case ScriptReader.NeedsScans _ -> Optional.empty();
        };
    }

    private static Optional<ReadProgress> archive(
            ScriptReader.ScriptContext context, Container container, ReadProgress pass) throws IOException {
        try (container) {
            Optional<ArchiveReader.ArchiveProgress> rest = new ArchiveReader(context, container).read(pass.archive());
            return Optional.of(rest.map(pass::pausedAt).orElseGet(pass::finished));
        }
    }

    long chunkBytes() {
        return chunkBytes;
    }

    private int scanCount() {
        return (int) Math.ceilDiv(upload.size(), scanBytes);
    }

    /** Holds one scan at a time. */
    private ScanIndex scanIndex() {
        return new ScanIndex(
                IntStream.range(0, scanCount())
                        .mapToObj(index -> scans.find(Integer.toString(index)).orElseThrow())
                        .flatMap(scan -> scan.segments().stream())
                        .iterator(),
                chunkBytes);
    }

    private <T> T refusing(Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw BadDumpException.of(e).at(label);
        } catch (BadDumpException e) {
            throw e.at(label);
        }
    }

    @FunctionalInterface
    private interface Step<T> {
        T run() throws IOException;
    }
}
