package dev.lakelet.files.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the header among a table's first lines. The first line of names is the header, unless a later one proves itself:
 * by standing over values, and by naming columns that the earlier lines leave without a name.
 */
record HeaderFinder(List<GridLine> lines) {
    private static final int MOST_LINES = 4;
    private static final Pattern PLAIN_WORDS = Pattern.compile("\\p{L}{4,}( \\p{L}+)*|\\p{L}+( \\p{L}+)+");
    private static final Pattern CODE = Pattern.compile("\\p{Lu}{1,4}");
    private static final Pattern CODE_WITH_DIGITS = Pattern.compile("\\p{L}[\\p{L}-]*+\\d[\\p{L}\\d-]*+");
    private static final Pattern COMMENTED_NAME = Pattern.compile("#+([^\\s:#][^:]*| [^\\s:]+)");
    private static final Pattern ADDRESS = Pattern.compile("\\S+@\\S+\\.\\w+|https?://\\S+");

    /** Empty if the table starts with a row of data. */
    OptionalInt index() {
        int index = 0;
        while (isRemark(index)) {
            index++;
        }
        for (int next = index + 1; next < lines.size(); next++) {
            index = outranks(next, index) ? next : index;
        }
        return (isNames(index) && !recursBelow(index)) || namesOverValues(index) > 0
                ? OptionalInt.of(index)
                : OptionalInt.empty();
    }

    /** Whether most lines are split, and a line of names among them stands over values or apart from what is above. */
    boolean hasProvenHeader() {
        return lines.stream().filter(line -> line.cells.size() > 1).count() * 2 > lines.size()
                && IntStream.range(0, lines.size())
                        .anyMatch(index -> lines.get(index).filled > 1
                                && isNames(index)
                                && (namesOverValues(index) > 0 || lines.get(index).afterBlank));
    }

    /**
     * Whether the line below a header may be more of it, such as units, or the real one. It has words wherever the rows
     * have values, or names for columns that the header lacks.
     *
     * @param chosen whether the user has said which line is the header
     */
    boolean mayContinue(int index, boolean chosen) {
        GridLine header = lines.get(index);
        if (index + 2 >= lines.size()
                || lines.get(index + 1).cells.equals(header.cells)
                || lines.get(index + 1).isRule()) {
            return false;
        }
        GridLine line = lines.get(index + 1);
        if (hasUnits(index + 1)) {
            return true;
        }
        if (!isNames(index + 1)) {
            return false;
        }
        if (!chosen
                && line.isDistinct()
                && line.any(column -> column >= header.extent && isMostlyFilled(index + 1, column))) {
            return true;
        }
        List<String> units = overValues(line, index + 1);
        for (int last = index + 2;
                units.isEmpty() && last < Math.min(index + MOST_LINES, lines.size()) && isNames(last);
                last++) {
            units = overValues(line, last).size() > 1 ? overValues(line, last) : units;
        }
        boolean labelsRow = line.firstFilled < header.firstFilled && header.isDistinct();
        return !units.isEmpty()
                && !labelsRow
                && !isRowWithCode(index + 1, units)
                && !(chosen
                        && line.fills(header.firstFilled)
                        && line.columns(header::fills).allMatch(column -> hasWordsBelow(index + 1, column)))
                && (line.firstFilled > header.firstFilled
                        || units.stream().distinct().count() > 1
                        || !PLAIN_WORDS.matcher(units.getFirst()).matches());
    }

    /** Whether the line has a name as the rows do, and one code that is no unit where they have a value, like a size XL. */
    private boolean isRowWithCode(int index, List<String> words) {
        GridLine line = lines.get(index);
        String word = words.getFirst();
        return words.size() == 1
                && (CODE.matcher(word).matches()
                        || CODE_WITH_DIGITS.matcher(word).matches())
                && !Units.mayBeOne(word)
                && !lines.get(index - 1).any(column -> !line.fills(column))
                && line.any(column -> line.look(column) == Look.WORDS && hasWordsBelow(index, column));
    }

    /** Whether the line has no value but units, over columns that mostly have values, however few the rows are. */
    private boolean hasUnits(int index) {
        GridLine line = lines.get(index);
        boolean called = Units.areTypes(line) || line.any(column -> Units.isLabel(line.text(column)));
        return !line.any(column -> line.look(column).isValue() && !Units.isOne(line.text(column)))
                && line.any(column -> ((called && line.look(column) == Look.WORDS) || Units.isOne(line.text(column)))
                        && below(index, column).filter(Look::isValue).count() * 2
                                > below(index, column).count());
    }

