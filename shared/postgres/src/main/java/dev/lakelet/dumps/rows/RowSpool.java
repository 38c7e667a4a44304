package dev.lakelet.dumps.rows;

import dev.lakelet.dumps.input.DumpLimits;
import dev.lakelet.postgres.RowSum;
import dev.lakelet.runs.Workspace;
import dev.lakelet.storage.ObjectWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Stores rows that cannot be read where they lie as pieces in the workspace. Small tables share a piece. No two attempts
 * use the same key, so a call that is repeated never changes what another has recorded.
 */
public final class RowSpool implements AutoCloseable {
    private static final long PIECE_BYTES = 256L * DumpLimits.MIB;

    /** Rows that are in the workspace, with the ETags of their pieces. */
    public record Stored(List<RowRange> slices, Map<String, String> etags) {}

    private final Workspace work;
    private final long chunkBytes;
    private final Map<String, String> etags;
    private final List<RowRange> slices = new ArrayList<>();
    private final byte[] buffer = new byte[256 * 1024];
    private int buffered;
    private @Nullable ObjectWriter writer;
    private String key;
    private RowSum sum = new RowSum();
    private long sliceStart;
    private long size;

    /** @param etags gains each piece's key and ETag, once the piece is stored */
    public RowSpool(Workspace work, long chunkBytes, Map<String, String> etags) {
        this.work = work;
        this.chunkBytes = chunkBytes;
        this.etags = etags;
        key = newKey();
    }

    /** For another thread. What it {@linkplain #store stores} can be {@linkplain #add(Stored) added} to this one. */
    public RowSpool another() {
        return new RowSpool(work, chunkBytes, new HashMap<>());
    }

    public Stored store() {
        List<RowRange> rows = take();
        commit();
        return new Stored(rows, etags);
    }

    public void add(Stored rows) {
        endSlice();
        slices.addAll(rows.slices());
        etags.putAll(rows.etags());
    }

    /** Adds a row, given without its line feed. */
    public void add(byte[] bytes, int start, int end) {
        int length = end - start;
        if (size - sliceStart + length >= chunkBytes) {
            endSlice();
        }
        sum.add(bytes, start, end);
        if (buffered + length >= buffer.length) {
            flush();
        }
        if (length >= buffer.length) {
            write(bytes, start, length);
        } else {
            System.arraycopy(bytes, start, buffer, buffered, length);
            buffered += length;
        }
        buffer[buffered++] = '\n';
        size += length + 1;
    }

    /** The rows added since the last call. They can be read after {@link #commit}. */
    public List<RowRange> take() {
        endSlice();
        List<RowRange> taken = List.copyOf(slices);
        slices.clear();
        return taken;
    }

    public void commit() {
        flush();
        if (writer == null) {
            return;
        }
        try (ObjectWriter piece = writer) {
            writer = null;
            piece.commit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        etags.put(key, work.store().head(key).orElseThrow().etag());
        key = newKey();
        size = 0;
        sliceStart = 0;
    }

    @Override
    public void close() {
        try {
            if (writer != null) {
                writer.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void endSlice() {
        if (size > sliceStart) {
            slices.add(new RowRange(key, sliceStart, size, sum.tally()));
            sum = new RowSum();
            sliceStart = size;
        }
        if (size >= PIECE_BYTES) {
            commit();
        }
    }

    private void flush() {
        if (buffered > 0) {
            write(buffer, 0, buffered);
            buffered = 0;
        }
    }

    private void write(byte[] bytes, int start, int length) {
        try {
            if (writer == null) {
                writer = work.store().create(key);
            }
            writer.write(bytes, start, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String newKey() {
        return work.key("dump/pieces/" + UUID.randomUUID());
    }
}
