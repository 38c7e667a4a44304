package dev.lakelet.parquet;

import java.util.Arrays;

/** The rows of one column that are waiting to become a page: Parquet's levels, and the values that are present. */
final class ColumnBuffer {
    private static final int OBJECT_OVERHEAD = 192;
    private static final int MOST_KEPT_BYTES = 32 << 20;

    final ColumnShape shape;
    final ColumnValues values = new ColumnValues();

    /** For each entry, the repetition level in the high byte and the definition level in the low one. */
    char[] levels = new char[4];

    int entries;

    ColumnBuffer(ColumnShape shape) {
        this.shape = shape;
    }

    static int repetition(char level) {
        return level >>> Byte.SIZE;
    }

    static int definition(char level) {
        return level & 0xFF;
    }

    void addLevel(int repetition, int definition) {
        if (entries == levels.length) {
            levels = Arrays.copyOf(levels, entries * 2);
        }
        levels[entries++] = (char) (repetition << Byte.SIZE | definition);
    }

    void addLevels(ColumnBatch batch) {
        if (entries + batch.rows > levels.length) {
            levels = Arrays.copyOf(levels, Math.max(entries + batch.rows, entries * 2));
        }
        if (batch.values == batch.rows) {
            Arrays.fill(levels, entries, entries + batch.rows, (char) 1);
        } else {
            for (int row = 0; row < batch.rows; row++) {
                levels[entries + row] = (char) batch.present[row];
            }
        }
        entries += batch.rows;
    }

    /** Copies each row to the buffer that stands at its index. */
    void scatter(ColumnBuffer[] targets) {
        int present = shape.present();
        boolean bytes = shape.holdsBytes();
        int row = -1;
        int value = 0;
        for (int entry = 0; entry < entries; entry++) {
            char level = levels[entry];
            if (repetition(level) == 0) {
                row++;
            }
            ColumnBuffer target = targets[row];
            target.addLevel(repetition(level), definition(level));
            if (definition(level) != present) {
                continue;
            }
            if (bytes) {
                target.values.addBytesOf(values, value++);
            } else {
                target.values.add(values.numbers[value++]);
            }
        }
    }

    long size() {
        return (long) entries * Character.BYTES + (long) values.count * Long.BYTES + values.data.size;
    }

    long memory() {
        return OBJECT_OVERHEAD + (long) levels.length * Character.BYTES + values.memory();
    }

    void clear() {
        entries = 0;
        values.count = 0;
        values.data.size = 0;
        if (values.data.bytes.length > MOST_KEPT_BYTES) {
            values.data.bytes = new byte[ByteSink.SPARE];
        }
    }
}
