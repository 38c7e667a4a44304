package dev.lakelet.files.formats;

import dev.lakelet.files.formats.Sums.Match;
import dev.lakelet.files.values.Interpretations;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the lines that only add up rows above them, and would double every sum if they were loaded. All of such a line's
 * numbers are sums of several rows, and something rules out chance: its label, its shape, or the number of its digits.
 */
final class Totals {
    /** What marks a table's subtotals, beyond a word for a total that stands alone or with the name of their rows. */
    private enum Sign {
        /** Such a word with any name, as in Total Q1 below some months. */
        ANY_NAME,
        /** That they are {@linkplain RowNames#isUnnamed unnamed}. */
        NO_NAME,
        /** That they lack a cell, and add a word that is not known here to the name of their rows. */
        OWN_WORD
    }

    /** How some lines fare if a sign is believed: how many add up, in how many digits, and how many do not. */
    private record Trial(int taken, int steps, int missed) {}

    private static final int MOST_NAMES = 100;
    private static final int MOST_LEVELS = 4;

    /** A payment that lacks its reference may settle a few rows, but hardly so many. */
    private static final int MANY_ROWS = 10;

    private final ColumnLooks looks;
    private final Labels notTotals;
    private final Groups groups = new Groups();
    private final Sums all = groups.all;
    private final Set<Sign> signs = EnumSet.noneOf(Sign.class);
    private final Set<String> rowNames = new HashSet<>();
    private GroupNames groupNames = new GroupNames();
    private GridLine lastRow = TableBody.NO_NAMES;
    private boolean grouped;
    private boolean belowTotal;

    /** A first row that is called a total. */
    private @Nullable GridLine top;

    /** Of the rows that were read in ranges, only one column's sum is known. */
    private int summedColumn = -1;

    private RowRanges.Tally skipped = RowRanges.Tally.NONE;

    Totals(ColumnLooks looks, Labels notTotals) {
        this.looks = looks;
        this.notTotals = notTotals;
    }

    /** Learns from a table's first lines whether it has subtotals, since then one may stand below a single row. */
    void foresee(List<GridLine> lines) {
        Trial plain = trial(lines, Set.of());
        for (Sign sign : Sign.values()) {
            Trial trial = trial(lines, Set.of(sign));
            if (trial.taken > Math.max(1, plain.taken)
                    && trial.steps >= Sums.SURE_DIGITS
                    && trial.missed - plain.missed < trial.taken - plain.taken) {
                signs.add(sign);
            }
        }
        Trial aboveLast = trial(lines.subList(0, Math.max(0, lines.size() - 1)), Set.of());
        grouped = !signs.isEmpty() || (aboveLast.steps > 0 && aboveLast.taken >= aboveLast.missed);
    }

    private Trial trial(List<GridLine> lines, Set<Sign> believed) {
        Totals totals = new Totals(looks, notTotals);
        totals.signs.addAll(believed);
        Trial trial = new Trial(0, 0, 0);
        for (GridLine line : lines) {
            boolean marked = totals.isMarked(line);
            Optional<Match> match = marked ? totals.close(totals.namesOf(line), Match::isWhole) : Optional.empty();
            if (match.isPresent()) {
                trial = new Trial(trial.taken + 1, trial.steps + match.get().steps(), trial.missed);
            } else {
                trial = new Trial(trial.taken, trial.steps, trial.missed + (marked ? 1 : 0));
                totals.add(line, totals.isLabelled(line));
            }
        }
        return trial;
    }

    boolean isGrouped() {
        return grouped;
    }

    RowNames namesOf(GridLine line) {
        return new RowNames(line, lastRow);
    }

    /** @param labelled whether the row is called a subtotal, and so ends a group although it does not add up */
    void add(GridLine row, boolean labelled) {
        all.add(row);
        groupNames.add(row);
        if (rowNames.size() < MOST_NAMES) {
            rowNames.add(row.label());
        }
        top = all.rows() == 1 && labelled ? row : top;
        lastRow = row;
        belowTotal = false;
        if (labelled) {
            groups.end();
            groupNames = new GroupNames();
        }
    }

