package dev.lakelet.files.formats;

import com.google.common.base.CharMatcher;
import dev.lakelet.files.values.Interpretations;
import java.util.Arrays;
import java.util.List;

/** The sums of some rows' columns, each read with a decimal point and with a decimal comma. */
final class Sums {
    /** One real row in some ten thousand would match this many digits of a sum. */
    static final int SURE_DIGITS = 4;

    /** Few rows are this many times as large as the average one. */
    private static final int USUAL_SPREAD = 5;

    private static final CharMatcher NO_DIGIT = CharMatcher.inRange('0', '9').negate();
    private static final CharMatcher ZERO = CharMatcher.is('0');

    /** How well a line's numbers match: how many do and do not, and the digits of those made of several rows. */
    record Match(int agreeing, int differing, int digits, long addends) {
        boolean isWhole() {
            return agreeing > 0 && differing == 0;
        }
    }

    /** @param digits the most significant ones that a row has */
    private record Column(double withPoint, double withComma, double size, double last, long addends, int digits) {
        static final Column EMPTY = new Column(0, 0, 0, 0, 0, 0);

        static Column of(Interpretations<String> number) {
            double withPoint = Double.parseDouble(number.usualOrRival());
            return new Column(
                    withPoint,
                    number.isAmbiguous() ? Double.parseDouble(number.rivalOrUsual()) : withPoint,
                    Math.abs(withPoint),
                    withPoint,
                    withPoint == 0 ? 0 : 1,
                    ZERO.trimFrom(NO_DIGIT.removeFrom(number.usualOrRival())).length());
        }

        Column plus(Column later) {
            return new Column(
                    withPoint + later.withPoint,
                    withComma + later.withComma,
                    size + later.size,
                    later.last,
                    addends + later.addends,
                    Math.max(digits, later.digits));
        }

        Column since(Column earlier) {
            return new Column(
                    withPoint - earlier.withPoint,
                    withComma - earlier.withComma,
                    size - earlier.size,
                    last,
                    addends - earlier.addends,
                    digits);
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

    /** Adds the row to each, and reads its numbers only once. */
    static void add(GridLine row, List<Sums> each) {
        for (int column = row.firstFilled; column < row.extent; column++) {
            Interpretations<String> number = Amounts.quantity(row, column);
            if (number != null) {
                Column cell = Column.of(number);
                for (Sums sums : each) {
                    sums.set(column, sums.column(column).plus(cell));
                }
            }
        }
        each.forEach(sums -> sums.rows++);
    }

    /** The sums of the rows that these have and an earlier state of them lacks. */
    Sums since(Sums earlier) {
        Sums rest = new Sums();
        rest.rows = rows - earlier.rows;
        rest.columns = new Column[columns.length];
        Arrays.setAll(rest.columns, column -> column(column).since(earlier.column(column)));
        return rest;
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

    /** Whether it has amounts of both signs, so that its sum may be no larger than a row. */
    boolean cancels(int column) {
        return column(column).cancels();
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
        return match(line, false);
    }

    /** Also takes a last digit that is a little off, as in a report in thousands. That digit is then no evidence. */
    Match nearMatch(GridLine line) {
        return match(line, true);
    }

    private Match match(GridLine line, boolean roundedRows) {
        Match match = new Match(0, 0, 0, 0);
        boolean named = TotalWords.areIn(line);
        for (int column = line.firstFilled; column < line.extent; column++) {
            boolean plain = Amounts.number(line, column) != null;
            Interpretations<String> total = plain || named ? Amounts.quantity(line, column) : null;
            if (total == null) {
                continue;
            }
            Column own = column(column);
            boolean exact = own.agrees(total, false);
            boolean agrees = exact || (roundedRows && own.agrees(total, true));
            long addends = agrees ? own.addends : 0;
            // Its last zeros are evidence too, unless the rows are as round.
            String written = ZERO.trimLeadingFrom(NO_DIGIT.removeFrom(total.usualOrRival()));
            int digits = exact
                    ? Math.clamp(
                            addends > 2 ? own.digits : 0,
                            ZERO.trimTrailingFrom(written).length(),
                            written.length())
                    : Math.max(0, written.length() - 1);
            match = new Match(
                    match.agreeing + (addends > 0 ? 1 : 0),
                    match.differing + (agrees || !plain ? 0 : 1),
                    match.digits + (addends > 1 ? digits : 0),
                    Math.max(match.addends, addends));
        }
        return match;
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
