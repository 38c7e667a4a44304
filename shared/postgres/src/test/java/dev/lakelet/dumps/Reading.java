package dev.lakelet.dumps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakelet.Deadline;
import dev.lakelet.dumps.catalog.Dump;
import dev.lakelet.loads.Load;
import dev.lakelet.postgres.SourceTable;
import dev.lakelet.runs.Workspace;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.tables.Origin;
import dev.lakelet.testing.MemoryPorts;
import dev.lakelet.testing.MemoryStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes one upload through the reader's steps as the state machine does, with a new reader for each. */
final class Reading {
    static final String HEADER = "--\n-- PostgreSQL database dump\n--\n\n";
    static final String TRAILER = "\n--\n-- PostgreSQL database dump complete\n--\n\n";

    /** A table with its rows in place of its extents, so that it can be compared across forms of a dump. */
    record Table(SourceTable definition, List<String> rows) {}

    private final MemoryPorts lake;
    private boolean hurried;
    private int openings;
    private long bytesInThisCall;
    private long mostBytesInACall;

    Reading() {
        this(Map.of());
    }

    Reading(long chunkBytes, long scanBytes) {
        this(Map.of("chunk-bytes", "" + chunkBytes, "scan-bytes", "" + scanBytes));
    }

    private Reading(Map<String, String> settings) {
        lake = new MemoryPorts(settings);
        ((MemoryStore) lake.storage().bucket(Bucket.TRANSIENT)).onRead(this::count);
    }

    static byte[] script(String statements) {
        return (HEADER + statements + TRAILER).getBytes(UTF_8);
    }

    static Map<String, Table> tables(byte[] dump) {
        Reading reading = new Reading();
        return reading.tables(reading.read(dump));
    }

    static Map<String, byte[]> files(Path folder) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> paths = Files.list(folder)) {
            for (Path path : paths.toList()) {
                files.put(path.getFileName().toString(), Files.readAllBytes(path));
            }
        }
        return files;
    }

    /** Makes every function call run out of time as early as it can. */
    Reading hurried() {
        hurried = true;
        return this;
    }

    long mostBytesInACall() {
        return mostBytesInACall;
    }

    int openings() {
        return openings;
    }

    Dump read(byte[] dump) {
        return read(Map.of("shop.sql", dump), "shop.sql");
    }

    Dump readFolder(Map<String, byte[]> files) {
        return read(files, "toc.dat");
    }

    Map<String, Table> tables(Dump dump) {
        Map<String, Table> tables = new TreeMap<>();
        for (Dump.Table table : dump.tables()) {
            Origin origin = table.definition().origin();
            List<String> rows =
                    table.extents().stream().flatMap(this::rows).sorted().toList();
            if (rows.size() != table.rows()) {
                throw new AssertionError(origin + " counts " + table.rows() + " rows, but has " + rows.size());
            }
            tables.put(origin.schema() + "." + origin.table(), new Table(table.definition(), rows));
        }
        return tables;
    }

    Stream<String> rows(Dump.Extent extent) {
        ObjectStore store = lake.storage().bucket(extent.bucket());
        try (InputStream in = store.read(extent.key(), extent.start(), extent.end(), extent.etag())) {
            String text = new String(
                    in.readAllBytes(), Charset.forName(extent.layout().charset()));
            if (!text.endsWith("\n")) {
                throw new AssertionError(extent + " ends inside a row");
            }
            return Stream.of(text.substring(0, text.length() - 1).split("\n", -1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void count(int bytes) {
        bytesInThisCall += bytes;
        mostBytesInACall = Math.max(mostBytesInACall, bytesInThisCall);
    }

    private Dump read(Map<String, byte[]> files, String main) {
        ObjectStore uploads = lake.storage().bucket(Bucket.TRANSIENT);
        files.forEach((name, bytes) -> uploads.put("postgres/shop/" + name, bytes));
        ObjectInfo upload = uploads.head("postgres/shop/" + main).orElseThrow();
        Workspace work = new Workspace(lake.state(), upload.etag());
        Supplier<DumpReader> reader = () -> {
            bytesInThisCall = 0;
            return new DumpReader(
                    lake.storage(), lake.settings(), lake.clock, work, upload, main, _ -> Optional.empty());
        };
        Load.Opening opening;
        do {
            opening = reader.get().open(new Deadline(lake.clock, hurried ? lake.clock.instant() : Instant.MAX));
            openings++;
        } while (opening.again());
        for (int index = opening.scans() - 1; index >= 0; index--) {
            reader.get().scan(index);
        }
        return reader.get().read().getFirst();
    }
}
