package dev.lakelet.files.formats;

import dev.lakelet.RefusedException;
import dev.lakelet.files.values.Profiler;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the lines below a header that are rows. It holds back the last line that is like a row and all that follow
 * it, since they may turn out to be a total and remarks.
 */
final class TableBody {
    static final GridLine NO_NAMES = new GridLine(0, List.of(), false);

    private static final int MOST_HELD = 100;
    private static final int MOST_BELOW_TOTAL = 4;

    private final List<GridLine> titles;
    private final GridLine header;
    private final int width;
    private final ReadOptions options;
    private final RowSink sink;
    private final RowSender sender;
    private final ColumnLooks looks = new ColumnLooks();
    private final List<GridLine> held = new ArrayList<>();
    private final List<GridLine> pageTop = new ArrayList<>();
    private final List<GridLine> firstRows = new ArrayList<>();
    private final Totals totals;
    private final Subtotals subtotals;

    private GridLine previous;
    private GridLine lastRow = NO_NAMES;
    private long lines;
    private long rows;
    private long gaps;
    private long repeats;

    /** The last row before some that were read in ranges, and that the totals therefore lack. */
    private @Nullable GridLine beforeRanges;

    /**
     * @param titles the lines above the header
     * @param width the cells that a CSV file's rows have, or 0 for a worksheet
     */
    TableBody(
            List<GridLine> titles,
            GridLine header,
            int width,
            Profiler.TextMeaning textMeaning,
            ReadOptions options,
            RowSink sink) {
        this.titles = titles;
        this.header = header;
        this.width = width;
        this.options = options;
        this.sink = sink;
        this.sender = new RowSender(header, width, textMeaning, options, sink);
        this.totals = new Totals(looks, options.notTotals());
        this.subtotals = new Subtotals(totals, header, options, sink);
        this.previous = header;
    }

    /** Takes the first lines, which show whether the table has subtotals. */
    void start(List<GridLine> first) {
        totals.foresee(first);
        first.forEach(this::add);
    }

    void add(GridLine line) {
        if (options.onlyRows()) {
            sender.send(line);
            return;
        }
        if (header.extent > 1 && line.repeats(header)) {
            repeats += 1 + pageTop.size();
            pageTop.clear();
        } else if (repeatsTitle(line)) {
            repeats++;
        } else if (resemblesTitle(line) && pageTop.size() < titles.size()) {
            pageTop.add(line);
        } else {
            takePageTop();
            take(line);
        }
    }

    /** No header followed these lines, so they start no page. */
    private void takePageTop() {
        pageTop.forEach(this::take);
        pageTop.clear();
    }

    private void take(GridLine line) {
        // If the first row after the ranges has other kinds of cells, a second table may have started in them.
        if (beforeRanges != null
                && (totals.mayBeSubtotalOfMore(line) || (held.isEmpty() && looks.hasValueAmongWords(line)))) {
            throw new IrregularFileException();
        }
        if (line.number == header.number + 1
                && header.filled > 1
                && options.dataFrom() == null
                && line.isRule()
                && (line.filled > 1 || line.cells.size() < width)) {
            sink.note("Line " + line.number + " underlines the header, and was left out.");
            return;
        }
        if (header.filled > 1 && previous.isRule() && totals.isLabelled(line) && held.remove(previous)) {
            sink.note("Line " + previous.number + " is a rule above a total, and was left out.");
        }
        if (options.header() == null && lines > 1) {
            requireNoHeader(previous, line);
        }
        previous = line;
        gaps += line.afterBlank && lines > 0 ? 1 : 0;
        lines++;
        if (options.dataFrom() != null && line.number < options.dataFrom()) {
            return;
        }
        if (held.size() == 1 && looks.isEmpty()) {
            release(1);
        }
        if (isLikeRow(line) || held.size() == MOST_HELD) {
            release(held.size());
        }
        held.add(line);
    }

    /** Sends the last line and tells what more rows must be like, if all lines so far have been plain rows. */
    Optional<CsvSplitter.Expected> pause() {
        if (subtotals.occur()
                || repeats + pageTop.size() > 0
                || held.size() != 1
                || !isLikeRow(held.getFirst())
                || totals.isLabelled(held.getFirst())
                || options.dataTo() != null
                || !options.totals().given().isEmpty()
                || sender.expected(looks, titles, -1).isEmpty()) {
            return Optional.empty();
        }
        release(1);
        beforeRanges = lastRow;
        return Optional.of(
                sender.expected(looks, titles, totals.chooseSummed(lastRow)).orElseThrow(IrregularFileException::new));
    }

