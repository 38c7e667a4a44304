package dev.lakelet.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import org.apache.iceberg.types.Types;

/**
 * Takes one column's values for a {@link TableWriter}. Call the method that names the column's type: for speed, nothing
 * checks that you did. A list is {@link #startList}, its elements, then {@link #endList}; {@link #appendNull} gives a
 * NULL list outside those two and a NULL element between them.
 */
public final class ColumnAppender {
    private final ColumnBuffer buffer;
    private final ColumnValues values;
    private final int wideDecimalBytes;
    private int openLists;
    private int repetition;
    private int entriesAtListStart = -1;
    private int listContinuations;

    ColumnAppender(ColumnBuffer buffer) {
        this.buffer = buffer;
        this.values = buffer.values;
        this.wideDecimalBytes = buffer.shape.holdsBytes() ? buffer.shape.width() : 0;
    }

    public void appendNull() {
        addLevel(2 * openLists);
    }

    public void appendBoolean(boolean value) {
        appendLong(value ? 1 : 0);
    }

    /** An {@code integer}, or a {@code date} as days since 1970. */
    public void appendInt(int value) {
        appendLong(value);
    }

    /** A {@code bigint}, or a {@code timestamp} as microseconds since 1970. */
    public void appendLong(long value) {
        addLevel(2 * openLists + 1);
        values.add(value);
    }

    public void appendFloat(float value) {
        appendLong(Float.floatToIntBits(value));
    }

    public void appendDouble(double value) {
        appendLong(Double.doubleToLongBits(value));
    }

    /** A decimal of any precision, already multiplied by ten to the power of the column's scale. */
    public void appendUnscaled(long value) {
        appendUnscaled(value >> 63, value);
    }

    /** The same, as the halves of a 128-bit two's complement number. It must be within the column's precision. */
    public void appendUnscaled(long high, long low) {
        if (wideDecimalBytes == 0) {
            appendLong(low);
            return;
        }
        addLevel(2 * openLists + 1);
        int highBytes = wideDecimalBytes - Long.BYTES;
        values.data.writeLittleEndian(Long.reverseBytes(high << (Long.SIZE - highBytes * Byte.SIZE)), highBytes);
        values.data.writeLittleEndian(Long.reverseBytes(low), Long.BYTES);
        values.add(values.data.size);
    }

    /** @throws ArithmeticException if the column cannot hold the value exactly */
    public void appendDecimal(BigDecimal value) {
        Types.DecimalType type = (Types.DecimalType) buffer.shape.leaf().type();
        BigDecimal scaled = value.setScale(type.scale());
        if (scaled.precision() > type.precision()) {
            throw new ArithmeticException("A value has more digits than " + type);
        }
        BigInteger unscaled = scaled.unscaledValue();
        appendUnscaled(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
    }

    /** A {@code varbinary}, or a {@code varchar} as valid UTF-8. The bytes are copied. */
    public void appendBytes(byte[] bytes, int offset, int length) {
        addLevel(2 * openLists + 1);
        values.add(bytes, offset, length);
    }

    public void appendString(String value) {
        byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
        appendBytes(bytes, 0, bytes.length);
    }

    /** Takes a batch's numbers. A decimal column must have at most 18 digits. */
    public void appendNumbers(ColumnBatch batch) {
        buffer.addLevels(batch);
        values.addNumbers(batch);
    }

    /** Takes a batch's values as they lie in the bytes. */
    public void appendBytes(ColumnBatch batch, byte[] bytes) {
        buffer.addLevels(batch);
        values.addBytes(batch, bytes);
    }

    public void startList() {
        openLists++;
        entriesAtListStart = buffer.entries;
    }

    public void endList() {
        if (buffer.entries == entriesAtListStart) {
            addLevel(2 * openLists - 1);
        }
        openLists--;
        repetition = openLists;
    }

    private void addLevel(int definition) {
        buffer.addLevel(repetition, definition);
        if (openLists > 0) {
            listContinuations += Integer.signum(repetition);
            repetition = openLists;
        }
    }

    /** How many rows have been appended since {@link #clear}. */
    int rows() {
        return buffer.entries - listContinuations;
    }

    void clear() {
        buffer.clear();
        listContinuations = 0;
    }
}
