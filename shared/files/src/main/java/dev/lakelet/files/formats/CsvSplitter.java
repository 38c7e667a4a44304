package dev.lakelet.files.formats;

import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Finds the cells in a range of a CSV file, and gives the same as {@link RowSender} would. */
final class CsvSplitter implements RowRanges.Splitter {
    /**
     * What the file's first rows have shown.
     *
     * @param width the cells in a row, of which those past {@code columns} are empty
     * @param probe a column whose cells start with no letter, or -1
     * @param summed a column whose sum is needed to know a total, or -1
     * @param names the first cells of the header and of the titles
     * @param full the columns that they all fill
     */
    record Expected(int width, int columns, int probe, int summed, List<String> names, boolean trims, BitSet full) {}

    /** Its first byte. */
    private static final byte BYTE_ORDER_MARK = (byte) 0xEF;

    private final TextRange range;
    private final CsvScanner scanner;
    private final Expected expected;
    private final byte[][] names;
    private final byte[][] nulls;
    private final boolean quotesProven;
    private final Consumer<GridLine> inspector;
    private long rows;
    private double sum;

    /** @param inspector is shown each line that may be no row, and throws if it is none */
    CsvSplitter(
            TextRange range,
            Dialect dialect,
            Expected expected,
            ReadOptions options,
            boolean quotesProven,
            Consumer<GridLine> inspector) {
        this.range = range;
        this.scanner = new CsvScanner(dialect).over(range);
        this.expected = expected;
        this.names = utf8(expected.names());
        this.nulls = utf8(options.nulls());
        this.quotesProven = quotesProven;
        this.inspector = inspector;
    }

    @Override
    public void fill(CellBlock block) throws CharacterCodingException {
        while (!block.isFull() && scanner.next(Long.MAX_VALUE)) {
            add(block);
        }
    }

    @Override
    public RowRanges.Tally tally() {
        return new RowRanges.Tally(rows, scanner.nextLine - 1, scanner.gaps, sum);
    }

    private void add(CellBlock block) throws CharacterCodingException {
        int[] bounds = scanner.bounds;
        if (scanner.cells != expected.width()) {
            throw new IrregularFileException();
        }
        for (int column = block.columns; column < scanner.cells; column++) {
            if (bounds[2 * column] < bounds[2 * column + 1]) {
                throw new IrregularFileException();
            }
        }
        boolean lacksCell = false;
        int first = block.rows++ * block.columns;
        for (int column = 0; column < block.columns; column++) {
            int start = bounds[2 * column];
            int end = bounds[2 * column + 1];
            block.starts[first + column] = start == end ? -1 : start;
            block.ends[first + column] = end;
            if ((start == end || (start + 1 == end && range.bytes[start] == ' '))
                    && expected.full().get(column)) {
                lacksCell = true;
            }
        }
        rows++;
        if (expected.summed() >= 0) {
            sum += amount(bounds[2 * expected.summed()], bounds[2 * expected.summed() + 1]);
        }
        if ((lacksCell && !startsWithDigit(bounds))
                || mayBeCalledTotal(bounds)
                || mayBeNames(bounds)
                || (scanner.spansLines() && !quotesProven)) {
            inspector.accept(scanner.gridLine());
        }
        if (expected.trims() || nulls.length > 0) {
            for (int cell = first; cell < first + block.columns; cell++) {
                tidy(block, cell);
            }
        }
    }

    /** Reads a number quickly and roughly: a total that it suggests is then tried row by row. */
    private double amount(int start, int end) {
        double digits = 0;
        double scale = 0;
        int sign = 1;
        byte mark = 0;
        for (int at = start; at < end; at++) {
            byte letter = range.bytes[at];
            if (letter >= '0' && letter <= '9') {
                digits = 10 * digits + letter - '0';
                scale *= 10;
            } else if (letter == '.' || letter == ',') {
                mark = letter;
                scale = 1;
            } else if (letter == '-' || letter == '(') {
                sign = -1;
            }
        }
        return sign * (mark == 0 || (mark == ',' && scale == 1000) ? digits : digits / scale);
    }

    private boolean startsWithDigit(int[] bounds) {
        return bounds[0] < bounds[1] && range.bytes[bounds[0]] >= '0' && range.bytes[bounds[0]] <= '9';
    }

    /** A total's label is in the first cell that is filled, or in the next. */
    private boolean mayBeCalledTotal(int[] bounds) {
        int last = 2 * (scanner.cells - 1);
        int at = 0;
        while (at < last && bounds[at] == bounds[at + 1]) {
            at += 2;
        }
        return TotalWords.mayBeIn(range.bytes, bounds[at], bounds[at + 1])
                || (at < last && TotalWords.mayBeIn(range.bytes, bounds[at + 2], bounds[at + 3]));
    }

    private boolean mayBeNames(int[] bounds) {
        int probe = 2 * expected.probe();
        if (range.bytes[bounds[0]] == BYTE_ORDER_MARK || isAmong(names, bounds[0], bounds[1])) {
            return true;
        }
        if (probe < 0) {
            return scanner.isAfterBlank();
        }
        int at = bounds[probe];
        while (at < bounds[probe + 1] && range.bytes[at] == ' ') {
            at++;
        }
        return at == bounds[probe + 1] ? scanner.isAfterBlank() : (range.bytes[at] & 0xFF) > '9';
    }

    private void tidy(CellBlock block, int cell) throws CharacterCodingException {
        int start = block.starts[cell];
        int end = block.ends[cell];
        if (start < 0) {
            return;
        }
        if (range.bytes[start] <= ' ' || range.bytes[end - 1] <= ' ') {
            String text = range.text(start, end);
            start = end - text.stripLeading().getBytes(StandardCharsets.UTF_8).length;
            end = start + text.strip().getBytes(StandardCharsets.UTF_8).length;
        }
        if (expected.trims()) {
            block.starts[cell] = start == end ? -1 : start;
            block.ends[cell] = end;
        }
        if (isAmong(nulls, start, end)) {
            block.starts[cell] = -1;
        }
    }

    private boolean isAmong(byte[][] texts, int start, int end) {
        for (byte[] text : texts) {
            if (Arrays.equals(range.bytes, start, end, text, 0, text.length)) {
                return true;
            }
        }
        return false;
    }

    private static byte[][] utf8(Collection<String> texts) {
        return texts.stream().map(it -> it.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
    }
}
