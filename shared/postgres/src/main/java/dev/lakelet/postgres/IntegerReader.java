package dev.lakelet.postgres;

import dev.lakelet.parquet.ColumnBatch;
import java.nio.charset.StandardCharsets;

/** Reads smallint, integer and bigint. */
record IntegerReader(ColumnSink sink, String name, long largest) implements ValueReader {
    private static final int SAFE_DIGITS = 18;

    @Override
    public void read(byte[] text, int start, int end) {
        sink.appendLong(value(text, start, end));
    }

    @Override
    public boolean readNumbers(byte[] text, ColumnBatch batch) {
        for (int i = 0; i < batch.values; i++) {
            batch.numbers[i] = value(text, batch.starts[i], batch.ends[i]);
        }
        return true;
    }

    private long value(byte[] text, int start, int end) {
        boolean negative = text[start] == '-';
        int first = negative || text[start] == '+' ? start + 1 : start;
        if (first >= end) {
            throw invalid();
        }
        long value = 0;
        // The odd digits go first, so that each later word is full.
        for (int at = first, count = ((end - first - 1) & 7) + 1; at < end; at += count, count = Long.BYTES) {
            long word = DigitWords.at(text, at);
            if (DigitWords.count(word) < count) {
                throw invalid();
            }
            value = value * 100_000_000 + DigitWords.value(word, count);
        }
        if (end - first > SAFE_DIGITS) {
            value = readLong(text, start, end);
        } else if (negative) {
            value = -value;
        }
        if (value > largest || value < -largest - 1) {
            throw outOfRange();
        }
        return value;
    }

    private long readLong(byte[] text, int start, int end) {
        try {
            return Long.parseLong(new String(text, start, end - start, StandardCharsets.ISO_8859_1));
        } catch (NumberFormatException _) {
            throw outOfRange();
        }
    }

    private BadValueException invalid() {
        return new BadValueException("is not a valid " + name);
    }

    private BadValueException outOfRange() {
        return new BadValueException("is out of range for " + name);
    }
}
