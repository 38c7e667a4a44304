package dev.lakelet.parquet;

import java.util.Arrays;

/**
 * The distinct values of one column in one row group, until there are too many for a dictionary to save space. Each has
 * a key of two longs. That is the whole of a number or of a short run of bytes, and the hash of a longer run.
 */
final class Dictionary {
    private static final int MOST_BYTES = 1 << 20;
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    /** A search this long means values that were made to collide, and the column does without a dictionary. */
    private static final int MOST_PROBES = 128;

    /** So small a table is kept nearly empty, since a second probe costs more than the room does. */
    private static final int FEW_SLOTS = 1024;

    /** In bytes. The key's last byte holds the length. */
    private static final int LONGEST_IN_A_KEY = 2 * Long.BYTES - 1;

    /** The second half of a hashed value's key, which no length gives. */
    private static final long HASHED = -1;

    final ColumnValues entries = new ColumnValues();
    private final boolean holdsBytes;
    private long[] keys = new long[8];

    /** Open addressing: an entry's index plus one, or 0 where free. */
    private int[] slots = new int[16];

    private int mostEntries;

    Dictionary(boolean holdsBytes) {
        this.holdsBytes = holdsBytes;
    }

    /**
     * Finds each value's index, adding those that are new. False if too many were: the entries are then as they were
     * before, and this method must not be called again.
     */
    boolean index(ColumnValues page, long[] indexes) {
        int countBefore = entries.count;
        int sizeBefore = entries.data.size;
        // Numbers have a compact encoding of their own, so they must repeat more often than text to gain.
        mostEntries = countBefore + page.count / (holdsBytes ? 2 : 8);
        boolean pays = holdsBytes ? indexBytes(page, indexes) : indexNumbers(page, indexes);
        if (!pays) {
            entries.count = countBefore;
            entries.data.size = sizeBefore;
            keys = new long[0];
            slots = new int[0];
        }
        return pays;
    }

    long memory() {
        return entries.memory() + (long) keys.length * Long.BYTES + (long) slots.length * Integer.BYTES;
    }

    private boolean indexNumbers(ColumnValues page, long[] indexes) {
        int index = 0;
        for (int i = 0; i < page.count && index >= 0; i++) {
            index = find(page.numbers[i], 0, page, i);
            indexes[i] = index;
        }
        return index >= 0;
    }

    private boolean indexBytes(ColumnValues page, long[] indexes) {
        byte[] bytes = page.data.bytes;
        int index = 0;
        for (int i = 0, start = 0; i < page.count && index >= 0; i++) {
            int length = page.end(i) - start;
            if (length <= LONGEST_IN_A_KEY) {
                long second = ByteSink.head(bytes, start + Long.BYTES, Math.max(0, length - Long.BYTES));
                index = find(ByteSink.head(bytes, start, length), second | (long) length << 56, page, i);
            } else {
                index = search(hash(bytes, start, length), HASHED, page, i);
            }
            indexes[i] = index;
            start += length;
        }
        return index >= 0;
    }

    /** For a key that is the whole value, which mostly stands in the first place tried. */
    private int find(long first, long second, ColumnValues page, int value) {
        int index = slots[slot(first, second)] - 1;
        return index >= 0 && hasKey(index, first, second) ? index : search(first, second, page, value);
    }

    /** Negative if the dictionary no longer pays. */
    private int search(long first, long second, ColumnValues page, int value) {
        int slot = slot(first, second);
        for (int probe = 0; probe < MOST_PROBES; probe++, slot = next(slot)) {
            int index = slots[slot] - 1;
            if (index < 0) {
                return add(slot, first, second, page, value);
            }
            if (hasKey(index, first, second) && (second != HASHED || holds(index, page, value))) {
                return index;
            }
        }
        return -1;
    }

    private boolean hasKey(int index, long first, long second) {
        return keys[2 * index] == first && keys[2 * index + 1] == second;
    }

    private boolean holds(int index, ColumnValues page, int value) {
        return Arrays.equals(
                entries.data.bytes,
                entries.start(index),
                entries.end(index),
                page.data.bytes,
                page.start(value),
                page.end(value));
    }

    private int add(int slot, long first, long second, ColumnValues page, int value) {
        int index = entries.count;
        if (holdsBytes) {
            entries.addBytesOf(page, value);
        } else {
            entries.add(first);
        }
        if (entries.count > mostEntries || entries.data.size + (long) entries.count * Long.BYTES > MOST_BYTES) {
            return -1;
        }
        if (2 * index == keys.length) {
            keys = Arrays.copyOf(keys, 2 * keys.length);
        }
        keys[2 * index] = first;
        keys[2 * index + 1] = second;
        slots[slot] = index + 1;
        if (entries.count * (slots.length < FEW_SLOTS ? 16 : 3) > slots.length) {
            grow();
        }
        return index;
    }

    private void grow() {
        slots = new int[slots.length * 2];
        for (int index = 0; index < entries.count; index++) {
            int slot = slot(keys[2 * index], keys[2 * index + 1]);
            while (slots[slot] != 0) {
                slot = next(slot);
            }
            slots[slot] = index + 1;
        }
    }

    private int slot(long first, long second) {
        return (int) (mix(first + second * SCRAMBLE) >>> Integer.SIZE) & (slots.length - 1);
    }

    private int next(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    /** The last eight bytes overlap those before, which saves a loop over single bytes. */
    private static long hash(byte[] bytes, int start, int length) {
        long hash = length;
        int last = start + length - Long.BYTES;
        for (int position = start; position < last; position += Long.BYTES) {
            hash = mix(hash ^ (long) ByteSink.WORDS.get(bytes, position));
        }
        return mix(hash ^ (long) ByteSink.WORDS.get(bytes, last));
    }

    /** Both halves of the product, so that every bit of the value counts in every bit of the result. */
    private static long mix(long value) {
        return (value * SCRAMBLE) ^ Math.multiplyHigh(value, SCRAMBLE);
    }
}
