package dev.lakelet.files.formats;

import com.google.common.base.CharMatcher;
import dev.lakelet.files.values.Cells;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV file's or a worksheet's row that is not blank, with the number that an editor shows for it. */
final class GridLine {
    private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
    private static final CharMatcher RULE = CharMatcher.anyOf("-=+_");

    final long number;
    final List<@Nullable Object> cells;
    final boolean afterBlank;

    final int filled;
    final int firstFilled;
    /** The columns up to the last that is filled. */
    final int extent;

    private final @Nullable Look[] looks;

    GridLine(long number, List<@Nullable Object> cells, boolean afterBlank) {
        this.number = number;
        this.cells = cells;
        this.afterBlank = afterBlank;
        this.looks = new Look[cells.size()];
        int count = 0;
        int first = 0;
        int last = -1;
        for (int column = 0; column < cells.size(); column++) {
            if (!Cells.isBlank(cells.get(column))) {
                first = count++ == 0 ? column : first;
                last = column;
            }
        }
        this.filled = count;
        this.firstFilled = first;
        this.extent = last + 1;
    }

    /** Without spaces around it. */
    String text(int column) {
        Object cell = Cells.at(cells, column);
        return cell == null ? "" : Cells.text(cell).strip();
    }

    /** Of the columns up to the last that is filled. */
    List<String> texts() {
        return IntStream.range(0, extent).mapToObj(this::text).toList();
    }

    /** The first cell that is filled. */
    String label() {
        return text(firstFilled);
    }

    boolean fills(int column) {
        return !Cells.isBlank(Cells.at(cells, column));
    }

    Look look(int column) {
        Look look = column < looks.length ? looks[column] : Look.BLANK;
        if (look == null) {
            look = Look.of(cells.get(column));
            looks[column] = look;
        }
        return look;
    }

    /** The filled columns that pass the test. */
    IntStream columns(IntPredicate test) {
        return IntStream.range(firstFilled, extent).filter(column -> fills(column) && test.test(column));
    }

    boolean any(IntPredicate test) {
        return columns(test).findAny().isPresent();
    }

    boolean hasValues() {
        return any(column -> look(column).isValue());
    }

    /** Where files were joined end to end, a later one's header still has its byte-order mark. */
    boolean repeats(GridLine header) {
        if (cells.size() != header.cells.size()
                || !(cells.getFirst() instanceof String first)
                || !first.startsWith("\ufeff")) {
            return cells.equals(header.cells);
        }
        return first.replaceAll("^\ufeff\"?|\"$", "").equals(header.cells.getFirst())
                && cells.subList(1, cells.size()).equals(header.cells.subList(1, cells.size()));
    }

    boolean differsOnlyInDigits(GridLine other) {
        return filled == other.filled
                && !any(column -> !withoutValues(text(column)).equals(withoutValues(other.text(column))));
    }

    /** With a 0 for each run of digits. */
    static String withoutValues(String text) {
        return DIGITS.collapseFrom(text, '0');
    }

    /** Whether it only underlines, as a database's console does below the names and a report above a total. */
    boolean isRule() {
        return RULE.matchesAllOf(label())
                && any(column -> text(column).length() > 2)
                && !any(column -> !RULE.matchesAllOf(text(column)));
    }

    boolean isDistinct() {
        return columns(_ -> true).mapToObj(this::text).distinct().count() == filled;
    }
}
