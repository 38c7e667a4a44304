package dev.lakelet.files.formats;

import com.google.common.collect.EvictingQueue;
import dev.lakelet.Digests;
import dev.lakelet.RefusedException;
import dev.lakelet.files.values.Profiler;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds where the table starts in the lines of a CSV file or a worksheet, and hands what follows to its body. */
final class Grid {
    /** The lines among which the header is looked for. */
    private static final int HEAD_LINES = 100;

    /** Too few for the lines' text to be guessed from them. */
    private static final int KIND_DIGITS = 5;

    private final Profiler.TextMeaning textMeaning;
    private final ReadOptions options;
    private final RowSink sink;
    private final List<GridLine> head = new ArrayList<>();

    private @Nullable TableBody body;
    private boolean afterBlank;
    private long headerEnd;

    /** The last lines before {@code --data-from}. */
    private final Queue<GridLine> aboveRows = EvictingQueue.create(HEAD_LINES);

    Grid(Profiler.TextMeaning textMeaning, ReadOptions options, RowSink sink) {
        this.textMeaning = textMeaning;
        this.options = options;
        this.sink = sink;
    }

    /** Keeps the list, and may change it. */
    void add(long number, List<@Nullable Object> cells) {
        add(new GridLine(number, cells, afterBlank));
    }

    void add(GridLine line) {
        afterBlank = line.filled == 0;
        if (!afterBlank && options.dataFrom() != null && line.number < options.dataFrom()) {
            aboveRows.add(line);
        }
        if (afterBlank || line.number < options.firstLine() || line.number > options.lastLine()) {
            return;
        }
        if (body != null) {
            body.add(line);
        } else if (head.add(line) && head.size() == HEAD_LINES) {
            body = start();
        }
    }

    /** Null until the header has been found. */
    @Nullable
    TableBody body() {
        return body;
    }

    void finish() {
        (body == null ? start() : body).finish();
        List<GridLine> passed =
                aboveRows.stream().filter(line -> line.number > headerEnd).toList();
        if (!passed.isEmpty()) {
            // Without a header, the last one shows whether a title has been passed over or a row.
            List<GridLine> telling = headerEnd == 0 ? List.of(passed.getLast()) : passed;
            sink.passedOver(
                    Digests.hex(telling.stream().map(this::kindOf).toList().toString(), KIND_DIGITS));
        }
    }

    private TableBody start() {
        if (head.isEmpty()) {
            throw options.firstLine() > 1 || options.dataTo() != null
                    ? new RefusedException("it has nothing in the lines that --header, --data-from and --data-to give.")
                    : Formats.empty();
        }
        HeaderFinder finder = new HeaderFinder(head);
        int height = options.header() == null ? finder.height() : 1;
        OptionalInt found = height > 1 ? OptionalInt.of(0) : findHeader(finder);
        int index = found.orElse(0);
        GridLine header = found.isEmpty() ? TableBody.NO_NAMES : height > 1 ? finder.joined(height) : head.get(index);
        if (height > 1) {
            sink.note("The header takes " + height + " lines, whose names were joined.");
        } else if (found.isPresent()) {
            checkHeader(finder, index);
        }
        List<GridLine> rows = head.subList(found.isEmpty() ? 0 : index + height, head.size());
        headerEnd = found.isEmpty() ? 0 : head.get(index + height - 1).number;
        int width = textMeaning == Profiler.TextMeaning.IN_A_SHEET
                ? 0
                : (found.isEmpty() ? head.getFirst() : header).cells.size();
        TableBody started =
                new TableBody(List.copyOf(head.subList(0, index)), header, width, textMeaning, options, sink);
        started.start(rows);
        return started;
    }

    /** The same for all titles. A line's numbers count only where nothing else tells it from the rows. */
    private String kindOf(GridLine line) {
        List<GridLine> rows =
                head.stream().filter(row -> row.number > line.number).toList();
        boolean words = line.any(column -> line.look(column) == Look.WORDS);
        if (headerEnd == 0 && words && line.extent == 1 && rows.stream().allMatch(row -> row.filled > 1)) {
            return "title";
        }
        String text = line.texts().toString();
        return words && rows.stream().noneMatch(line::differsOnlyInDigits) ? Labels.essence(text) : text;
    }

    /** A worksheet of labelled figures has no header, and must not keep a workbook's others from loading. */
    private OptionalInt findHeader(HeaderFinder finder) {
        if (options.header() != null) {
            return options.header() == ReadOptions.NO_HEADER ? OptionalInt.empty() : OptionalInt.of(0);
        }
        OptionalInt index = finder.index();
        if (index.isEmpty() && textMeaning != Profiler.TextMeaning.IN_A_SHEET) {
            GridLine first =
                    head.stream().filter(line -> line.filled > 1).findFirst().orElse(head.getFirst());
            throw new Doubt(
                            "the table starts with numbers or dates where the columns' names should be, or with other values.")
                    .reading("--header none", head)
                    .reading("--header " + first.number, head.subList(head.indexOf(first), head.size()))
                    .refusal(sink);
        }
        if (index.isEmpty()) {
            sink.note("No header was found, so the columns are numbered and every row was loaded."
                    + " If it has one, give its line with --header, or as `header` in the table's definition.");
        }
        return index;
    }

    private void checkHeader(HeaderFinder finder, int index) {
        GridLine header = head.get(index);
        if (options.dataFrom() != null && options.dataFrom() <= header.number) {
            throw new RefusedException(
                    "the header is on line %d, so the rows cannot start on line %d. Correct --header or --data-from."
                            .formatted(header.number, options.dataFrom()));
        }
        if (finder.mayBeRow(index, textMeaning == Profiler.TextMeaning.IN_A_SHEET)) {
            throw eitherHeader("line %d may be the header, or the first row.", index - 1, index);
        }
        if (options.dataFrom() == null && !options.onlyRows() && finder.mayContinue(index, options.header() != null)) {
            List<GridLine> below = head.subList(index + 1, head.size());
            long second = below.getFirst().number;
            int first = IntStream.range(index + 2, head.size())
                    .filter(next -> !finder.isNames(next))
                    .findFirst()
                    .orElse(index + 2);
            List<GridLine> rows = head.subList(first, head.size());
            throw new Doubt("line %d may be a row, a line of units, or the real header.".formatted(second))
                    .reading("--data-from " + second, header, below)
                    .reading("--data-from " + below.get(1).number, header, below.subList(1, below.size()))
                    .reading("--data-from " + rows.getFirst().number, header, rows)
                    .reading("--header " + second, below)
                    .refusal(sink);
        }
        OptionalInt later = options.header() == null && options.dataFrom() == null && !options.onlyRows()
                ? finder.belowLabels(index)
                : OptionalInt.empty();
        if (later.isPresent()) {
            throw eitherHeader("line %d may be a row, or the header below some labels.", index, later.getAsInt());
        }
        if (index > 0 || options.firstLine() > 1) {
            sink.note("The header is on line %d. The lines above it were left out.".formatted(header.number));
        }
    }

    private RefusedException eitherHeader(String problem, int earlier, int later) {
        return new Doubt(problem.formatted(head.get(later).number))
                .reading("--header " + head.get(earlier).number, head.subList(earlier, head.size()))
                .reading("--header " + head.get(later).number, head.subList(later, head.size()))
                .refusal(sink);
    }
}
