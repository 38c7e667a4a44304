package dev.lakelet.files.formats;

import dev.lakelet.RefusedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Refuses a file that can be read in two ways, and shows what each would give. */
final class Doubt {
    private static final int LINES = 3;
    private static final int CELLS = 6;
    private static final int LETTERS = 24;

    private final String problem;
    private final Map<String, List<GridLine>> readings = new LinkedHashMap<>();

    Doubt(String problem) {
        this.problem = problem;
    }

    /** @param option such as {@code --header 2} */
    Doubt reading(String option, List<GridLine> lines) {
        readings.put(option, lines.stream().limit(LINES).toList());
        return this;
    }

    /** @param header is shown above the lines */
    Doubt reading(String option, GridLine header, List<GridLine> lines) {
        List<GridLine> all = new ArrayList<>(lines);
        if (header.filled > 0) {
            all.addFirst(header);
        }
        return reading(option, all);
    }

    /**
     * The two readings of lines that have these labels. An option replaces an earlier one, so it repeats that one's labels.
     *
     * @param rows some that are not in doubt
     * @param first of the lines in doubt
     */
    Doubt labelled(List<String> labels, ReadOptions options, GridLine header, List<GridLine> rows, GridLine first) {
        int place = (int) rows.stream().filter(row -> row.number < first.number).count();
        List<GridLine> without = rows.subList(Math.max(0, place - 1), rows.size());
        List<GridLine> with = new ArrayList<>(without);
        with.add(Math.min(1, place), first);
        return reading(option("--totals", options.totals(), labels), header, without)
                .reading(option("--not-totals", options.notTotals(), labels), header, with);
    }

    private static String option(String name, Labels earlier, List<String> labels) {
        return Stream.concat(earlier.given().stream(), labels.stream())
                .map(label -> name + " '" + label.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    /** Where a privacy rule may cover a column, only the shape of its text is shown. */
    RefusedException refusal(RowSink sink) {
        boolean hidden = readings.values().stream().flatMap(List::stream).anyMatch(line -> sink.hidesAny(line.texts()));
        StringBuilder message = new StringBuilder(problem);
        readings.forEach((option, lines) -> {
            message.append("\nWith ")
                    .append(hidden ? option.replaceFirst("(?s)totals '(?!\\*'$).*", "totals LABEL") : option)
                    .append(':');
            lines.forEach(line -> message.append("\n  line %d: %s".formatted(line.number, show(line, hidden))));
        });
        String keys = readings.keySet().stream()
                .map(option -> "`" + option.substring(2, option.indexOf(' ')).replace('-', '_') + "`")
                .filter(key -> !key.equals("`data_to`"))
                .distinct()
                .collect(Collectors.joining(" or "));
        return new RefusedException(message + "\nSend it again with the option that fits"
                + (keys.isEmpty() ? "." : ", or set " + keys + " in the table's definition."));
    }

    private static String show(GridLine line, boolean hidden) {
        return IntStream.range(0, Math.min(CELLS, line.extent))
                .mapToObj(column -> line.text(column).replaceAll("\\p{Cc}+", " "))
                .map(text -> text.codePointCount(0, text.length()) > LETTERS
                        ? text.substring(0, text.offsetByCodePoints(0, LETTERS)) + "…"
                        : text)
                .map(text -> hidden ? text.replaceAll("[\\p{L}\\p{M}]", "x").replaceAll("\\p{N}", "9") : text)
                .collect(Collectors.joining(" | ", "", line.extent > CELLS ? " | …" : ""));
    }
}
