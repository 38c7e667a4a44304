package dev.lakelet.files.formats;

import com.google.common.base.CharMatcher;
import dev.lakelet.files.values.Interpretations;
import java.util.ArrayList;
import java.util.Arrays;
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

    /** One real row in some ten thousand would match this many digits of a sum. */
    static final int SURE_DIGITS = 4;

    /** Few rows are this many times as large as the average one. */
    private static final int USUAL_SPREAD = 5;

    private static final CharMatcher NO_DIGIT = CharMatcher.inRange('0', '9').negate();
    private static final CharMatcher ZERO = CharMatcher.is('0');
    private static final int MOST_NAMES = 100;

    /** The sums of some rows' columns, each read with a decimal point and with a decimal comma. */
    private static final class Sums {
        final Set<List<String>> names = new HashSet<>();
        double[] sums = new double[0];
        double[] lasts = new double[0];
        double[] sizes = new double[0];
        long[] addends = new long[0];
        int[] digits = new int[0];
        long rows;

        void add(int column, double withPoint, double withComma, int significant) {
            if (column >= addends.length) {
                addends = Arrays.copyOf(addends, 2 * column + 1);
                sums = Arrays.copyOf(sums, 2 * addends.length);
                lasts = Arrays.copyOf(lasts, addends.length);
                sizes = Arrays.copyOf(sizes, addends.length);
                digits = Arrays.copyOf(digits, addends.length);
            }
            lasts[column] = withPoint;
            sizes[column] += Math.abs(withPoint);
            digits[column] = Math.max(digits[column], significant);
            sums[2 * column] += withPoint;
            sums[2 * column + 1] += withComma;
            addends[column] += withPoint == 0 ? 0 : 1;
        }

        long addends(int column) {
            return column < addends.length ? addends[column] : 0;
        }

        /** How large a total of these rows and many more would be at least. Amounts of both signs may cancel out. */
        double least(int column, int way) {
            double sum = Math.abs(sums[2 * column + way]);
            boolean cancels = Math.abs(sums[2 * column]) < sizes[column];
            return cancels ? Math.min(sum, USUAL_SPREAD * sizes[column] / addends[column]) : sum;
        }

        /** A total may be rounded, or be the sum of amounts that were rounded only when they were written. */
        boolean agree(int column, String digits, int way) {
            double total = Double.parseDouble(digits);
            int decimals = digits.contains(".") ? digits.length() - digits.indexOf('.') - 1 : 0;
            double rounding =
                    Math.pow(10, -decimals) * (decimals < 2 ? 0.5 : 0.6 + Math.sqrt((double) addends(column)) / 2);
            return Math.abs(total - (addends(column) > 0 ? sums[2 * column + way] : 0))
                    < rounding + Math.abs(total) * 1e-12;
        }
    }

    /** How well a line's numbers match some sums: how many do and do not, and the digits of those made of several rows. */
    private record Match(int agreeing, int differing, int digits, long addends) {
        boolean isWhole() {
            return agreeing > 0 && differing == 0;
        }
    }

    private final ColumnLooks looks;
    private final Subtotals subtotals;
    private final Sums all = new Sums();
    private Sums group = new Sums();
    private Sums groups = new Sums();
    private int endedGroups;
    private boolean grouped;

    /** A first row that is called a total, and the sums of the rows below it. */
    private @Nullable GridLine top;

    private final Sums belowTop = new Sums();

    /** Of the rows that were read in ranges, only one column's sum is known. */
    private int summedColumn = -1;

    private RowRanges.Tally skipped = RowRanges.Tally.NONE;

    Totals(ColumnLooks looks, Subtotals subtotals) {
        this.looks = looks;
        this.subtotals = subtotals;
        this.grouped = subtotals.occur();
    }

    boolean isGrouped() {
        return grouped;
    }

    /** @param labelled whether the row is called a subtotal, and so ends a group although it does not add up */
    void add(GridLine row, boolean labelled) {
        group.rows++;
        if (group.names.size() < MOST_NAMES) {
            group.names.add(words(row, row.firstFilled));
            group.names.add(words(row, row.firstFilled + 1));
        }
        for (int column = row.firstFilled; column < row.extent; column++) {
            Interpretations<String> number = Amounts.quantity(row, column);
            if (number != null) {
                double withPoint = Double.parseDouble(number.usualOrRival());
                double withComma = number.isAmbiguous() ? Double.parseDouble(number.rivalOrUsual()) : withPoint;
                int significant = ZERO.trimFrom(NO_DIGIT.removeFrom(number.usualOrRival()))
                        .length();
                all.add(column, withPoint, withComma, significant);
                group.add(column, withPoint, withComma, significant);
                groups.add(column, withPoint, withComma, significant);
                if (top != null) {
                    belowTop.add(column, withPoint, withComma, significant);
                }
            }
        }
        top = all.rows++ == 0 && labelled ? row : top;
        group = labelled ? new Sums() : group;
    }

    /** Whether the first row is called a total, and adds up the others. */
    boolean startsWithTotal() {
        Match match = top == null ? null : match(top, belowTop);
        return match != null && match.isWhole() && match.addends > 1;
    }

    /** Whether the line adds up the rows since the last such line, or several such groups. A new group then starts. */
    boolean takesAsSubtotal(GridLine line, boolean named) {
        // H1 below Q2 has another word, and its place speaks for it.
        boolean higher = subtotals.ownWord() != null && group.rows == 0 && endedGroups > 1 && isBare(line);
        if ((!named && !higher && !lacksCellAndNumber(line)) || !hasOneLabel(line)) {
            return false;
        }
        Match match = match(line, group.rows > 0 ? group : groups);
        boolean subtotal = match.isWhole()
                && (named
                        ? grouped || match.addends > 1
                        : match.addends > 1 && match.digits >= (higher || extendsGroupName(line) ? 2 : SURE_DIGITS));
        if (subtotal) {
            endedGroups = group.rows > 0 ? endedGroups + 1 : 0;
            groups = group.rows > 0 ? groups : new Sums();
            group = new Sums();
            grouped = true;
        }
        return subtotal;
    }

    boolean addsUpGroup(GridLine line) {
        return isBare(line) && match(line, group).isWhole();
    }

    /** In how many digits the line adds up several rows, as a subtotal here would; -1 if it cannot be one. */
    int digitsOfSubtotal(GridLine line) {
        Match match = match(line, group.rows > 0 ? group : groups);
        return match.differing == 0 && isBare(line) ? match.digits : -1;
    }

    /** Whether it has one label, and no time, reference or other figure that only a row has. */
    private static boolean isBare(GridLine line) {
        return hasOneLabel(line)
                && !line.any(column -> line.look(column) == Look.FIGURE
                        && Amounts.number(line, column) == null
                        && !line.text(column).endsWith("%"));
    }

    /** Whether its label is the name of the rows above and one more word, as a subtotal's is in any language. */
    private boolean extendsGroupName(GridLine line) {
        List<String> words = words(line, line.firstFilled);
        return words.size() > 1
                && (group.names.contains(words.subList(1, words.size()))
                        || group.names.contains(words.subList(0, words.size() - 1)));
    }

    /** Whether a line that is unlike the rows has numbers where they do, as a total has and a remark has not. */
    boolean mayEndTable(GridLine line) {
        return !line.label().endsWith(":")
                ? line.any(column -> all.addends(column) > 0 && Amounts.number(line, column) != null)
                : isNamed(line);
    }

    /** For the last line of a table. */
    Verdict judge(GridLine line) {
        Match match = match(line, all);
        boolean labelled = isLabelled(line);
        if (match.addends < 2) {
            return Verdict.ROWS;
        }
        if (!hasOneLabel(line)) {
            return labelled && match.isWhole() && match.digits > 1 ? Verdict.EITHER : Verdict.ROWS;
        }
        if (!match.isWhole()) {
            return isNamed(line) && match.digits >= SURE_DIGITS - (labelled ? 2 : 0) ? Verdict.EITHER : Verdict.ROWS;
        }
        // A number in the first column is most often a row's own, and 3 is the sum of 1 and 2.
        boolean numbered = line.look(0).isValue();
        boolean marked = !numbered && (labelled || looks.misfits(line));
        // A row too may lack a cell or be called Total Freight, but it has a name, and ends no list of subtotals.
        boolean odd = match.digits > 1 && !numbered && (isNamed(line) || looks.lacksCell(line));
        boolean nameless = !line.any(column -> line.look(column) == Look.WORDS);
        if (marked || (match.digits > 1 && labelled) || (odd && (nameless || grouped))) {
            return Verdict.NO_ROWS;
        }
        int evidence = match.digits
                + (match.addends > 2 ? 1 : 0)
                + (match.addends > 4 && !numbered ? 1 : 0)
                + (match.agreeing > 1 && match.digits > match.agreeing ? 1 : 0);
        if (evidence < SURE_DIGITS - (numbered ? 0 : 1) || (match.addends == 2 && isThirdStep(line))) {
            return odd ? Verdict.EITHER : Verdict.ROWS;
        }
        return evidence >= SURE_DIGITS ? Verdict.NO_ROWS : Verdict.EITHER;
    }

    /** Whether some column goes on by equal steps, as 10, 20, 30 does. */
    private boolean isThirdStep(GridLine line) {
        return line.any(
                column -> all.addends(column) == 2 && Math.abs(all.sums[2 * column] - 1.5 * all.lasts[column]) < 1e-9);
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
                        || isNamed(line)
                        || looks.misfits(line)
                        || lacksCellAndNumber(line));
    }

    /** Where amounts cancel out, their total is no larger than a row. */
    private boolean nearsSum(GridLine line) {
        Interpretations<String> total = summedColumn < 0 ? null : Amounts.number(line, summedColumn);
        return total != null
                && Math.abs(Double.parseDouble(total.usualOrRival()) - all.sums[2 * summedColumn] - skipped.sum())
                        < 1 + Math.sqrt((double) skipped.rows()) / 100;
    }

    /** Whether a line further down may be a subtotal of rows that were not added here. It changes nothing. */
    boolean mayBeSubtotalOfMore(GridLine line) {
        return isLabelled(line)
                || ((isNamed(line) || (lacksCellAndNumber(line) && exceeds(line)))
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
                        .anyMatch(total -> Math.abs(Double.parseDouble(total.usualOrRival())) >= all.least(column, 0)
                                || Math.abs(Double.parseDouble(total.rivalOrUsual())) >= all.least(column, 1)));
    }

    /** Whether its label is a word for a total, alone or with the name of the rows above, or has the file's own word. */
    boolean isLabelled(GridLine line) {
        if (hasOwnWord(line)) {
            return true;
        }
        for (int column = line.firstFilled; column < line.firstFilled + 2; column++) {
            List<String> words = words(line, column);
            if (TotalWords.areAmong(words)) {
                List<String> name = TotalWords.groupName(words);
                return line.hasValues()
                        && (name.isEmpty() || group.names.contains(name) || (grouped && group.rows == 0));
            }
        }
        return false;
    }

    boolean hasOwnWord(GridLine line) {
        return subtotals.hasOwnWord(line);
    }

    private static boolean isNamed(GridLine line) {
        return line.any(column -> TotalWords.areAmong(words(line, column)));
    }

    /** A date or a second name is a detail that only a real row has. A currency's code is none. */
    private static boolean hasOneLabel(GridLine line) {
        return !line.any(column -> line.look(column) == Look.DATE)
                && line.columns(column -> line.look(column) == Look.WORDS
                                        && !line.text(column).matches("[A-Z]{3}"))
                                .count()
                        <= (isNamed(line) ? 2 : 1);
    }

    private static Match match(GridLine line, Sums sums) {
        Match match = new Match(0, 0, 0, 0);
        boolean named = isNamed(line);
        for (int column = line.firstFilled; column < line.extent; column++) {
            boolean plain = Amounts.number(line, column) != null;
            Interpretations<String> total = plain || named ? Amounts.quantity(line, column) : null;
            if (total == null) {
                continue;
            }
            boolean agrees = sums.agree(column, total.usualOrRival(), 0) || sums.agree(column, total.rivalOrUsual(), 1);
            long addends = agrees ? sums.addends(column) : 0;
            // Its last zeros are evidence too, unless the rows are as round.
            String written = ZERO.trimLeadingFrom(NO_DIGIT.removeFrom(total.usualOrRival()));
            int digits = Math.clamp(
                    addends > 2 ? sums.digits[column] : 0,
                    ZERO.trimTrailingFrom(written).length(),
                    written.length());
            match = new Match(
                    match.agreeing + (addends > 0 ? 1 : 0),
                    match.differing + (agrees || !plain ? 0 : 1),
                    match.digits + (addends > 1 ? digits : 0),
                    Math.max(match.addends, addends));
        }
        return match;
    }

    private static List<String> words(GridLine line, int column) {
        return TotalWords.split(line.text(column));
    }
}