    /** Goes on after a {@link #pause}. */
    void resume(RowRanges.Tally ranges) {
        rows += ranges.rows();
        lines += ranges.rows();
        gaps += ranges.gaps();
        totals.skip(ranges);
    }

    /** Whether a line in a range may be a header, a title or a subtotal. Any thread may ask. */
    boolean mayBeNoRow(GridLine line) {
        return line.repeats(header)
                || repeatsTitle(line)
                || totals.mayBeSubtotalOfMore(line)
                || (line.filled > 1 && !line.hasValues() && line.isDistinct() && looks.misfits(line));
    }

    void finish() {
        takePageTop();
        if (options.dataTo() == null) {
            judgeEnd();
        }
        if (beforeRanges != null && (subtotals.occur() || lastRow.number == beforeRanges.number)) {
            throw new IrregularFileException();
        }
        release(held.size());
        if (options.dataFrom() == null && totals.startsWithTotal()) {
            throw new Doubt("line %d may be a row, or the total of the rows below it."
                            .formatted(firstRows.getFirst().number))
                    .reading("--data-from " + firstRows.getFirst().number, header, firstRows)
                    .reading("--data-from " + firstRows.getLast().number, header, firstRows.subList(1, 2))
                    .refusal(sink);
        }
        subtotals.finish(rows);
        sender.finish(options.dataTo() == null);
        if (repeats > 0) {
            sink.note("%d line(s) that repeat the header%s were left out."
                    .formatted(repeats, titles.isEmpty() ? "" : " or a line above it"));
        }
    }

    /** A report prints its title again on each page. */
    private boolean repeatsTitle(GridLine line) {
        return line.filled < header.filled && titles.stream().anyMatch(line::repeats);
    }

    /** Whether it is a title with other digits, as the next page's number gives it. */
    private boolean resemblesTitle(GridLine line) {
        return line.filled < header.filled && titles.stream().anyMatch(line::differsOnlyInDigits);
    }

    private boolean isLikeRow(GridLine line) {
        return (line.filled > 1 || header.filled == 1)
                && line.cells.size() >= Math.min(width, header.extent)
                && !looks.misfits(line)
                && !(line.afterBlank && Footer.isSigned(line))
                && !(looks.isSparserThanAll(line) && (line.afterBlank || held.size() > 1));
    }

    /** Names over values start another table where there are many, or where a gap or a change of columns goes with them. */
    private void requireNoHeader(GridLine line, GridLine next) {
        if (line.filled < 2 || next.afterBlank || line.hasValues() || !line.isDistinct()) {
            return;
        }
        long names = line.columns(column ->
                        line.look(column) == Look.WORDS && next.look(column).isValue())
                .count();
        GridLine before = held.size() > 1 ? held.get(held.size() - 2) : lastRow;
        boolean reshaped = (line.extent != header.extent && next.extent == line.extent)
                || line.any(column -> before.look(column) == Look.WORDS
                        && !looks.hasValuesIn(column)
                        && next.look(column).isValue()
                        && before.hasValues());
        boolean apart = line.afterBlank && gaps == 1;
        if (names + (apart ? 2 : line.afterBlank ? 1 : 0) + (reshaped ? 1 : 0) >= 3
                && (names > 0
                        || line.extent > header.extent
                        || (line.cells.size() < width
                                && !Footer.isSigned(line)
                                && !line.label().endsWith(":")))) {
            throw new Doubt("a second table seems to start on line %d.".formatted(line.number))
                    .reading("--header " + line.number, List.of(line, next))
                    .reading("--data-to " + before.number, header, List.of(before))
                    .reading(
                            header.filled == 0 ? "--header none" : "--header " + header.number,
                            header,
                            List.of(before, line))
                    .refusal(sink);
        }
    }

