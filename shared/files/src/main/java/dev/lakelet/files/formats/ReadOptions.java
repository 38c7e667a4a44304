package dev.lakelet.files.formats;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said of how to read a file. What is null is left to the file to show. Lines are counted from 1, as an
 * editor or a spreadsheet numbers them.
 *
 * @param header the header's line, or {@link #NO_HEADER}
 * @param dataFrom the line of the first row
 * @param dataTo the line of the last row
 * @param nulls the texts that stand for no value in a CSV file or a worksheet, beside an empty cell
 * @param totals the labels of lines that are totals
 * @param notTotals the labels of lines that are rows, although they add up others
 * @param onlyRows whether every line below the header is a row, and none a total or a remark
 */
public record ReadOptions(
        String encoding,
        @Nullable Character separator,
        @Nullable Quote quote,
        @Nullable Long header,
        @Nullable Long dataFrom,
        @Nullable Long dataTo,
        Set<String> nulls,
        boolean trim,
        Labels totals,
        Labels notTotals,
        boolean onlyRows) {
    /** How a quote is written inside a quoted cell. With {@code NONE}, no cell is quoted and a quote is plain text. */
    public enum Quote {
        DOUBLE,
        BACKSLASH,
        NONE
    }

    public static final long NO_HEADER = 0;
    public static final ReadOptions DEFAULTS =
            new ReadOptions("UTF-8", null, null, null, null, null, Set.of(), false, Labels.NONE, Labels.NONE, false);

    /** For a program's feed, which is a header and rows and nothing else. */
    public ReadOptions ofFeed() {
        return new ReadOptions(encoding, separator, quote, 1L, null, null, nulls, trim, Labels.NONE, Labels.NONE, true);
    }

    boolean lacksHeader() {
        return header != null && header == NO_HEADER;
    }

    /** The first line that is read at all. */
    long firstLine() {
        if (header == null) {
            return 1;
        }
        return lacksHeader() && dataFrom != null ? dataFrom : header;
    }

    long lastLine() {
        return dataTo == null ? Long.MAX_VALUE : dataTo;
    }
}
