package dev.lakelet.files.formats;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Texts by which a user names some lines of a file. Letter case and the value of a number count for nothing, so {@code Q1}
 * names Q2 as well. A star at the start or the end stands for any text.
 */
public record Labels(List<String> given) {
    public static final Labels NONE = new Labels(List.of());

    /** Names the lines that are {@linkplain RowNames#isUnnamed unnamed}. */
    static final String UNNAMED = "(unnamed)";

    private static final Pattern SPACE = Pattern.compile("[\\h\\v\\p{Cc}]+");

    /** How closely a line is named. The closer label decides. */
    enum Fit {
        NONE,
        ANY_LINE,
        NO_NAME,
        PART,
        WHOLE
    }

    Fit fit(RowNames names) {
        return given.stream()
                .map(label -> fit(essence(label), names))
                .max(Comparator.naturalOrder())
                .orElse(Fit.NONE);
    }

    /** The same for all the spellings of a label. */
    static String essence(String label) {
        return GridLine.withoutValues(spaced(label)).toLowerCase(Locale.ROOT);
    }

    /** With one plain space between words. */
    static String spaced(String text) {
        return SPACE.matcher(text).replaceAll(" ").strip();
    }

    private static Fit fit(String label, RowNames names) {
        if (label.equals("*")) {
            return Fit.ANY_LINE;
        }
        if (label.equals(UNNAMED) && names.isUnnamed()) {
            return Fit.NO_NAME;
        }
        List<String> texts = RowNames.columns(names.line())
                .mapToObj(column -> essence(names.line().text(column)))
                .toList();
        boolean part = texts.stream()
                .anyMatch(text -> (label.startsWith("*") && text.endsWith(label.substring(1)))
                        || (label.endsWith("*") && text.startsWith(label.substring(0, label.length() - 1))));
        return texts.contains(label) ? Fit.WHOLE : part ? Fit.PART : Fit.NONE;
    }
}
