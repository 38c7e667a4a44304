package dev.lakelet.postgres;

import dev.lakelet.parquet.ColumnAppender;
import dev.lakelet.parquet.ColumnBatch;
import dev.lakelet.state.Hasher;
import java.nio.charset.StandardCharsets;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Carries one column from blocks of COPY text to its appender. */
final class ColumnReader {
    private static final int QUOTED_BYTES = 60;

    private final String name;
    private final ColumnAppender out;
    private final ColumnSink sink;
    private final CopyText decoded = new CopyText();
    private final boolean writesText;

    /** Null for a column that is text in PostgreSQL too. */
    private final @Nullable ValueReader reader;

    /** Numbers and times have no escapes, and their readers refuse any byte that does not belong. */
    private final boolean needsDecoding;

    private @Nullable Hasher hasher;
    private boolean blank;

    ColumnReader(SourceTable.Column column, Type target, ColumnAppender out) {
        PgType type = column.type();
        this.name = column.name();
        this.out = out;
        boolean isText = target instanceof Types.StringType;
        writesText = isText && type.kind() != PgType.TypeKind.TSVECTOR;
        sink = new ColumnSink(writesText ? null : out);
        reader = type.kind() == PgType.TypeKind.TEXT
                ? null
                : ValueReader.of(type, writesText ? LakeTypes.first(type, null) : target, sink);
        needsDecoding = isText || type.kind() == PgType.TypeKind.ARRAY || type.kind() == PgType.TypeKind.BYTEA;
    }

    void hashWith(Hasher hasher) {
        this.hasher = hasher;
    }

    void blank() {
        blank = true;
    }

    /** Which of a row's fields to read, or -1 for none. */
    int field(CopyLayout layout) {
        return blank ? -1 : layout.fields().indexOf(name);
    }

    ColumnSink sink() {
        return sink;
    }

    void appendNulls(int rows) {
        for (int row = 0; row < rows; row++) {
            out.appendNull();
        }
    }

    void read(CopyBlock block, int field, String charset) {
        ColumnBatch batch = block.column(field);
        if (!readAtOnce(block.bytes, batch)) {
            readOneByOne(block, batch, charset);
        }
    }

    /** False, with nothing appended, unless all values are ordinary ones. */
    private boolean readAtOnce(byte[] text, ColumnBatch batch) {
        if (hasher != null) {
            return false;
        }
        if (reader == null) {
            boolean plain = CopyText.arePlain(text, batch);
            if (plain) {
                out.appendBytes(batch, text);
            }
            return plain;
        }
        try {
            if (needsDecoding || !reader.readNumbers(text, batch)) {
                return false;
            }
        } catch (BadValueException _) {
            return false;
        }
        out.appendNumbers(batch);
        return true;
    }

    private void readOneByOne(CopyBlock block, ColumnBatch batch, String charset) {
        byte[] text = block.bytes;
        for (int row = 0, value = 0; row < batch.rows; row++) {
            if (batch.present[row] == 0) {
                out.appendNull();
                continue;
            }
            int start = batch.starts[value];
            int end = batch.ends[value++];
            try {
                if (needsDecoding || reader == null) {
                    readText(text, start, end, charset);
                } else {
                    reader.read(text, start, end);
                }
            } catch (BadValueException e) {
                throw block.refuse(
                        row,
                        ", column %s: %s %s. Fix the row, or make the dump again."
                                .formatted(
                                        name, hasher == null ? quote(text, start, end) : "the value", e.getMessage()));
            }
        }
    }

    private void readText(byte[] text, int start, int end, String charset) {
        if (CopyText.isPlain(text, start, end)) {
            readValue(text, start, end);
        } else {
            decoded.decode(text, start, end, charset);
            readValue(decoded.bytes, 0, decoded.size);
        }
    }

    private void readValue(byte[] text, int start, int end) {
        if (hasher != null) {
            out.appendString(hasher.hash(text, start, end - start));
        } else if (writesText) {
            out.appendBytes(text, start, end - start);
        }
        if (reader != null) {
            reader.read(text, start, end);
        }
    }

    private static String quote(byte[] text, int start, int end) {
        String shown = new String(text, start, Math.min(end - start, QUOTED_BYTES), StandardCharsets.UTF_8);
        return '"' + shown.replaceAll("\\p{Cc}", "\uFFFD") + (end - start > QUOTED_BYTES ? "...\"" : "\"");
    }
}
