package dev.lakelet.files.formats;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Texts by which a user names some lines of a file. Letter case and the value of a number count for nothing, so {@code Q1}
 * names Q2 as well. A star at the start or the end stands for any text.
 */
public record Labels(List<String> given) {
    public static final Labels NONE = new Labels(List.of());

    private static final Pattern SPACE = Pattern.compile("[\\h\\v\\p{Cc}]+");

    /** Whether one of them is the whole of a cell of words. A star alone names every line. */
    boolean name(GridLine line) {
        return !given.isEmpty()
                && (given.contains("*")
                        || line.any(column -> line.look(column) == Look.WORDS && name(essence(line.text(column)))));
    }

    /** The same for all the spellings of a label. */
    static String essence(String label) {
        return GridLine.withoutValues(spaced(label)).toLowerCase(Locale.ROOT);
    }

    /** With one plain space between words. */
    static String spaced(String text) {
        return SPACE.matcher(text).replaceAll(" ").strip();
    }

    private boolean name(String text) {
        return given.stream()
                .map(Labels::essence)
                .anyMatch(label -> text.equals(label)
                        || (label.startsWith("*") && text.endsWith(label.substring(1)))
                        || (label.endsWith("*") && text.startsWith(label.substring(0, label.length() - 1))));
    }
}