    /**
     * Whether the line just above a header is shaped like a header too, and what stands below does not decide between
     * them. One word over values decides nothing in a column that the line above leaves without a name.
     *
     * @param inSheet whether a line's blank cells go unwritten
     */
    boolean mayBeRow(int index, boolean inSheet) {
        if (index == 0 || lines.get(index).afterBlank || !isNames(index - 1)) {
            return false;
        }
        GridLine line = lines.get(index);
        GridLine above = lines.get(index - 1);
        String label = above.label();
        long proofs = namesOverValues(index);
        if (label.startsWith("#")) {
            return above.filled > 1
                    && above.extent == line.extent
                    && !line.hasValues()
                    && COMMENTED_NAME.matcher(label).matches();
        }
        if (index > 1 && !above.afterBlank) {
            return false;
        }
        if (proofs == 0 && (above.firstFilled > line.firstFilled || above.filled >= line.filled)) {
            return true;
        }
        // A title starts with a capital, and most often has several words.
        boolean titled =
                above.filled == 1 && !Character.isLowerCase(label.charAt(0)) && (proofs > 0 || label.contains(" "));
        return proofs < 2
                && (inSheet || above.cells.size() == line.cells.size())
                && !titled
                && !label.endsWith(":")
                && !above.any(column -> firstBelow(index, column).isValue());
    }

    /**
     * A later line that may head two columns, if the lines from {@code index} to it are labels with their texts. It is the
     * last line of words, has only values below one of them, and stands below several lines or a gap.
     */
    OptionalInt belowLabels(int index) {
        if (isTitleOfOneColumn(index)) {
            return OptionalInt.of(index + 1);
        }
        int last = index;
        while (last + 1 < lines.size() && !lines.get(last + 1).hasValues()) {
            last++;
        }
        GridLine line = lines.get(last);
        List<GridLine> block = lines.subList(index, last + 1);
        boolean heads = block.size() > (line.afterBlank ? 1 : 2)
                && line.filled == 2
                && overValues(line, last).stream()
                        .anyMatch(word -> !CODE.matcher(word).matches())
                && !lines.get(last + 1).afterBlank
                && block.stream().allMatch(it -> it.filled <= 2)
                && !line.any(column -> block.stream()
                                .filter(it -> it.text(column).equals(line.text(column)))
                                .count()
                        > 1);
        return heads ? OptionalInt.of(last) : OptionalInt.empty();
    }

    /** Whether the only gap in a single column sets apart several words, or comes before a name over values. */
    private boolean isTitleOfOneColumn(int index) {
        return lines.size() > index + 2
                && lines.stream().allMatch(line -> line.filled == 1)
                && lines.get(index + 1).afterBlank
                && lines.stream().skip(index + 2L).noneMatch(line -> line.afterBlank)
                && !lines.get(index + 1).hasValues()
                && (lines.get(index).label().contains(" ") || namesOverValues(index + 1) > 0);
    }

    private boolean hasWordsBelow(int index, int column) {
        return below(index, column).anyMatch(look -> look == Look.WORDS);
    }

    /** A line's words in the columns that have several values, and nothing else, below the line at {@code last}. */
    private List<String> overValues(GridLine line, int last) {
        return line.columns(column -> line.look(column) == Look.WORDS
                        && below(last, column).limit(2).count() == 2
                        && below(last, column).allMatch(Look::isValue))
                .mapToObj(line::text)
                .toList();
    }

    /** How many lines the header takes. pandas writes two levels of names as groups, names, and perhaps the index's name. */
    int height() {
        if (lines.size() < 3 || lines.get(1).afterBlank || !isNames(0) || !isNames(1)) {
            return 1;
        }
        GridLine groups = lines.get(0);
        GridLine names = lines.get(1);
        int index = lines.get(2).extent;
        if (groups.firstFilled == index && names.firstFilled == index && isNames(2) && namesOverValues(1) > 0) {
            return 3;
        }
        boolean splitsGroup = groups.any(column -> groups.text(column).equals(groups.text(column + 1))
                && names.fills(column)
                && !names.text(column).equals(names.text(column + 1)));
        return splitsGroup && namesOverValues(1) == names.filled ? 2 : 1;
    }

    /** One line of names for the first {@link #height} lines. A group's cell may be merged over its columns. */
    GridLine joined(int height) {
        List<@Nullable Object> names = new ArrayList<>();
        String group = "";
        for (int column = 0;
                column < Math.max(lines.get(0).cells.size(), lines.get(1).cells.size());
                column++) {
            String own = lines.get(1).text(column);
            group = lines.get(0).fills(column) || own.isEmpty() ? lines.get(0).text(column) : group;
            names.add(
                    height > 2 && lines.get(2).fills(column) ? lines.get(2).text(column) : (group + " " + own).strip());
        }
        return new GridLine(lines.getFirst().number, names, false);
    }

    /** Dates and years name columns too, as in a budget by month, but then other numbers stand below them. */
    boolean isNames(int index) {
        GridLine line = lines.get(index);
        return !line.any(column -> switch (line.look(column)) {
            case NUMBER -> true;
            case DATE -> !firstBelow(index, column).isNumber();
            case FIGURE -> firstBelow(index, column) == Look.FIGURE;
            case YEAR -> firstBelow(index, column) == Look.YEAR && isOverYears(index);
            case MISSING ->
                line.text(column).matches("(?i)#?n/a|null|\\\\N")
                        && firstBelow(index, column).isValue();
            case BLANK, WORDS -> false;
        });
    }

