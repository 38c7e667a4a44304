package dev.lakelet.files.formats;

import dev.lakelet.RefusedException;
import dev.lakelet.files.values.Profiler;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a grid's rows to a sink. A CSV file's are held to its header's width, since one stray separator moves values into
 * the wrong columns. In a worksheet, a cell beyond the header starts a column without a name.
 */
final class RowSender {
    /** Whether spaces around cells are layout, as they are where they follow the header's separators. */
    private final boolean trims;

    private final GridLine header;
    private final int width;
    private final Profiler.TextMeaning textMeaning;
    private final ReadOptions options;
    private final RowSink sink;

    private GridLine last;
    private int columns;
    private boolean sawExact;
    private long firstLonger;
    private long firstShorter;
    private long shorter;

    RowSender(GridLine header, int width, Profiler.TextMeaning textMeaning, ReadOptions options, RowSink sink) {
        this.header = header;
        this.width = width;
        this.textMeaning = textMeaning;
        this.options = options;
        this.sink = sink;
        this.last = header;
        long padded = header.columns(column ->
                        column > 0 && String.valueOf(header.cells.get(column)).startsWith(" "))
                .count();
        this.trims = options.trim() || (width > 0 && padded > 0 && padded * 2 > header.extent - 1);
        addColumns(header.extent);
    }

    void send(GridLine row) {
        if (width > 0) {
            checkWidth(row);
        }
        addColumns(row.extent);
        List<@Nullable Object> cells = new ArrayList<>(row.cells.subList(0, Math.min(row.cells.size(), columns)));
        for (int column = 0; column < cells.size(); column++) {
            if (cells.get(column) instanceof String text) {
                String kept = trims ? text.strip() : text;
                boolean none = kept.isEmpty()
                        || (!options.nulls().isEmpty() && options.nulls().contains(kept.strip()));
                cells.set(column, none ? null : kept);
            }
        }
        last = row;
        sink.row(cells);
    }

    /** What further rows are like if they are like those so far, which must all have had every cell. */
    Optional<CsvSplitter.Expected> expected(ColumnLooks looks, List<GridLine> titles, int summed) {
        int probe = IntStream.of(looks.valueColumns())
                .filter(column -> last.fills(column) && last.text(column).charAt(0) <= '9')
                .findFirst()
                .orElse(-1);
        List<String> names = Stream.concat(Stream.of(header), titles.stream())
                .filter(line -> line.filled > 0)
                .map(line -> String.valueOf(line.cells.getFirst()))
                .distinct()
                .toList();
        return shorter > 0 || last.number == header.number
                ? Optional.empty()
                : Optional.of(new CsvSplitter.Expected(
                        last.cells.size(), columns, probe, summed, names, trims, looks.fullColumns()));
    }

    /** @param atEnd whether the last row is the file's last, and so shows by being short that the file was cut */
    void finish(boolean atEnd) {
        if (atEnd && shorter == 1 && firstShorter == last.number) {
            throw new RefusedException(("line %d, the last, has %d of the header's %d cells. If the file was cut short,"
                            + " send all of it. If not, give --data-to %1$d to load the line, or --data-to %d to leave it out.")
                    .formatted(last.number, last.cells.size(), named(), last.number - 1));
        }
        if (shorter > 0) {
            sink.note("%d row(s) have fewer cells than the header, the first on line %d. The rest are NULL."
                    .formatted(shorter, firstShorter));
        }
    }

    /** Empty cells past the header are harmless only where every row has them. */
    private void checkWidth(GridLine row) {
        int cells = row.cells.size();
        firstLonger = row.extent > width || (cells > width && firstLonger == 0) ? row.number : firstLonger;
        sawExact |= cells == width;
        if (row.extent > width || (sawExact && firstLonger > 0)) {
            throw new RefusedException(
                    ("line %d has more cells than the header's %d. Put quotes around any value that holds"
                                    + " the separator. Or, if the file was misread, give --header, --data-to, --separator or"
                                    + " --quote; the definition's keys are `header`, `separator` and `quote`.")
                            .formatted(firstLonger, width));
        }
        if (cells < named() && shorter++ == 0) {
            firstShorter = row.number;
        }
    }

    private int named() {
        return header.filled == 0 ? width : header.extent;
    }

    private void addColumns(int count) {
        for (; columns < count; columns++) {
            sink.column(header.text(columns), new Profiler(textMeaning));
        }
    }
}
