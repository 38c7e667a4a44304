package dev.lakelet.files.formats;

import dev.lakelet.files.formats.Sums.Match;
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
 * Looks among a table's first lines for rows that add up others too well for chance. That is true of Q1 and Q2, which are
 * no rows, and of a payment that settles some bills, which is one. So the file is refused, and its user chooses.
 */
final class SuspectedTotals {
    private static final int MOST_CELLS = 20_000;
    private static final int MOST_LEVELS = 4;

    /** A line with one of these is a row, and its user is not asked. */
    private static final Set<String> ROW_WORDS = Set.of(
            "payment", "paid", "receipt", "deposit", "transfer", "payout", "refund", "bundle", "kit", "set", "combo");

    enum Kind {
        ROW,
        /** A total that adds up the rows above it, and so proves that they are rows. */
        SUM,
        OTHER_TOTAL
    }

    /** A line, with what it has been taken for. */
    private static final class Entry {
        final RowNames names;
        Kind kind;

        Entry(RowNames names, Kind kind) {
            this.names = names;
            this.kind = kind;
        }

        GridLine line() {
            return names.line();
        }
    }

    private record Suspect(Entry entry, String label) {}

    /** What the lines with one label have shown. */
    private static final class Evidence {
        final String label;
        final List<Suspect> fitting = new ArrayList<>();
        Sums upToLast = new Sums();
        int sums;
        int digits;
        int others;

        Evidence(String label) {
            this.label = label;
        }
    }

    private final GridLine header;
    private final ReadOptions options;
    private final RowSink sink;
    private final List<Entry> entries = new ArrayList<>();
    private GridLine lastRow = TableBody.NO_NAMES;
    private int cells;

    SuspectedTotals(GridLine header, ReadOptions options, RowSink sink) {
        this.header = header;
        this.options = options;
        this.sink = sink;
    }

    void add(GridLine line, Kind kind) {
        if (cells < MOST_CELLS) {
            entries.add(new Entry(new RowNames(line, lastRow), kind));
            lastRow = kind == Kind.ROW ? line : lastRow;
            cells += line.cells.size();
            if (cells >= MOST_CELLS) {
                requireNone();
                entries.clear();
            }
        }
    }

    void requireNone() {
        requireNone(entries.size());
    }

    /** With a last line that is not yet added, and seems to be the total of the whole table. */
    void requireNoneUpTo(GridLine last) {
        entries.add(new Entry(new RowNames(last, lastRow), Kind.ROW));
        requireNone(entries.size() - 1);
        entries.removeLast();
    }

    /** @param end the entry after the last that may stand below its total */
    private void requireNone(int end) {
        List<Entry> read = entries;
        List<Suspect> all = among(read);
        if (all.isEmpty() && entries.stream().noneMatch(entry -> entry.kind == Kind.SUM)) {
            read = upwards(end);
            all = among(read);
        }
        all.sort(Comparator.comparingLong(suspect -> suspect.entry.line().number));
        if (!all.isEmpty()) {
            Map<String, String> labels = new LinkedHashMap<>();
            all.forEach(suspect -> labels.putIfAbsent(Labels.essence(suspect.label), suspect.label));
            GridLine first = all.getFirst().entry.line();
            List<GridLine> rows = read.stream()
                    .filter(entry -> entry.kind == Kind.ROW)
                    .map(Entry::line)
                    .sorted(Comparator.comparingLong(line -> line.number))
                    .toList();
            throw new Doubt("line %d may be a row, or a total of other rows.".formatted(first.number))
                    .labelled(List.copyOf(labels.values()), options, header, rows, first)
                    .refusal(sink);
        }
    }

    /** A pivot table has its totals above their rows. */
    private List<Entry> upwards(int end) {
        List<Entry> upwards = new ArrayList<>();
        GridLine below = TableBody.NO_NAMES;
        for (Entry entry : entries.subList(0, end).reversed()) {
            upwards.add(new Entry(new RowNames(entry.line(), below), entry.kind));
            below = entry.kind == Kind.ROW ? entry.line() : below;
        }
        return upwards;
    }

