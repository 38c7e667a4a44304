package dev.lakelet.files.formats;

import dev.lakelet.files.formats.Sums.Match;
import dev.lakelet.files.values.Interpretations;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the lines that only add up rows above them, and would double every sum if they were loaded. All of such a line's
 * numbers are sums of several rows, and something rules out chance: its label, its shape, or the number of its digits.
 */
final class Totals {

    private static final int MOST_NAMES = 100;

    private final ColumnLooks looks;
    private final Labels notTotals;
    private final Sums all = new Sums();
    private Sums group = new Sums();
    private Sums groups = new Sums();
    private final Set<List<String>> groupNames = new HashSet<>();
    private boolean grouped;

    /** Whether its subtotals name what no row does, as Total Q1 below some months. */
    private boolean anyName;

    /** A first row that is called a total, and the sums of the rows below it. */
    private @Nullable GridLine top;

    private final Sums belowTop = new Sums();

    /** Of the rows that were read in ranges, only one column's sum is known. */
    private int summedColumn = -1;

    private RowRanges.Tally skipped = RowRanges.Tally.NONE;

    Totals(ColumnLooks looks, Labels notTotals) {
        this.looks = looks;
        this.notTotals = notTotals;
    }

    /** Learns from a table's first lines whether it has subtotals, since then one may stand below a single row. */
    void foresee(List<GridLine> lines) {
        anyName = subtotalsAmong(lines, true) > Math.max(1, subtotalsAmong(lines, false));
        grouped = anyName || subtotalsAmong(lines.subList(0, Math.max(0, lines.size() - 1)), false) > 0;
    }

    private int subtotalsAmong(List<GridLine> lines, boolean underAnyName) {
        Totals trial = new Totals(looks, notTotals);
        trial.anyName = underAnyName;
        int found = 0;
        for (GridLine line : lines) {
            boolean labelled = trial.isLabelled(line);
            boolean several = trial.group.rows() > 1;
            if (labelled && trial.takesAsSubtotal(line, true)) {
                found += several ? 1 : 0;
            } else {
                trial.add(line, labelled);
            }
        }
        return found;
    }

    boolean isGrouped() {
        return grouped;
    }

    /** @param labelled whether the row is called a subtotal, and so ends a group although it does not add up */
    void add(GridLine row, boolean labelled) {
        if (groupNames.size() < MOST_NAMES) {
            groupNames.add(words(row, row.firstFilled));
            groupNames.add(words(row, row.firstFilled + 1));
        }
        Sums.add(row, top == null ? List.of(all, group, groups) : List.of(all, group, groups, belowTop));
        top = all.rows() == 1 && labelled ? row : top;
        if (labelled) {
            startGroup();
        }
    }

    /** Whether the first row is called a total, and adds up the others. */
    boolean startsWithTotal() {
        Match match = top == null ? null : belowTop.match(top);
        return match != null && match.isWhole() && match.addends() > 1;
    }

    /** Whether the line adds up the rows since the last such line, or several such groups. A new group then starts. */
    boolean takesAsSubtotal(GridLine line, boolean named) {
        if ((!named && !lacksCellAndNumber(line)) || !hasOneLabel(line) || notTotals.name(line)) {
            return false;
        }
        Match match = (group.rows() > 0 ? group : groups).match(line);
        boolean subtotal = match.isWhole()
                && (named
                        ? grouped || match.addends() > 1
                        : match.addends() > 1 && match.digits() >= (extendsGroupName(line) ? 2 : Sums.SURE_DIGITS));
        if (subtotal) {
            groups = group.rows() > 0 ? groups : new Sums();
            startGroup();
            grouped = true;
        }
        return subtotal;
    }

    /**
     * For a line that is called a total and was not found to be one. It may be one still if the table has others, or if it
     * adds up but for a last digit or some of its numbers.
     */
    boolean mayBeInexact(GridLine line) {
        return grouped || group.nearMatch(line).digits() > 1;
    }

    private void startGroup() {
        group = new Sums();
        groupNames.clear();
    }

    /** Whether its label is the name of the rows above and one more word, as a subtotal's is in any language. */
    private boolean extendsGroupName(GridLine line) {
        List<String> words = words(line, line.firstFilled);
        return words.size() > 1
                && (groupNames.contains(words.subList(1, words.size()))
                        || groupNames.contains(words.subList(0, words.size() - 1)));
    }

    /** Whether a line that is unlike the rows has numbers where they do, as a total has and a remark has not. */
    boolean mayEndTable(GridLine line) {
        return !line.label().endsWith(":")
                ? line.any(column -> all.addends(column) > 0 && Amounts.number(line, column) != null)
                : TotalWords.areIn(line);
    }

