package dev.lakelet.files.formats;

import dev.lakelet.files.formats.Sums.Match;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The sums of a table's rows so far, and the places at which its totals have cut them into groups. */
final class Groups {
    private static final int MOST_STARTS = 200;

    final Sums all = new Sums();

    /** The sums at the start of each group that no higher total has taken in. The last group is open. */
    private final List<Sums> starts = new ArrayList<>(List.of(new Sums()));

    /** The rows since the last total. */
    Sums open() {
        return all.since(starts.getLast());
    }

    /**
     * Ends the open group if the line adds it up well enough, or adds up several groups, as a year does its quarters.
     *
     * @param called whether it is called a total, and so may add up earlier groups together with the open one's rows
     */
    Optional<Match> close(GridLine line, boolean called, Predicate<Match> enough) {
        int last = starts.size() - 1;
        int earliest = called || open().isZero() ? 0 : last;
        for (int first = last; first >= earliest; first--) {
            Match match = all.since(starts.get(first)).match(line);
            if (enough.test(match)) {
                starts.subList(first + 1, starts.size()).clear();
                end();
                return Optional.of(match);
            }
        }
        return Optional.empty();
    }

    /** Ends the open group, whatever its sums. */
    void end() {
        if (starts.getLast().rows() < all.rows()) {
            starts.add(all.copy());
        }
        if (starts.size() > MOST_STARTS) {
            starts.remove(1);
        }
    }

    /** The first group less all later ones, as a profit is the income less the costs. Empty while a group is open. */
    Optional<Sums> balance() {
        return starts.size() > 2 && starts.getLast().rows() == all.rows()
                ? Optional.of(starts.get(1).less(all.since(starts.get(1))))
                : Optional.empty();
    }
}