    /** Once the quarters are taken out, the halves and the year add up too, so one refusal names them all. */
    private List<Suspect> among(List<Entry> lines) {
        List<Suspect> all = new ArrayList<>();
        for (int level = 0; level < MOST_LEVELS && lines.stream().anyMatch(this::mayBeTotal); level++) {
            List<Suspect> found = byLabel(lines);
            found = found.isEmpty() ? bySums(lines, false) : found;
            found = found.isEmpty() ? bySums(lines, true) : found;
            if (!all.addAll(found)) {
                break;
            }
            found.forEach(suspect -> suspect.entry.kind = Kind.OTHER_TOTAL);
        }
        return all;
    }

    /** Lines that share a label, most of which add up the rows since the one before. A chance match does not mislead this. */
    private List<Suspect> byLabel(List<Entry> lines) {
        Map<String, Evidence> byLabel = new LinkedHashMap<>();
        Sums above = new Sums();
        for (Entry entry : lines) {
            if (entry.kind == Kind.ROW) {
                Sums upToLine = above.copy();
                upToLine.add(entry.line());
                for (Evidence evidence : evidenceOn(entry, byLabel)) {
                    weigh(evidence, entry, above.since(evidence.upToLast));
                    evidence.upToLast = upToLine;
                }
                above = upToLine;
            }
        }
        return byLabel.values().stream()
                .filter(it -> it.sums > Math.max(1, it.others) && it.digits >= Sums.SURE_DIGITS)
                .max(Comparator.comparingInt(it -> it.sums))
                .map(it -> it.fitting)
                .orElse(List.of());
    }

    /** On each of its labels, and on what one may share with others: its first word and its last. */
    private static List<Evidence> evidenceOn(Entry entry, Map<String, Evidence> byLabel) {
        return labelsOf(entry)
                .flatMap(text -> text.contains(" ") && !entry.names.isUnnamed()
                        ? Stream.of(text, Labels.byFirstWord(text), Labels.byLastWord(text))
                        : Stream.of(text))
                .map(label -> byLabel.computeIfAbsent(Labels.essence(label), _ -> new Evidence(label)))
                .distinct()
                .toList();
    }

    private void weigh(Evidence evidence, Entry entry, Sums group) {
        if (!mayBeTotal(entry)) {
            evidence.others++;
            return;
        }
        Match match = group.match(entry.names.figures());
        if (match.digits() > 0 && match.isMostly()) {
            evidence.sums++;
            evidence.digits += match.digits() + (match.addends() > 2 ? 1 : 0);
        } else if (match.differing() > 0) {
            evidence.others++;
        }
        if (match.isMostly() || match.differing() == 0 || !evidence.label.contains("*")) {
            evidence.fitting.add(new Suspect(entry, evidence.label));
        }
    }

    /**
     * Lines that add up the rows since the last total, whatever they are called.
     *
     * @param ofOneRow whether a group may have a single row. A repeated amount is then taken for a total, so both are tried
     */
    private List<Suspect> bySums(List<Entry> lines, boolean ofOneRow) {
        List<Suspect> sure = new ArrayList<>();
        SumChain<Suspect> chain = new SumChain<>(ofOneRow);
        for (Entry entry : lines) {
            if (entry.kind != Kind.ROW) {
                List<Suspect> before = chain.meetTotal();
                sure.addAll(entry.kind == Kind.SUM ? List.of() : before);
            } else {
                Optional<Suspect> suspect = labelsOf(entry)
                        .filter(_ -> mayBeTotal(entry))
                        .findFirst()
                        .map(label -> new Suspect(entry, label));
                chain.meet(
                        entry.names,
                        suspect,
                        entry.line().number == entries.getLast().line().number);
            }
        }
        sure.addAll(chain.meetTotal());
        return sure;
    }

    private boolean mayBeTotal(Entry entry) {
        GridLine line = entry.line();
        return entry.kind == Kind.ROW
                && (entry.names.isBare() || TotalWords.areIn(line))
                && labelsOf(entry).allMatch(label -> Collections.disjoint(TotalWords.split(label), ROW_WORDS))
                && !options.notTotals().name(entry.names);
    }

    private static Stream<String> labelsOf(Entry entry) {
        RowNames names = entry.names;
        return names.isUnnamed()
                ? Stream.of(Labels.blank(names.firstDiffering()))
                : (names.own().findAny().isPresent() ? names.own() : RowNames.columns(names.line()))
                        .mapToObj(column -> Labels.spaced(names.line().text(column)))
                        .filter(text -> text.length() <= TotalWords.LONGEST_LABEL)
                        .sorted(Comparator.comparing(text -> !TotalWords.areAmong(TotalWords.split(text))));
    }
}
