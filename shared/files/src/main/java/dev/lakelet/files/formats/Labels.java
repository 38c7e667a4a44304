package dev.lakelet.files.formats;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Texts by which a user names some lines of a file. Letter case and the value of a number count for nothing, so {@code Q1}
 * names Q2 as well. A star at the start or the end stands for any text.
 */
public record Labels(List<String> given) {
    public static final Labels NONE = new Labels(List.of());

    private static final Pattern BLANK = Pattern.compile("\\(blank ([1-9]\\d{0,3})\\)");
    private static final Pattern SPACE = Pattern.compile("[\\h\\v\\p{Cc}]+");

    /** How closely a line is named. The closer label decides. */
    enum Fit {
        NONE,
        ANY_LINE,
        BLANK,
        PART,
        WHOLE
    }

    /** @param columns the cells that count as the line's label */
    Fit fit(RowNames names, IntPredicate columns) {
        if (given.isEmpty()) {
            return Fit.NONE;
        }
        return given.stream()
                .map(label -> fit(label, names, columns))
                .max(Comparator.naturalOrder())
                .orElse(Fit.NONE);
    }

    boolean name(RowNames names) {
        return fit(names, _ -> true) != Fit.NONE;
    }

    /** The label of the lines that have no name in this column, counted from 0, nor any after it. */
    static String blank(int column) {
        return "(blank " + (column + 1) + ")";
    }

    /** For a text of several words, the label of all that start with its first. */
    static String byFirstWord(String text) {
        return text.substring(0, text.indexOf(' ')) + " *";
    }

    /** Likewise, of all that end with its last. */
    static String byLastWord(String text) {
        return "*" + text.substring(text.lastIndexOf(' '));
    }

    /** The same for all the spellings of a label. */
    static String essence(String label) {
        return BLANK.matcher(label).matches()
                ? label
                : GridLine.withoutValues(spaced(label)).toLowerCase(Locale.ROOT);
    }

    /** With one plain space between words. */
    static String spaced(String text) {
        return SPACE.matcher(text).replaceAll(" ").strip();
    }

    private static Fit fit(String written, RowNames names, IntPredicate columns) {
        String label = essence(written);
        if (label.equals("*")) {
            return Fit.ANY_LINE;
        }
        Matcher blank = BLANK.matcher(written);
        if (blank.matches()) {
            return names.isUnnamedFrom(Integer.parseInt(blank.group(1)) - 1) ? Fit.BLANK : Fit.NONE;
        }
        List<String> texts = RowNames.columns(names.line())
                .filter(columns)
                .mapToObj(column -> essence(names.line().text(column)))
                .toList();
        boolean part = texts.stream()
                .anyMatch(text -> (label.startsWith("*") && text.endsWith(label.substring(1)))
                        || (label.endsWith("*") && text.startsWith(label.substring(0, label.length() - 1))));
        return texts.contains(label) ? Fit.WHOLE : part ? Fit.PART : Fit.NONE;
    }
}
