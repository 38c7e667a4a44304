package dev.lakelet.parquet;

/** Some rows of one column that is no list, for a {@link ColumnAppender} to take at once. Its arrays are filled directly. */
public final class ColumnBatch {
    public int rows;

    /** For each row, 1 if it has a value and 0 if it is NULL. */
    public byte[] present = new byte[0];

    /** How many rows have a value. The arrays below have a place for each of those only. */
    public int values;

    /** Where each value's text lies in some bytes. */
    public int[] starts = new int[0];

    public int[] ends = new int[0];

    /** Each value as {@link ColumnAppender#appendLong} would take it. */
    public long[] numbers = new long[0];

    /** Makes room for so many rows, and keeps none. */
    public void start(int count) {
        rows = count;
        values = 0;
        if (present.length < count) {
            present = new byte[2 * count];
            starts = new int[2 * count];
            ends = new int[2 * count];
            numbers = new long[2 * count];
        }
    }
}
