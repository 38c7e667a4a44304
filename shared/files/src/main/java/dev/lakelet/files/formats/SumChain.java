package dev.lakelet.files.formats;

import dev.lakelet.files.formats.Sums.Match;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Takes each line that adds up the rows since the last one for a total, on trial, and counts what speaks against chance.
 *
 * @param <T> what stands for such a line
 */
final class SumChain<T> {
    private final boolean ofOneRow;
    private final Groups groups = new Groups();
    private final List<T> found = new ArrayList<>();
    private boolean belowTotal;
    private boolean oneSuffices;
    private long lastAddends;
    private int sums;
    private int digits;

    /** @param ofOneRow whether a group may have a single row */
    SumChain(boolean ofOneRow) {
        this.ofOneRow = ofOneRow;
    }

    /**
     * @param suspect empty if the line is a row whatever its numbers
     * @param last whether it ends the table, where {@link Totals} has weighed it against all the rows
     */
    void meet(RowNames names, Optional<T> suspect, boolean last) {
        GridLine figures = names.figures();
        Optional<Match> match = suspect.flatMap(
                _ -> groups.close(figures, false, this::isEnough).or(() -> asResult(figures)));
        if (match.isEmpty()) {
            groups.all.add(names.line());
            belowTotal = false;
            lastAddends = 0;
            return;
        }
        suspect.ifPresent(found::add);
        Match own = match.get();
        oneSuffices |= belowTotal
                ? own.digits() > own.agreeing()
                : !last && !ofOneRow && !own.cancels() && isSureAlone(names, own);
        // A line that only repeats the one above is no new evidence.
        if (own.addends() > Math.max(1, lastAddends) && (!own.cancels() || own.steps() >= Sums.SURE_DIGITS)) {
            sums++;
            digits += own.steps();
        }
        lastAddends = own.addends();
    }

    /** The more a line is called like a total, the fewer digits rule out chance. */
    private static boolean isSureAlone(RowNames names, Match match) {
        return (TotalWords.areIn(names.line()) && match.steps() > match.independent())
                || (names.isUnnamed() && match.steps() >= Sums.SURE_DIGITS - 1)
                || (match.addends() > 2 && match.steps() >= Sums.SURE_DIGITS);
    }

    /** As in an income statement: all rows so far, or the first group less the others. */
    private Optional<Match> asResult(GridLine line) {
        Optional<Match> match = groups.balance()
                .map(balance -> balance.match(line))
                .filter(Match::isWhole)
                .or(() -> Optional.of(groups.all.match(line))
                        .filter(all -> all.isWhole() && all.steps() >= Sums.SURE_DIGITS - (found.isEmpty() ? 0 : 1)));
        match.ifPresent(_ -> groups.end());
        return match;
    }

    /** Ends the group at a known total, or at the table's end. Returns the lines since the last one, unless they may be chance. */
    List<T> meetTotal() {
        List<T> sure = oneSuffices || (sums > 1 && digits >= Sums.SURE_DIGITS) ? List.copyOf(found) : List.of();
        groups.end();
        found.clear();
        belowTotal = true;
        oneSuffices = false;
        sums = 0;
        digits = 0;
        return sure;
    }

    /** A sum of amounts of both signs stays as small as a row, so that some row will match a few of its digits. */
    private boolean isEnough(Match match) {
        return match.agreeing() > 0
                && match.differing() == 0
                && (match.addends() == 1
                        ? ofOneRow && match.isWhole()
                        : match.digits() > match.agreeing()
                                && (belowTotal || !match.cancels() || match.steps() >= Sums.SURE_DIGITS));
    }
}
