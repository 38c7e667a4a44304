package dev.lakelet.files.formats;

import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import dev.lakelet.files.values.Interpretations;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sums of some rows' columns, each read with a decimal point and with a decimal comma. */
final class Sums {
    /** One real row in some ten thousand would match this many digits of a sum. */
    static final int SURE_DIGITS = 4;

    /** Few rows are this many times as large as the average one. */
    private static final int USUAL_SPREAD = 5;

    private static final CharMatcher NO_DIGIT = CharMatcher.inRange('0', '9').negate();
    private static final CharMatcher ZERO = CharMatcher.is('0');

    /** Amounts are whole numbers of these parts, as far as their common divisor goes. */
    private static final double PARTS = 10_000;

    /**
     * How well a line's numbers match.
     *
     * @param inexact whether a last digit is a little off, as in a report in thousands. That digit is then no evidence
     * @param digits of the numbers that add up several rows
     * @param steps the digits that are left without what the rows share: a common divisor, or another column's proportions
     * @param independent how many of those numbers are not in proportion to each other
     * @param cancels whether such a number adds up amounts of both signs
     */
    record Match(
            int agreeing,
            int differing,
            boolean inexact,
            int digits,
            int steps,
            int independent,
            long addends,
            boolean cancels) {
        boolean isWhole() {
            return agreeing > 0 && differing == 0 && !inexact;
        }

        /** A year or an average may stand beside the sums. */
        boolean isMostly() {
            return agreeing > 0 && (differing == 0 || digits >= (differing > agreeing ? 3 : 2) * agreeing);
        }
    }

    /**
     * @param digits the most significant ones that a row has
     * @param divisor of all its amounts, in {@link #PARTS}
     */
    private record Column(
            double withPoint,
            double withComma,
            double size,
            double last,
            double largest,
            long addends,
            int digits,
            long divisor) {
        static final Column EMPTY = new Column(0, 0, 0, 0, 0, 0, 0, 0);

        static Column of(Interpretations<String> number) {
            double withPoint = Double.parseDouble(number.usualOrRival());
            return new Column(
                    withPoint,
                    number.isAmbiguous() ? Double.parseDouble(number.rivalOrUsual()) : withPoint,
                    Math.abs(withPoint),
                    withPoint,
                    Math.abs(withPoint),
                    withPoint == 0 ? 0 : 1,
                    ZERO.trimFrom(NO_DIGIT.removeFrom(number.usualOrRival())).length(),
                    Math.round(Math.abs(withPoint) * PARTS));
        }

        Column plus(Column later) {
            return new Column(
                    withPoint + later.withPoint,
                    withComma + later.withComma,
                    size + later.size,
                    later.last,
                    Math.max(largest, later.largest),
                    addends + later.addends,
                    Math.max(digits, later.digits),
                    LongMath.gcd(divisor, later.divisor));
        }

        Column since(Column earlier) {
            return withSums(
                    withPoint - earlier.withPoint,
                    withComma - earlier.withComma,
                    size - earlier.size,
                    addends - earlier.addends);
        }

        Column less(Column other) {
            return withSums(
                    withPoint - other.withPoint,
                    withComma - other.withComma,
                    size + other.size,
                    addends + other.addends);
        }

        Column share(int parts) {
            return withSums(withPoint / parts, withComma / parts, size / parts, addends);
        }

        private Column withSums(double point, double comma, double newSize, long count) {
            return new Column(point, comma, newSize, last, largest, count, digits, divisor);
        }

        /** The same for columns that are multiples of each other, as a count and its share are. */
        long proportion() {
            return Math.round(500 * Math.log(largest / Math.abs(withPoint)));
        }

        /** Its sum as a multiple of the divisor. */
        long steps() {
            return Math.round(Math.abs(withPoint) * PARTS / Math.max(1, divisor));
        }

        boolean cancels() {
            return Math.abs(withPoint) < size * (1 - 1e-9);
        }

        /** A total may be rounded, or be the sum of amounts that were rounded only when they were written. */
        boolean agrees(Interpretations<String> total, boolean roundedRows) {
            return agrees(total.usualOrRival(), withPoint, roundedRows)
                    || agrees(total.rivalOrUsual(), withComma, roundedRows);
        }

        private boolean agrees(String written, double sum, boolean roundedRows) {
            double total = Double.parseDouble(written);
            int decimals = written.contains(".") ? written.length() - written.indexOf('.') - 1 : 0;
            double units = decimals >= 2 || roundedRows ? 0.6 + Math.sqrt((double) addends) / 2 : 0.5;
            return Math.abs(total - (addends > 0 ? sum : 0))
                    < Math.pow(10, -decimals) * units + Math.abs(total) * 1e-12;
        }

        /** How large a total of these rows and many more would be at least. */
        double least(double sum) {
            return cancels() ? Math.min(Math.abs(sum), USUAL_SPREAD * size / addends) : Math.abs(sum);
        }
    }

