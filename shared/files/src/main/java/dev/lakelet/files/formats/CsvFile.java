package dev.lakelet.files.formats;

import com.google.common.base.Splitter;
import dev.lakelet.RefusedException;
import dev.lakelet.files.values.Profiler;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cells between commas, semicolons, tabs or bars. */
record CsvFile(FileBytes bytes) implements TableFile {
    private static final int SAMPLE = 256 << 10;

    /** A first line that tells Excel the separator. */
    private static final Pattern HINT = Pattern.compile("\"?sep=(.)\"?\\R", Pattern.CASE_INSENSITIVE);

    /**
     * @param last the last of the skipped lines that is not empty, or the start of it
     * @param next the number of the line that follows
     */
    private record Skipped(String last, long next) {}

    @Override
    public void read(String sheet, ReadOptions options, RowSink sink) throws IOException {
        Matcher hint = HINT.matcher(start(options));
        char hinted = hint.lookingAt() ? hint.group(1).charAt(0) : Dialect.NO_SEPARATOR;
        long firstLine = Math.max(options.firstLine(), hinted == Dialect.NO_SEPARATOR ? 1 : 2);
        try (BufferedInputStream text = new BufferedInputStream(bytes.utf8(options.encoding()))) {
            Skipped skipped = skipTo(text, firstLine);
            long line = skipped.next;
            text.mark(SAMPLE + 1);
            byte[] sample = text.readNBytes(SAMPLE);
            text.reset();
            DialectFinder finder = new DialectFinder(sample, line, sample.length < SAMPLE, options, sink);
            Dialect dialect = finder.find(hinted);
            Grid grid = new Grid(textMeaning(dialect.separator), options, sink);
            if (!skipped.last.isEmpty()) {
                // A line above the table may hold anything, so its quotes count for nothing.
                grid.add(
                        firstLine - 1,
                        new ArrayList<>(Splitter.on(dialect.separator).splitToList(skipped.last.replace("\"", ""))));
            }
            new CsvRows(dialect, finder.provesQuotes(dialect), options, grid, sink).read(text, line, () -> {
                BufferedInputStream again = new BufferedInputStream(bytes.utf8(options.encoding()));
                skipTo(again, firstLine);
                return again;
            });
            grid.finish();
        }
    }

    private String start(ReadOptions options) throws IOException {
        try (InputStream text = bytes.utf8(options.encoding())) {
            String start = new String(text.readNBytes(256), StandardCharsets.UTF_8);
            if (start.lines()
                    .limit(2)
                    .anyMatch(line -> line.chars().filter(it -> it == 0).count() * 4 > line.length())) {
                throw new RefusedException(
                        "this is not text, or is UTF-16 without a byte-order mark. Save it as"
                                + " \"CSV UTF-8\", give --encoding utf-16le, or put `encoding: utf-16le` in the table's definition.");
            }
            return start;
        }
    }

    /** Passes over the lines before the wanted one, whatever they hold, and any empty ones. */
    private static Skipped skipTo(BufferedInputStream text, long wanted) throws IOException {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        long line = 1;
        for (int last = 0; ; ) {
            text.mark(1);
            int letter = text.read();
            boolean ends = letter == '\n' || letter == '\r';
            if (letter < 0 || (line >= wanted && !ends)) {
                text.reset();
                return new Skipped(kept.toString(StandardCharsets.UTF_8), line);
            }
            if (!ends && (last == '\n' || last == '\r')) {
                kept.reset();
            }
            if (!ends && kept.size() < SAMPLE) {
                kept.write(letter);
            }
            line += letter == '\r' || (letter == '\n' && last != '\r') ? 1 : 0;
            last = letter;
            if (line - wanted > FileLimits.BLANK_LINES) {
                throw FileLimits.tooManyBlankLines();
            }
        }
    }

    private static Profiler.TextMeaning textMeaning(char separator) {
        return switch (separator) {
            case ',' -> Profiler.TextMeaning.BETWEEN_COMMAS;
            case ';' -> Profiler.TextMeaning.BETWEEN_SEMICOLONS;
            default -> Profiler.TextMeaning.ANYTHING;
        };
    }
}
