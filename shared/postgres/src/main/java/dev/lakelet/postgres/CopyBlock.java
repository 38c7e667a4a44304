package dev.lakelet.postgres;

import dev.lakelet.RefusedException;
import dev.lakelet.parquet.ColumnBatch;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Reads COPY text a block of whole rows at a time, and finds where every field in the block ends. */
final class CopyBlock {
    /** Small enough to stay in the processor's cache while each column takes its turn over it. */
    private static final int USUAL_BYTES = 128 << 10;

    private static final int FIRST_BYTES = 4 << 10;
    private static final int LONGEST_ROW = 256 << 20;

    /** Bytes are searched this many at a time, one for each bit of a long. */
    private static final int STRIDE = Long.SIZE;

    byte[] bytes = new byte[FIRST_BYTES + STRIDE];

    /** Where each field's tab or line feed is, row after row, behind a -1 that stands for the one before the block. */
    int[] ends = new int[2 * STRIDE];

    int rows;
    final int fields;

    private final ColumnBatch batch = new ColumnBatch();
    private final InputStream in;
    private final CopyLayout layout;
    private long line;
    private int size;
    private int used;
    private boolean ended;

    CopyBlock(InputStream in, CopyLayout layout) {
        this.in = in;
        this.layout = layout;
        // A row without columns is an empty line, which is one empty field.
        this.fields = Math.max(1, layout.fields().size());
        this.line = layout.firstLine();
        ends[0] = -1;
    }

    /** False when no rows are left. */
    boolean next() throws IOException {
        line += rows;
        rows = 0;
        while (rows == 0) {
            if (ended) {
                if (used < size) {
                    throw refuse(0, ": the data ends in the middle of a row. The file is truncated: send it again.");
                }
                return false;
            }
            fill();
            split();
        }
        return true;
    }

    /** Finds one field of each row. It does not branch on NULLs, which come at random. */
    ColumnBatch column(int field) {
        batch.start(rows);
        byte[] text = bytes;
        int[] separators = ends;
        boolean last = field == fields - 1;
        int values = 0;
        for (int row = 0, index = field; row < rows; row++, index += fields) {
            int start = separators[index] + 1;
            int end = separators[index + 1];
            // COPY escapes every carriage return in a value, so a bare one is half of a Windows line end.
            if (last && end > start && text[end - 1] == '\r') {
                end--;
            }
            int unlikeNull = (text[start] ^ '\\') | (text[start + 1] ^ 'N') | ((end - start) ^ 2);
            int present = (unlikeNull | -unlikeNull) >>> 31;
            batch.present[row] = (byte) present;
            batch.starts[values] = start;
            batch.ends[values] = end;
            values += present;
        }
        batch.values = values;
        return batch;
    }

    RefusedException refuse(int row, String problem) {
        return new RefusedException(layout.label() + ", " + layout.unit() + " " + (line + row) + problem);
    }

    private void fill() throws IOException {
        int capacity = bytes.length - STRIDE;
        int left = size - used;
        if (left == LONGEST_ROW) {
            throw refuse(0, ": the row is longer than 256 MB, which is the limit. Leave its table out of the source.");
        }
        boolean grow = left == capacity || (size == capacity && capacity < USUAL_BYTES);
        byte[] target = grow ? new byte[2 * capacity + STRIDE] : bytes;
        System.arraycopy(bytes, used, target, 0, left);
        bytes = target;
        size = left;
        used = 0;
        readToEndOfRow();
        Arrays.fill(bytes, size, size + STRIDE, (byte) 0);
    }

    /** Reads no more than a usual block beyond one, since the room that a huge row left could hold millions of rows. */
    private void readToEndOfRow() throws IOException {
        int capacity = bytes.length - STRIDE;
        int from;
        do {
            from = size;
            int wanted = Math.min(USUAL_BYTES, capacity - from);
            size += in.readNBytes(bytes, from, wanted);
            ended = size - from < wanted;
        } while (!ended && size < capacity && !hasEndOfRow(from));
    }

    private boolean hasEndOfRow(int from) {
        for (int position = from; position < size; position++) {
            if (bytes[position] == '\n' && !isEscaped(position)) {
                return true;
            }
        }
        return false;
    }

    private void split() {
        int count = 1;
        for (int base = 0; base < size; base += STRIDE) {
            if (count + STRIDE > ends.length) {
                ends = Arrays.copyOf(ends, ends.length * 2);
            }
            count = addEnds(base, count);
            if (count - 1 - rows * fields > fields + STRIDE) {
                throw wrongFieldCount("more than " + fields);
            }
        }
        used = ends[rows * fields] + 1;
    }

    private int addEnds(int base, int countBefore) {
        byte[] text = bytes;
        int count = countBefore;
        for (long found = separators(text, base); found != 0; found &= found - 1) {
            int position = base + Long.numberOfTrailingZeros(found);
            if (position > 0 && text[position - 1] == '\\' && isEscaped(position)) {
                continue;
            }
            ends[count++] = position;
            if (text[position] == '\n') {
                int inRow = count - 1 - rows * fields;
                if (inRow != fields) {
                    throw wrongFieldCount(Integer.toString(inRow));
                }
                rows++;
            }
        }
        return count;
    }

    /** A bit for each of the 64 bytes from {@code base} on that is a tab or a line feed. */
    private static long separators(byte[] text, int base) {
        long found = 0;
        for (int offset = 0; offset < STRIDE; offset += Long.BYTES) {
            long word = (long) CopyText.WORDS.get(text, base + offset);
            long low = word & ~CopyText.HIGH_BITS;
            long fromTab = low + (0x80 - '\t') * CopyText.ONES;
            long pastLineFeed = low + (0x80 - '\n' - 1) * CopyText.ONES;
            long hits = fromTab & ~(pastLineFeed | word) & CopyText.HIGH_BITS;
            // The multiplication gathers the eight high bits in the top byte.
            found |= ((hits * 0x0002040810204081L) >>> 56) << offset;
        }
        return found;
    }

    private boolean isEscaped(int position) {
        int first = position;
        while (first > 0 && bytes[first - 1] == '\\') {
            first--;
        }
        return (position - first) % 2 == 1;
    }

    private RefusedException wrongFieldCount(String found) {
        return refuse(
                rows,
                ": the row has %s fields, but %d columns were declared. Fix the row, or make the dump again."
                        .formatted(found, layout.fields().size()));
    }
}
