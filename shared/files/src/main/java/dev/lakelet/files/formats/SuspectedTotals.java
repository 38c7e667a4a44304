package dev.lakelet.files.formats;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Looks among a table's first rows for a label whose lines add up the rows since the last such line. That is true of Q1 and
 * Q2, which are no rows, and of a payment that settles some bills, which is one. So the file is refused, and its user chooses.
 */
final class SuspectedTotals {
    private static final int MOST_CELLS = 20_000;
    private static final int MOST_LEVELS = 4;
    private static final int LONGEST_LABEL = 100;

    /** A line with one of these is a row, and its user is not asked. */
    private static final Set<String> ROW_WORDS = Set.of(
            "payment", "paid", "receipt", "deposit", "transfer", "payout", "refund", "bundle", "kit", "set", "combo");

    /** What the lines with one label have shown. */
    private static final class Evidence {
        final String label;
        final List<GridLine> sums = new ArrayList<>();
        Sums upToLast = new Sums();
        int digits;
        int others;
        boolean oneSuffices;

        Evidence(String label) {
            this.label = label;
        }

        boolean rulesOutChance() {
            return sums.size() > others && (oneSuffices || (sums.size() > 1 && digits >= Sums.SURE_DIGITS));
        }
    }

    private final GridLine header;
    private final ReadOptions options;
    private final RowSink sink;
    private final List<GridLine> rows = new ArrayList<>();
    private int cells;

    SuspectedTotals(GridLine header, ReadOptions options, RowSink sink) {
        this.header = header;
        this.options = options;
        this.sink = sink;
    }

    void add(GridLine row) {
        if (cells < MOST_CELLS) {
            rows.add(row);
            cells += row.cells.size();
            if (cells >= MOST_CELLS) {
                requireNone();
            }
        }
    }

    /** Once the quarters are taken out, the halves and the year add up too, so one refusal names them all. */
    void requireNone() {
        List<GridLine> left = new ArrayList<>(rows);
        List<Evidence> levels = new ArrayList<>();
        while (levels.size() < MOST_LEVELS && strongest(left).map(levels::add).isPresent()) {
            left.removeIf(new Labels(List.of(levels.getLast().label))::name);
        }
        if (!levels.isEmpty()) {
            GridLine first = levels.getFirst().sums.getFirst();
            List<GridLine> around = rows.subList(rows.indexOf(first) - 1, rows.size());
            throw new Doubt("line %d may be a row, or a total of the rows above it.".formatted(first.number))
                    .labelled(levels.stream().map(level -> level.label).toList(), options, header, around)
                    .refusal(sink);
        }
        rows.clear();
    }

    private Optional<Evidence> strongest(List<GridLine> lines) {
        if (lines.stream().allMatch(SuspectedTotals::hasRowsFigure)) {
            return Optional.empty();
        }
        Map<String, Evidence> byLabel = new LinkedHashMap<>();
        Sums above = new Sums();
        for (int i = 0; i < lines.size(); i++) {
            GridLine line = lines.get(i);
            GridLine before = i == 0 ? TableBody.NO_NAMES : lines.get(i - 1);
            Sums upToLine = above.copy();
            Sums.add(line, List.of(upToLine));
            List<Evidence> own = labelsOf(line)
                    .map(label -> byLabel.computeIfAbsent(Labels.essence(label), _ -> new Evidence(label)))
                    .distinct()
                    .toList();
            for (Evidence evidence : own) {
                weigh(evidence, line, before, above.since(evidence.upToLast), i == lines.size() - 1);
                evidence.upToLast = upToLine;
            }
            above = upToLine;
        }
        return byLabel.values().stream()
                .filter(Evidence::rulesOutChance)
                .max(Comparator.comparingInt(evidence -> evidence.sums.size()));
    }

    /** @param last whether it ends the table, where {@link Totals} has weighed it against all the rows */
    private static void weigh(Evidence evidence, GridLine line, GridLine before, Sums group, boolean last) {
        if (hasRowsFigure(line) || hasSeveralNames(line, before)) {
            evidence.others++;
            return;
        }
        Sums.Match match = group.nearMatch(line);
        // A year or an average may stand beside the sums.
        boolean mostly = match.agreeing() >= match.differing() && match.digits() >= 2 * match.agreeing();
        if (match.digits() > 0 && (match.isWhole() || mostly)) {
            evidence.sums.add(line);
            evidence.digits += match.digits();
        } else if (match.differing() > 0) {
            evidence.others++;
        }
        boolean belowTotal = line.number > before.number + 1 && !line.afterBlank;
        boolean named = !last && TotalWords.areIn(line);
        boolean large = !last && match.addends() > 2 && !line.any(group::cancels);
        evidence.oneSuffices |= match.isWhole()
                && (((belowTotal || named) && match.digits() > match.agreeing())
                        || (large && match.digits() >= Sums.SURE_DIGITS));
    }

    /** Each cell of words, and what it may share with others: its first word and its last. */
    private Stream<String> labelsOf(GridLine line) {
        return line.columns(column -> line.look(column) == Look.WORDS)
                .mapToObj(column -> Labels.spaced(line.text(column)))
                .filter(text -> text.length() <= LONGEST_LABEL
                        && Collections.disjoint(TotalWords.split(text), ROW_WORDS)
                        && !options.notTotals().name(line))
                .flatMap(text -> text.contains(" ")
                        ? Stream.of(
                                text,
                                text.substring(0, text.indexOf(' ')) + " *",
                                "*" + text.substring(text.lastIndexOf(' ')))
                        : Stream.of(text));
    }

    /** A date, a time or a reference. */
    private static boolean hasRowsFigure(GridLine line) {
        return line.any(column -> line.look(column) == Look.DATE
                || (line.look(column) == Look.FIGURE
                        && Amounts.number(line, column) == null
                        && !line.text(column).endsWith("%")));
    }

    /** What repeats the row above, as a region or a currency does, is no name of the line's own. */
    private static boolean hasSeveralNames(GridLine line, GridLine before) {
        return line.columns(column -> line.look(column) == Look.WORDS
                                && !line.text(column).equals(before.text(column)))
                        .count()
                > 1;
    }
}
