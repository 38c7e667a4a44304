package dev.lakelet.files;

import dev.lakelet.RefusedException;
import dev.lakelet.files.ledger.FileColumn;
import dev.lakelet.privacy.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The headers of a file that is being read, by slot, and what its table and its privacy rules call them. */
final class FileHeaders {
    private final TablePrivacy tablePrivacy;
    private final int fromFolders;
    private final IntPredicate hasValues;
    private final List<String> headers = new ArrayList<>();

    /** What stood for each header when its column's values began to be masked. */
    private final List<String> assumed = new ArrayList<>();

    private boolean inSheet;

    /** @param fromFolders how many of the first slots hold what the file's folders give */
    FileHeaders(TablePrivacy tablePrivacy, int fromFolders, IntPredicate hasValues) {
        this.tablePrivacy = tablePrivacy;
        this.fromFolders = fromFolders;
        this.hasValues = hasValues;
    }

    void add(String header, boolean ofSheet) {
        headers.add(header.strip());
        inSheet |= ofSheet;
    }

    int size() {
        return headers.size();
    }

    String get(int slot) {
        return headers.get(slot);
    }

    /** The file's columns, without wholly blank ones, and then those from its folders' names that it lacks. */
    List<Integer> slots() {
        List<Integer> slots = new ArrayList<>(IntStream.range(fromFolders, size())
                .filter(slot -> !isBlank(slot))
                .boxed()
                .toList());
        List<String> own =
                slots.stream().map(headers::get).map(FileColumn::identity).toList();
        IntStream.range(0, fromFolders)
                .filter(slot -> !own.contains(FileColumn.identity(headers.get(slot))))
                .forEach(slots::add);
        return slots;
    }

    /** A column without a header is numbered by its place in the table, which is the same in every file. */
    List<String> labels() {
        return labels(margin());
    }

    /** For masking the rows to come. Only the last of them can show that there is a margin, so none is assumed. */
    List<String> assumeForRules() {
        List<String> ruled = forRules(0);
        assumed.addAll(ruled.subList(assumed.size(), size()));
        return ruled;
    }

    /** @throws RefusedException if the rules mask other columns under these than were masked */
    List<String> concludeForRules() {
        List<String> ruled = forRules(margin());
        if (ruled.equals(assumed)) {
            return ruled;
        }
        List<Action> wanted = tablePrivacy.actions(ruled, _ -> false);
        List<Action> done = tablePrivacy.actions(assumed, _ -> false);
        for (int slot : slots()) {
            if (wanted.get(slot) != done.get(slot)) {
                throw new RefusedException(
                        ("a privacy rule names a column by its number, and %s is not in the place that"
                                        + " its number gives. Remove the empty columns before the table, or give each column a header.")
                                .formatted(ruled.get(slot)));
            }
        }
        return ruled;
    }

    private boolean isBlank(int slot) {
        return headers.get(slot).isEmpty() && !hasValues.test(slot);
    }

    /** The wholly blank columns before the table. In a CSV file without a header, they are fields without values. */
    private int margin() {
        boolean fields = !inSheet && headers.stream().skip(fromFolders).allMatch(String::isEmpty);
        return fields
                ? 0
                : (int) IntStream.range(fromFolders, size())
                        .takeWhile(this::isBlank)
                        .count();
    }

    private List<String> labels(int margin) {
        int first = fromFolders + margin;
        List<String> labels = new ArrayList<>(headers.subList(0, first));
        labels.addAll(ColumnLabels.of(headers.subList(first, size())));
        return labels;
    }

    private List<String> forRules(int margin) {
        List<String> labels = labels(margin);
        return IntStream.range(0, size())
                .mapToObj(slot -> tablePrivacy.headerForRules(headers.get(slot), labels.get(slot)))
                .toList();
    }
}
