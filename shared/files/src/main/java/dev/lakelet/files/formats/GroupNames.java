package dev.lakelet.files.formats;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the rows since the last subtotal are called together: by a heading, or by a cell that none of them contradicts. */
final class GroupNames {
    private static final int MOST = 100;

    private final Set<List<String>> names = new HashSet<>();
    private GridLine first = TableBody.NO_NAMES;

    /** The words of its first two cells. */
    private List<List<String>> firstNames = List.of();

    void add(GridLine row) {
        if (!row.hasValues() && names.size() < MOST) {
            names.add(TotalWords.split(row.label()));
        } else if (first.filled == 0) {
            first = row;
            firstNames = List.of(TotalWords.split(row.label()), TotalWords.split(row.text(row.firstFilled + 1)));
            names.addAll(firstNames);
        } else {
            for (int column = first.firstFilled; column < first.firstFilled + 2; column++) {
                if (row.fills(column) && !row.text(column).equals(first.text(column))) {
                    names.remove(firstNames.get(column - first.firstFilled));
                }
            }
        }
    }

    boolean contain(List<String> words) {
        return names.contains(words);
    }

    /** Whether the words are such a name and one more, as a subtotal's label is in any language. */
    boolean areExtendedBy(List<String> words) {
        return words.size() > 1
                && (contain(words.subList(1, words.size())) || contain(words.subList(0, words.size() - 1)));
    }
}
