package dev.lakelet.files.formats;

import java.util.BitSet;

/** What a table's first rows have in common, against which a later line may stand out. */
final class ColumnLooks {
    private static final int ROWS = 200;

    private final BitSet values = new BitSet();
    private final BitSet words = new BitSet();
    private final BitSet gaps = new BitSet();
    private int[] valueColumns = new int[0];
    private int rows;
    private int fewestFilled = Integer.MAX_VALUE;

    void add(GridLine row, int columns) {
        if (rows < ROWS) {
            rows++;
            fewestFilled = Math.min(fewestFilled, row.filled);
            for (int column = 0; column < columns; column++) {
                Look look = row.look(column);
                (look.isValue() ? values : look == Look.WORDS ? words : gaps).set(column);
            }
            valueColumns = values.stream().filter(column -> !words.get(column)).toArray();
        }
    }

    boolean isEmpty() {
        return rows == 0;
    }

    /** The columns that have values and no words. */
    int[] valueColumns() {
        return valueColumns;
    }

    boolean hasValuesIn(int column) {
        return values.get(column);
    }

    /** Whether the line has words in one of the {@link #valueColumns}. */
    boolean misfits(GridLine line) {
        for (int column : valueColumns) {
            if (line.look(column) == Look.WORDS) {
                return true;
            }
        }
        return false;
    }

    /** Whether the line has a value in a column that has had only words. */
    boolean hasValueAmongWords(GridLine line) {
        return line.any(column ->
                words.get(column) && !values.get(column) && line.look(column).isValue());
    }

    /** Whether the line leaves out a cell that every row has. */
    boolean lacksCell(GridLine line) {
        for (int column = 0; column < Math.max(values.length(), words.length()); column++) {
            if (!gaps.get(column) && !line.fills(column)) {
                return true;
            }
        }
        return false;
    }

    /** The columns that every row fills. */
    BitSet fullColumns() {
        BitSet full = new BitSet();
        full.or(values);
        full.or(words);
        full.andNot(gaps);
        return full;
    }

    boolean isSparserThanAll(GridLine line) {
        return line.filled < fewestFilled;
    }
}