    private Column[] columns = new Column[0];
    private long rows;

    void add(GridLine row) {
        for (int column = row.firstFilled; column < row.extent; column++) {
            Interpretations<String> number = Amounts.quantity(row, column);
            if (number != null) {
                set(column, column(column).plus(Column.of(number)));
            }
        }
        rows++;
    }

    /** The sums of the rows that these have and an earlier state of them lacks. */
    Sums since(Sums earlier) {
        return mapped(rows - earlier.rows, column -> column(column).since(earlier.column(column)));
    }

    Sums less(Sums other) {
        return mapped(rows + other.rows, column -> column(column).less(other.column(column)));
    }

    Sums share(int parts) {
        return mapped(rows, column -> column(column).share(parts));
    }

    private Sums mapped(long count, IntFunction<Column> each) {
        Sums result = new Sums();
        result.rows = count;
        result.columns = IntStream.range(0, columns.length).mapToObj(each).toArray(Column[]::new);
        return result;
    }

    /** Whether no row has a number other than 0. */
    boolean isZero() {
        return Stream.of(columns).allMatch(column -> column.addends == 0);
    }

    Sums copy() {
        return since(new Sums());
    }

    long rows() {
        return rows;
    }

    /** How many rows have a number other than 0 there. */
    long addends(int column) {
        return column(column).addends;
    }

    double sum(int column) {
        return column(column).withPoint;
    }

    /** Whether its sum is far above its largest amount, as no further row would be. */
    boolean dwarfsRows(int column) {
        return addends(column) > 1 && Math.abs(sum(column)) >= 2.5 * column(column).largest;
    }

    /** Whether its sum would be the next of equal steps, as in 10, 20, 30. */
    boolean makesThirdStep(int column) {
        return addends(column) == 2 && Math.abs(sum(column) - 1.5 * column(column).last) < 1e-9;
    }

    /** Whether the number is large enough for a total of these rows and many more. */
    boolean isExceededBy(Interpretations<String> total, int column) {
        Column own = column(column);
        return Math.abs(Double.parseDouble(total.usualOrRival())) >= own.least(own.withPoint)
                || Math.abs(Double.parseDouble(total.rivalOrUsual())) >= own.least(own.withComma);
    }

    Match match(GridLine line) {
        int agreeing = 0;
        int differing = 0;
        int digits = 0;
        long addends = 0;
        boolean inexact = false;
        boolean cancels = false;
        Map<Long, Integer> steps = new HashMap<>();
        boolean named = TotalWords.areIn(line);
        for (int column = line.firstFilled; column < line.extent; column++) {
            boolean plain = Amounts.number(line, column) != null;
            Interpretations<String> total = plain || named ? Amounts.quantity(line, column) : null;
            Column own = column(column);
            boolean exact = total != null && own.agrees(total, false);
            if (total == null || !(exact || (plain && own.addends > 1 && own.agrees(total, true)))) {
                differing += plain ? 1 : 0;
                continue;
            }
            agreeing += own.addends > 0 ? 1 : 0;
            inexact |= !exact;
            addends = Math.max(addends, own.addends);
            if (own.addends > 1) {
                int sure = sureDigits(total, own, exact);
                digits += sure;
                steps.merge(
                        own.proportion(),
                        Math.min(sure, Long.toString(own.steps()).length()),
                        Math::min);
                cancels |= own.cancels();
            }
        }
        return new Match(
                agreeing,
                differing,
                inexact,
                digits,
                steps.values().stream().reduce(0, Integer::sum),
                steps.size(),
                addends,
                cancels);
    }

    /** A total's last zeros are evidence too, unless the rows are as round. */
    private static int sureDigits(Interpretations<String> total, Column rows, boolean exact) {
        String written = ZERO.trimLeadingFrom(NO_DIGIT.removeFrom(total.usualOrRival()));
        return exact
                ? Math.clamp(
                        rows.addends > 2 ? rows.digits : 0,
                        ZERO.trimTrailingFrom(written).length(),
                        written.length())
                : Math.max(0, written.length() - 1);
    }

    private Column column(int column) {
        return column < columns.length ? columns[column] : Column.EMPTY;
    }

    private void set(int column, Column sum) {
        if (column >= columns.length) {
            int known = columns.length;
            columns = Arrays.copyOf(columns, 2 * column + 1);
            Arrays.fill(columns, known, columns.length, Column.EMPTY);
        }
        columns[column] = sum;
    }
}