    /** The table ends with its last line of values. That may be its total, and what follows it may be remarks. */
    private void judgeEnd() {
        int end = 0;
        for (int i = 0; i < held.size(); i++) {
            GridLine line = held.get(i);
            end = (i == 0 && isLikeRow(line)) || (line.hasValues() && totals.mayEndTable(line)) ? i + 1 : end;
        }
        List<GridLine> rest = List.copyOf(held.subList(end, held.size()));
        boolean total = false;
        if (end > 0) {
            release(end - 1);
            total = endsWithTotal(held.removeFirst());
        }
        if (rest.isEmpty() || header.filled == 1 || lastRow.filled == 0) {
            return;
        }
        // Short rows may stand between the last full one and the gap.
        int start = total
                ? 0
                : Math.max(
                        0, rest.stream().map(line -> line.afterBlank).toList().indexOf(true));
        release(start);
        long gapsAbove = gaps - held.stream().filter(line -> line.afterBlank).count();
        boolean apart = held.getFirst().afterBlank && gapsAbove * 2 < lines - held.size();
        switch (new Footer(held, looks).verdict(apart, total, Math.min(width, header.extent))) {
            case ROWS -> requireNoCount(held);
            case NO_ROWS -> {
                sink.note("The %d line(s) of remarks below the table, from line %d, were left out."
                        .formatted(held.size(), held.getFirst().number));
                held.clear();
            }
            case EITHER -> throw endDoubt("the lines from %d on may be rows, or remarks below the table.", held);
        }
    }

    private boolean endsWithTotal(GridLine line) {
        if (beforeRanges != null && totals.mayBeTotalOfMore(line)) {
            throw new IrregularFileException();
        }
        if (subtotals.takeAsChosen(line, NO_NAMES)) {
            return false;
        }
        Verdict verdict = totals.judge(line);
        if (verdict == Verdict.NO_ROWS) {
            sink.note("Line " + line.number + " is the total of the rows above it, and was left out.");
            return true;
        }
        if (totals.isGrouped() && subtotals.takeAsProven(line)) {
            return true;
        }
        if (verdict == Verdict.EITHER) {
            throw endDoubt("line %d may be a row, or the total of the rows above it.", List.of(line));
        }
        subtotals.requireNoneHidden(line);
        subtotals.only().ifPresent(total -> requireRowsBelow(total, line));
        requireNoCount(List.of(line));
        if (totals.isLabelled(line)) {
            if (totals.mayBeInexact(line)) {
                subtotals.requireNoneSuspected();
                throw endDoubt("line %d may be a row, or a total that does not add up.", List.of(line));
            }
            sink.note("Line " + line.number + " looks like a total, but was not found to be one, and was kept.");
        }
        subtotals.keep(line, false);
        send(line);
        return false;
    }

    /** A few lines below a table's only total may be a tax or an average. */
    private void requireRowsBelow(RowNames total, GridLine last) {
        if (last.number - total.line().number <= MOST_BELOW_TOTAL) {
            throw new Doubt("line %d is a total, and what follows it may be rows or further figures."
                            .formatted(total.line().number))
                    .reading("--data-to " + total.neighbour().number, header, List.of(total.neighbour()))
                    .reading("--data-to " + last.number, header, List.of(total.neighbour(), last))
                    .reading("--not-totals '*'", header, List.of(total.neighbour(), total.line()))
                    .refusal(sink);
        }
    }

    private void requireNoCount(List<GridLine> last) {
        if (new Footer(last, looks).counts(rows)) {
            throw endDoubt("line %d may be a row, or the count of the rows above it.", last);
        }
    }

    private RefusedException endDoubt(String problem, List<GridLine> last) {
        return new Doubt(problem.formatted(last.getFirst().number))
                .reading("--data-to " + lastRow.number, header, List.of(lastRow))
                .reading("--data-to " + last.getLast().number, header, last)
                .refusal(sink);
    }

    private void release(int count) {
        for (int i = 0; i < count; i++) {
            GridLine line = held.get(i);
            GridLine below = i + 1 < held.size() ? held.get(i + 1) : previous;
            if (!subtotals.leaveOut(line, below.number > line.number ? below : NO_NAMES)) {
                send(line);
            }
        }
        held.subList(0, count).clear();
    }

    private void send(GridLine row) {
        looks.add(row, Math.max(header.extent, row.extent));
        lastRow = row;
        if (rows++ < 2) {
            firstRows.add(row);
        }
        sender.send(row);
    }
}