    /** Whether the first row is called a total, and adds up the others. */
    boolean startsWithTotal() {
        if (top == null) {
            return false;
        }
        Sums own = new Sums();
        own.add(top);
        Match match = all.since(own).match(top);
        return match.isWhole() && match.addends() > 1;
    }

    /** Whether the line adds up the rows since the last such line, or several such groups. A new group then starts. */
    boolean takesAsSubtotal(GridLine line) {
        if (isMarked(line)) {
            return close(namesOf(line), match -> match.isWhole() && (grouped || match.addends() > 1))
                    .isPresent();
        }
        if (!lacksCellAndNumber(line) || !hasOneLabel(line) || isCalledRow(line)) {
            return false;
        }
        RowNames names = namesOf(line);
        int fewestRows = isNameless(line) ? 2 : MANY_ROWS;
        boolean subtotal = close(
                        names,
                        match -> match.isWhole() && match.steps() >= Sums.SURE_DIGITS && match.addends() >= fewestRows)
                .isPresent();
        if (subtotal && names.isUnnamed()) {
            signs.add(Sign.NO_NAME);
        }
        return subtotal;
    }

    /** Takes a line that is called a total for one, if it adds up well enough. */
    Optional<Match> close(RowNames names, Predicate<Match> enough) {
        Optional<Match> match = groups.close(names.figures(), !names.isUnnamed(), enough);
        match.ifPresent(_ -> endGroup());
        return match;
    }

    void endGroup() {
        groups.end();
        groupNames = new GroupNames();
        grouped = true;
        belowTotal = true;
    }

    /**
     * For a line that is called a total and was not found to be one. It may be one still if the table has others, or if it
     * adds up but for a last digit or some of its numbers.
     */
    boolean mayBeInexact(GridLine line) {
        return all.rows() > 0 && (grouped || nearlyAddsUp(line));
    }

    boolean nearlyAddsUp(GridLine line) {
        return groups.open().match(line).digits() > 1;
    }

    /** Whether the line would be the total if each amount stood in the rows twice or more. */
    boolean isShareOfAll(GridLine line) {
        return IntStream.rangeClosed(2, MOST_LEVELS)
                .mapToObj(parts -> all.share(parts).match(line))
                .anyMatch(match -> match.isWhole() && match.addends() > 3);
    }

    private boolean isMarked(GridLine line) {
        if (isLabelled(line)) {
            return hasOneLabel(line);
        }
        return ((signs.contains(Sign.NO_NAME) && namesOf(line).isUnnamed())
                        || (signs.contains(Sign.OWN_WORD)
                                && line.filled < lastRow.filled
                                && groupNames.areExtendedBy(words(line, line.firstFilled))))
                && !isCalledRow(line);
    }

    private boolean isCalledRow(GridLine line) {
        return notTotals.name(namesOf(line));
    }

    private static boolean isNameless(GridLine line) {
        return !line.any(column -> line.look(column) == Look.WORDS);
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
        if (match.addends() < 2 || isCalledRow(line)) {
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
        if (marked || (match.digits() > 1 && labelled) || (odd && (isNameless(line) || grouped))) {
            return Verdict.NO_ROWS;
        }
        int evidence = match.steps()
                + (match.addends() > 2 && !match.cancels() ? 1 : 0)
                + (!numbered && line.any(all::dwarfsRows) ? 1 : 0)
                + (match.independent() > 1 && match.digits() > match.agreeing() ? 1 : 0);
        if (evidence < Sums.SURE_DIGITS - (numbered ? 0 : 1)
                || (match.addends() == 2 && line.any(all::makesThirdStep))) {
            return odd ? Verdict.EITHER : Verdict.ROWS;
        }
        // A pair may be sold for the sum of its two prices, and the last of some shares may well be half of 100.
        boolean likeRow = rowNames.contains(line.label())
                || (!odd && match.steps() < Sums.SURE_DIGITS - 1)
                || (!odd && match.addends() == 2 && match.agreeing() == 1)
                || line.any(column -> all.sum(column) == 50);
        return evidence >= Sums.SURE_DIGITS && !likeRow ? Verdict.NO_ROWS : Verdict.EITHER;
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
                        && (signs.contains(Sign.ANY_NAME) || name.isEmpty() || groupNames.contain(name) || belowTotal)
                        && !isCalledRow(line);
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
