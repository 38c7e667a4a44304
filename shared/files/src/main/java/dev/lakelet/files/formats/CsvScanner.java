package dev.lakelet.files.formats;

import dev.lakelet.RefusedException;
import dev.lakelet.files.formats.ReadOptions.Quote;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the cells of one row after another. It takes the escapes out of quoted cells in place, and skips blank rows. */
final class CsvScanner {
    private final Dialect dialect;
    private TextRange range = new TextRange();
    private int at;
    private long blanks;

    /** The line that the next row starts on. */
    long nextLine = 1;

    /** The line that this row starts on. */
    long line;

    /** The runs of blank lines so far. */
    long gaps;

    /** The start and the end of each of this row's cells. */
    int[] bounds = new int[64];

    int cells;

    CsvScanner(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Goes on with the rows that follow those so far. */
    CsvScanner over(TextRange next) {
        range = next;
        at = 0;
        return this;
    }

    /** False at the end of the range, or of the line {@code last}. */
    boolean next(long last) {
        for (blanks = cells > 0 ? 0 : blanks; at < range.size && nextLine <= last; blanks++) {
            split();
            if (!isBlank()) {
                return true;
            }
            gaps += blanks == 0 ? 1 : 0;
            if (blanks > FileLimits.BLANK_LINES) {
                throw FileLimits.tooManyBlankLines();
            }
        }
        cells = 0;
        return false;
    }

    boolean isAfterBlank() {
        return blanks > 0;
    }

    boolean spansLines() {
        return nextLine > line + 1;
    }

    GridLine gridLine() throws CharacterCodingException {
        List<@Nullable Object> texts = new ArrayList<>(cells);
        for (int cell = 0; cell < cells; cell++) {
            texts.add(range.text(bounds[2 * cell], bounds[2 * cell + 1]));
        }
        return new GridLine(line, texts, isAfterBlank());
    }

    private void split() {
        int first = at;
        line = nextLine++;
        if (dialect.mark.length > 1 || !splitUnquoted()) {
            splitCellByCell();
        }
        if (at - first > FileLimits.ROW_BYTES) {
            throw tooLong();
        }
        at += at + 1 < range.size && range.bytes[at] == '\r' && range.bytes[at + 1] == '\n' ? 2 : 1;
    }

    /** Finds all of a row's separators in one pass. It gives up at a quote, and near the end of the range. */
    private boolean splitUnquoted() {
        byte[] text = range.bytes;
        byte mark = dialect.mark[0];
        int start = at;
        cells = 0;
        for (int base = at; base + Long.SIZE <= range.size; base += Long.SIZE) {
            for (long found = range.suspects(base, mark); found != 0; found &= found - 1) {
                int end = base + Long.numberOfTrailingZeros(found);
                byte letter = text[end];
                if (letter == '"') {
                    return false;
                } else if (letter == mark) {
                    add(start, end);
                    start = end + 1;
                } else if (letter == '\n' || letter == '\r') {
                    add(start, end);
                    at = end;
                    return true;
                }
            }
        }
        return false;
    }

    private void splitCellByCell() {
        byte[] text = range.bytes;
        int size = range.size;
        cells = 0;
        for (int start = at; ; start = at + dialect.mark.length) {
            int opening = start;
            while (opening < size && dialect.isPadding(text[opening])) {
                opening++;
            }
            if (opening < size && text[opening] == '"' && dialect.quote != Quote.NONE) {
                addQuoted(opening + 1);
            } else {
                at = cellEnd(opening);
                add(start, at);
            }
            if (at == size || text[at] == '\n' || text[at] == '\r') {
                break;
            }
        }
    }

    private int cellEnd(int from) {
        int end = range.find(from, range.size, dialect.mark[0], '\n', '\r');
        while (dialect.mark.length > 1
                && end < range.size
                && range.bytes[end] < 0
                && !dialect.separatesAt(range.bytes, end)) {
            end = range.find(end + 1, range.size, dialect.mark[0], '\n', '\r');
        }
        return end;
    }

    private void addQuoted(int start) {
        byte[] text = range.bytes;
        int closing = dialect.closingQuote(range, start, range.size);
        at = closing + 1;
        while (at < range.size && dialect.isPadding(text[at])) {
            at++;
        }
        if (closing - start > FileLimits.ROW_BYTES) {
            throw tooLong();
        }
        if (closing == range.size || cellEnd(at) > at) {
            throw new RefusedException(
                    ("line %d: a quote is not closed, or text follows the closing one. If the file was"
                                    + " cut short, send all of it. If its quotes are plain text, give --quote none; if they are"
                                    + " escaped as \\\", --quote backslash. The definition's key is `quote`.")
                            .formatted(line));
        }
        byte escape = (byte) (dialect.quote == Quote.BACKSLASH ? '\\' : '"');
        int end = range.find(start, closing, escape, '\n', '\r');
        for (int from = end; from < closing; from++) {
            nextLine += Dialect.endsLine(text, from) ? 1 : 0;
            from += text[from] == escape && (text[from + 1] == escape || text[from + 1] == '"') ? 1 : 0;
            text[end++] = text[from];
        }
        add(start, end);
    }

    private void add(int start, int end) {
        if (2 * cells == bounds.length) {
            if (cells > FileLimits.ROW_CELLS) {
                throw tooLong();
            }
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        bounds[2 * cells] = start;
        bounds[2 * cells++ + 1] = end;
    }

    private boolean isBlank() {
        for (int cell = 0; cell < cells; cell++) {
            for (int i = bounds[2 * cell]; i < bounds[2 * cell + 1]; i += range.bytes[i] < 0 ? 3 : 1) {
                if (!Character.isWhitespace(range.bytes[i] < 0 ? letterOfThreeBytes(i) : range.bytes[i])) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Zero for one of another length. All white space beyond ASCII has three bytes in UTF-8. */
    private int letterOfThreeBytes(int start) {
        byte[] text = range.bytes;
        return (text[start] & 0xF0) == 0xE0
                ? (text[start] & 0x0F) << 12 | (text[start + 1] & 0x3F) << 6 | (text[start + 2] & 0x3F)
                : 0;
    }

    private RefusedException tooLong() {
        return new RefusedException(
                "line %d: the row is past the limit of %s or %d cells, perhaps since a quote is not closed."
                        .formatted(line, FileLimits.spell(FileLimits.ROW_BYTES), FileLimits.COLUMNS));
    }
}
