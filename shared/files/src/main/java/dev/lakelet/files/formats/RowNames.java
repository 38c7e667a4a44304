package dev.lakelet.files.formats;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a line is called, beside the row next to it. A cell that repeats that row's, as a region does, is not its own. */
record RowNames(GridLine line, GridLine neighbour) {
    private static final int LONGEST_NULL = 4;

    /** The cells that may be a label: words, and a year at the start. */
    static IntStream columns(GridLine line) {
        return line.columns(column ->
                line.look(column) == Look.WORDS || (line.look(column) == Look.YEAR && column == line.firstFilled));
    }

    /** Whether it has nothing that only a row has: no date, time or reference, and no second name of its own. */
    boolean isBare() {
        return !hasFigure(figures()) && own().count() <= 1;
    }

    private static boolean hasFigure(GridLine line) {
        return line.any(column -> line.look(column) == Look.DATE
                || (line.look(column) == Look.FIGURE
                        && Amounts.number(line, column) == null
                        && !line.text(column).endsWith("%")));
    }

    IntStream own() {
        return columns(line).filter(this::differs);
    }

    boolean differs(int column) {
        return !line.text(column).equals(neighbour.text(column));
    }

    /** Whether it repeats the first cells of that row, leaves the next blank and adds no name, as SQL's ROLLUP does. */
    boolean isUnnamed() {
        int blank = firstDiffering();
        return blank < line.extent
                && isNull(line, blank)
                && !isNull(neighbour, blank)
                && own().findAny().isEmpty();
    }

    /** Whether it has figures, but nothing in this column and no name of its own after it. */
    boolean isUnnamedFrom(int column) {
        return column < line.extent && line.hasValues() && isNull(line, column) && own().noneMatch(it -> it > column);
    }

    /** The line without the cells that name its group, which may be numbers or dates too. */
    GridLine figures() {
        boolean yearAmongWords = line.look(0) == Look.YEAR && neighbour.look(0) == Look.WORDS;
        int from = isUnnamed() ? firstDiffering() : yearAmongWords ? 1 : 0;
        if (from == 0) {
            return line;
        }
        List<@Nullable Object> cells = new ArrayList<>(line.cells);
        Collections.fill(cells.subList(0, from), null);
        return new GridLine(line.number, cells, line.afterBlank);
    }

    int firstDiffering() {
        int column = 0;
        while (column < line.extent && !differs(column)) {
            column++;
        }
        return column;
    }

    private static boolean isNull(GridLine line, int column) {
        return !line.fills(column) || (line.text(column).length() <= LONGEST_NULL && line.look(column) == Look.MISSING);
    }
}
