package dev.lakelet.files.formats;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Gives a CSV file's lines to a grid, but for the middle of a big file, which goes to the sink in ranges. */
record CsvRows(Dialect dialect, boolean quotesProven, ReadOptions options, Grid grid, RowSink sink) {
    /** @param again opens the text once more, at the same line */
    void read(InputStream text, long firstLine, IOSupplier<InputStream> again) throws IOException {
        RangeCutter cutter = new RangeCutter(text, dialect);
        CsvScanner scanner = new CsvScanner(dialect);
        scanner.nextLine = firstLine;
        TextRange range = new TextRange();
        boolean tried = false;
        while (scanner.nextLine <= options.lastLine() && cutter.next(range, RowRanges.headBytes(sink), 0)) {
            add(scanner.over(range));
            TableBody body = grid.body();
            if (body == null || tried) {
                continue;
            }
            tried = true;
            Optional<CsvSplitter.Expected> expected = RowRanges.suit(sink, cutter) ? body.pause() : Optional.empty();
            if (expected.isPresent()) {
                RowRanges ranges = new RowRanges(
                        new RowRanges.Source(
                                again, cutter.position, cutter.position / scanner.nextLine, dialect, options),
                        expected.get().columns(),
                        part -> new CsvSplitter(
                                part, dialect, expected.get(), options, quotesProven, line -> inspect(line, body)),
                        sink.rangeBytes());
                sink.ranges(ranges);
                body.resume(ranges.tally());
                scanner.nextLine += ranges.tally().lines();
                add(scanner.over(ranges.tail()));
                return;
            }
        }
    }

    private void add(CsvScanner scanner) throws IOException {
        while (scanner.next(options.lastLine())) {
            GridLine row = scanner.gridLine();
            if (scanner.spansLines() && !quotesProven) {
                requireNoRowsInside(row);
            }
            grid.add(row);
        }
    }

    private void inspect(GridLine line, TableBody body) {
        if (body.mayBeNoRow(line)) {
            throw new IrregularFileException();
        }
        if (!quotesProven) {
            requireNoRowsInside(line);
        }
    }

    /**
     * Two stray quotes make one cell of all the rows between them. That shows where each line of the cell is as wide as
     * a row, and has its values in the same columns.
     */
    private void requireNoRowsInside(GridLine row) {
        String separator = String.valueOf(dialect.separator);
        List<GridLine> lines = new ArrayList<>();
        row.cells.stream()
                .map(String::valueOf)
                .collect(Collectors.joining(separator))
                .lines()
                .filter(line -> !line.isBlank())
                .forEach(line -> lines.add(new GridLine(
                        row.number + lines.size(),
                        new ArrayList<@Nullable Object>(List.of(line.split(Pattern.quote(separator), -1))),
                        false)));
        if (lines.size() < 2
                || row.cells.size() < 2
                || lines.stream().anyMatch(it -> it.cells.size() != row.cells.size())) {
            return;
        }
        ColumnLooks looks = new ColumnLooks();
        looks.add(lines.getFirst(), row.cells.size());
        boolean alike = looks.valueColumns().length > 0
                ? lines.stream().filter(looks::misfits).count() * 2 < lines.size()
                : DialectFinder.isSeldomQuoted(dialect) || lines.size() > 3;
        if (alike) {
            throw new Doubt("the quote on line %d may open a cell of several lines, or be plain text."
                            .formatted(row.number))
                    .reading("--quote double", List.of(row))
                    .reading("--quote none", lines)
                    .refusal(sink);
        }
    }
}