    private boolean isOverYears(int index) {
        GridLine line = lines.get(index);
        return !line.any(
                column -> line.look(column) == Look.YEAR && below(index, column).anyMatch(it -> it != Look.YEAR));
    }

    /** A title, a comment, or a label with its value, above lines that are a table. */
    private boolean isRemark(int index) {
        GridLine line = lines.get(index);
        int next = IntStream.range(index + 1, lines.size())
                .filter(other -> lines.get(other).filled > 1)
                .findFirst()
                .orElse(-1);
        if (next < 0) {
            return false;
        }
        if (line.filled > 1) {
            return line.label().matches("(?s)#+ \\S+( \\S+)?: .*")
                    || (line.label().startsWith("# ")
                            && lines.get(index + 1).label().startsWith("# "))
                    || (line.label().matches("(?s)#.+") && isNames(next) && namesOverValues(next) > 0)
                    || (line.label().endsWith(":")
                            && !line.text(line.firstFilled + 1).endsWith(":")
                            && !line.text(line.extent - 1).endsWith(":")
                            && IntStream.range(next, lines.size()).anyMatch(this::isNames));
        }
        GridLine table = lines.get(next);
        long wide = lines.stream().skip(next).filter(it -> it.filled > 1).count();
        // One name after a blank cell is how pandas heads a single column and its index.
        boolean headsOneColumn = (table.filled == 2 || (table.extent == line.extent && !isNames(next)))
                && table.firstFilled < line.firstFilled
                && !table.afterBlank;
        return !headsOneColumn
                && (table.afterBlank
                        || line.label().startsWith("#")
                        || (isNames(next) && namesOverValues(next) > 0)
                        || (wide * 2 > lines.size() - next && (wide > 1 || next == 1)));
    }

    /** Whether a later line is the header, and the lines from an earlier one on are only details above it. */
    private boolean outranks(int later, int earlier) {
        GridLine line = lines.get(later);
        GridLine first = lines.get(earlier);
        if (line.filled < 2 || !isNames(later)) {
            return false;
        }
        List<GridLine> above = lines.subList(earlier, later);
        boolean proven = namesOverValues(later) > 0;
        boolean wider = line.any(column -> column > first.firstFilled
                && above.stream().noneMatch(it -> it.fills(column))
                && (firstBelow(later, column).isValue() || (column >= first.extent && isMostlyFilled(later, column))));
        boolean labels = above.stream().allMatch(it -> it.look(it.firstFilled) == Look.WORDS);
        long figures = above.stream().filter(GridLine::hasValues).count();
        if (!isNames(earlier)) {
            return labels && (line.afterBlank ? proven || wider : proven && wider);
        }
        if (figures > 0) {
            return labels && figures <= 2 && first.filled == 2 && line.afterBlank && wider && proven;
        }
        return wider && (proven || (line.afterBlank && later == earlier + 1));
    }

    /**
     * A cell that is an address, or that keeps coming in its own column, is a value and no name. Twice may be chance,
     * unless that is every row or several cells do so.
     */
    private boolean recursBelow(int index) {
        GridLine line = lines.get(index);
        List<GridLine> rows = lines.stream()
                .skip(index + 1L)
                .filter(row -> !row.cells.equals(line.cells))
                .toList();
        List<Long> repeats = line.columns(_ -> true)
                .mapToObj(column -> rows.stream()
                        .filter(row -> row.text(column).equals(line.text(column)))
                        .count())
                .filter(count -> count > 1)
                .toList();
        return repeats.size() > 1
                || repeats.stream().anyMatch(count -> count > 2 || count == rows.size())
                || line.any(column ->
                        isAddress(line.text(column)) && rows.stream().anyMatch(row -> isAddress(row.text(column))));
    }

    private static boolean isAddress(String text) {
        return text.length() < 300 && ADDRESS.matcher(text).matches();
    }

    private long namesOverValues(int index) {
        GridLine line = lines.get(index);
        return line.columns(column -> line.look(column) == Look.WORDS
                        ? firstBelow(index, column).isValue()
                        : line.look(column) == Look.YEAR && firstBelow(index, column) == Look.NUMBER && isNames(index))
                .count();
    }

    private boolean isMostlyFilled(int index, int column) {
        return lines.stream()
                                .skip(index + 1L)
                                .filter(line -> line.fills(column))
                                .count()
                        * 2
                > lines.size() - index - 1;
    }

    private Look firstBelow(int index, int column) {
        return below(index, column).findFirst().orElse(Look.BLANK);
    }

    private Stream<Look> below(int index, int column) {
        return lines.subList(index + 1, lines.size()).stream()
                .map(line -> line.look(column))
                .filter(look -> look != Look.BLANK && look != Look.MISSING);
    }
}
