package dev.lakelet.cli.commands;

import dev.lakelet.files.ReadingKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code ingest} that say how to read files. */
final class ReadingOptions {

    @Option(names = "--header", paramLabel = "N|none", description = "The header's line, counted from 1.")
    private @Nullable String header;

    @Option(names = "--data-from", paramLabel = "N", description = "The line of the first row.")
    private @Nullable String dataFrom;

    @Option(
            names = "--data-to",
            paramLabel = "N",
            description = "The line of the last row. It holds for this file alone.")
    private @Nullable String dataTo;

    @Option(
            names = "--totals",
            paramLabel = "LABEL",
            description = "Leave out the lines with this label, such as Q1 or 'Sum *'. Repeat it for several.")
    private @Nullable List<String> totals;

    @Option(
            names = "--not-totals",
            paramLabel = "LABEL",
            description = "Load the lines with this label, although they add up others. Repeat it for several.")
    private @Nullable List<String> notTotals;

    @Option(names = "--separator", paramLabel = "CHAR|tab", description = "What stands between cells.")
    private @Nullable String separator;

    @Option(
            names = "--quote",
            paramLabel = "double|backslash|none",
            description = "How a quote is written inside a quoted cell.")
    private @Nullable String quote;

    @Option(names = "--encoding", paramLabel = "NAME", description = "Such as windows-1252. Default: UTF-8.")
    private @Nullable String encoding;

    @Option(names = "--decimal", paramLabel = "point|comma", description = "What stands before the decimals.")
    private @Nullable String decimal;

    @Option(names = "--date-order", paramLabel = "day-first|month-first", description = "How to read 01/02/2024.")
    private @Nullable String dateOrder;

    @Option(
            names = "--nulls",
            paramLabel = "TEXT",
            description = "A text that stands for no value. Repeat it for several.")
    private @Nullable List<String> nulls;

    @Option(names = "--trim", paramLabel = "true|false", description = "Take the spaces off both ends of each cell.")
    private @Nullable String trim;

    @Option(names = "--type", paramLabel = "COLUMN=TYPE", description = "Pin a column's type. Repeat it for several.")
    private @Nullable Map<String, String> types;

    ReadingKeys keys() {
        Map<String, List<String>> values = new HashMap<>();
        BiConsumer<String, @Nullable String> given =
                (key, value) -> Optional.ofNullable(value).ifPresent(it -> values.put(key, List.of(it)));
        given.accept("header", header);
        given.accept("data_from", dataFrom);
        given.accept("data_to", dataTo);
        given.accept("separator", separator);
        given.accept("quote", quote);
        given.accept("encoding", encoding);
        given.accept("decimal", decimal);
        given.accept("date_order", dateOrder);
        given.accept("trim", trim);
        Optional.ofNullable(nulls).ifPresent(texts -> values.put("nulls", texts));
        Optional.ofNullable(totals).ifPresent(labels -> values.put("totals", labels));
        Optional.ofNullable(notTotals).ifPresent(labels -> values.put("not_totals", labels));
        Optional.ofNullable(types)
                .ifPresent(all -> all.forEach((column, type) -> given.accept(ReadingKeys.TYPE_OF + column, type)));
        return ReadingKeys.ofUpload(values);
    }
}