    /** For the last line of a table. */
    Verdict judge(GridLine line) {
        Match match = all.match(line);
        boolean labelled = isLabelled(line);
        if (match.addends() < 2 || notTotals.name(line)) {
            return Verdict.ROWS;
        }
        if (!hasOneLabel(line)) {
            return labelled && match.isWhole() && match.digits() > 1 ? Verdict.EITHER : Verdict.ROWS;
        }
        if (!match.isWhole()) {
            return TotalWords.areIn(line) && match.digits() >= Sums.SURE_DIGITS - (labelled ? 2 : 0)
                    ? Verdict.EITHER
                    : Verdict.ROWS;
        }
        // A number in the first column is most often a row's own, and 3 is the sum of 1 and 2.
        boolean numbered = line.look(0).isValue();
        boolean marked = !numbered && (labelled || looks.misfits(line));
        // A row too may lack a cell or be called Total Freight, but it has a name, and ends no list of subtotals.
        boolean odd = match.digits() > 1 && !numbered && (TotalWords.areIn(line) || looks.lacksCell(line));
        boolean nameless = !line.any(column -> line.look(column) == Look.WORDS);
        if (marked || (match.digits() > 1 && labelled) || (odd && (nameless || grouped))) {
            return Verdict.NO_ROWS;
        }
        int evidence = match.digits()
                + (match.addends() > 2 ? 1 : 0)
                + (match.addends() > 4 && !numbered ? 1 : 0)
                + (match.agreeing() > 1 && match.digits() > match.agreeing() ? 1 : 0);
        if (evidence < Sums.SURE_DIGITS - (numbered ? 0 : 1)
                || (match.addends() == 2 && line.any(all::makesThirdStep))) {
            return odd ? Verdict.EITHER : Verdict.ROWS;
        }
        return evidence >= Sums.SURE_DIGITS ? Verdict.NO_ROWS : Verdict.EITHER;
    }

    /** The column to add up in ranges, or -1 if a total would stand out from rows like this one by its shape. */
    int chooseSummed(GridLine row) {
        BitSet full = looks.fullColumns();
        List<@Nullable Object> needed = new ArrayList<>();
        full.stream().forEach(column -> needed.add(row.text(column)));
        boolean alike = !row.look(0).isValue() && hasOneLabel(new GridLine(0, needed, false));
        summedColumn = IntStream.range(0, alike ? row.cells.size() : 0)
                .filter(column -> all.addends(column) > 1 && full.get(column) && row.look(column) != Look.WORDS)
                .reduce(-1, (_, later) -> later);
        return summedColumn;
    }

    void skip(RowRanges.Tally ranges) {
        skipped = ranges;
    }

    /** Whether the last line may add up these rows together with others that were not added here. */
    boolean mayBeTotalOfMore(GridLine line) {
        return summed(line).findAny().isPresent()
                && (hasOneLabel(line) || isLabelled(line))
                && (exceeds(line)
                        || nearsSum(line)
                        || TotalWords.areIn(line)
                        || looks.misfits(line)
                        || lacksCellAndNumber(line));
    }

    /** Where amounts cancel out, their total is no larger than a row. */
    private boolean nearsSum(GridLine line) {
        Interpretations<String> total = summedColumn < 0 ? null : Amounts.number(line, summedColumn);
        return total != null
                && Math.abs(Double.parseDouble(total.usualOrRival()) - all.sum(summedColumn) - skipped.sum())
                        < 1 + Math.sqrt((double) skipped.rows()) / 100;
    }

    /** Whether a line further down may be a subtotal of rows that were not added here. It changes nothing. */
    boolean mayBeSubtotalOfMore(GridLine line) {
        return isLabelled(line)
                || ((TotalWords.areIn(line) || (lacksCellAndNumber(line) && exceeds(line)))
                        && hasOneLabel(line)
                        && summed(line).findAny().isPresent());
    }

    private boolean lacksCellAndNumber(GridLine line) {
        return !line.look(0).isValue() && looks.lacksCell(line);
    }

    /** The columns in which the line has a number, as several rows do. */
    private IntStream summed(GridLine line) {
        return line.columns(column -> all.addends(column) > 1 && Amounts.number(line, column) != null);
    }

    private boolean exceeds(GridLine line) {
        return summed(line)
                .allMatch(column -> Stream.ofNullable(Amounts.number(line, column))
                        .anyMatch(total -> all.isExceededBy(total, column)));
    }

    /** Whether its label is a word for a total, alone or with the name of the rows above. */
    boolean isLabelled(GridLine line) {
        for (int column = line.firstFilled; column < line.firstFilled + 2; column++) {
            List<String> words = words(line, column);
            if (TotalWords.areAmong(words)) {
                List<String> name = TotalWords.groupName(words);
                return line.hasValues()
                        && (anyName || name.isEmpty() || groupNames.contains(name) || (grouped && group.rows() == 0))
                        && !notTotals.name(line);
            }
        }
        return false;
    }

    /** A date or a second name is a detail that only a real row has. A currency's code is none. */
    private static boolean hasOneLabel(GridLine line) {
        return !line.any(column -> line.look(column) == Look.DATE)
                && line.columns(column -> line.look(column) == Look.WORDS
                                        && !line.text(column).matches("[A-Z]{3}"))
                                .count()
                        <= (TotalWords.areIn(line) ? 2 : 1);
    }

    private static List<String> words(GridLine line, int column) {
        return TotalWords.split(line.text(column));
    }
}
