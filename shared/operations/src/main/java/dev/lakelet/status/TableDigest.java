package dev.lakelet.status;

import dev.lakelet.tables.ColumnChanges;
import dev.lakelet.tables.Facts;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Metastore;
import dev.lakelet.tables.TableSummary;
import dev.lakelet.tables.Tables;
import dev.lakelet.tables.UnreadableTableException;
import dev.lakelet.tables.Version;
import dev.lakelet.transformations.Basis;
import dev.lakelet.transformations.InputVersion;
import dev.lakelet.transformations.Origins;
import dev.lakelet.transformations.Standings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that lists, access rules and the status need of a table's metadata.
 *
 * @param versions as the transformations that read it compare them
 * @param basis null unless a transformation wrote its present version
 * @param writer null for another tool's table
 * @param firstAt when its oldest kept version was made
 */
public record TableDigest(
        TableSummary summary,
        Origins origins,
        List<InputVersion> versions,
        @Nullable Basis basis,
        Facts.@Nullable Writer writer,
        @Nullable Instant firstAt,
        List<Finding> findings) {
    /** Smaller tables halve in ordinary use. */
    private static final long FEWEST_ROWS = 100;

    /** @param exposures what the table holds that its source's privacy rules cover */
    static TableDigest read(
            Tables tables, Metastore.Pointer pointer, Function<LakeTable, List<Finding>> exposures, Instant now) {
        Optional<LakeTable> table;
        try {
            table = tables.load(pointer);
        } catch (UnreadableTableException _) {
            return new TableDigest(
                    TableSummary.of(tables, pointer), Origins.UNREADABLE, List.of(), null, null, null, List.of());
        }
        List<Finding> findings = new ArrayList<>(table.map(exposures).orElse(List.of()));
        table.filter(LakeTable::isManaged).ifPresent(managed -> {
            absence(managed).ifPresent(findings::add);
            missingKey(managed).ifPresent(findings::add);
            findings.addAll(changes(managed, now.minus(Finding.RECENT)));
        });
        return new TableDigest(
                TableSummary.of(tables, pointer),
                table.map(Origins::of).orElse(Origins.NONE),
                Standings.versionsOf(pointer, table),
                table.flatMap(Basis::of).orElse(null),
                table.flatMap(LakeTable::facts).map(Facts::writer).orElse(null),
                table.stream()
                        .flatMap(it -> it.history().stream())
                        .map(Version::at)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                findings);
    }

    /** A damaged file can be put back without any change to the catalog. */
    boolean lasts() {
        return !origins.equals(Origins.UNREADABLE);
    }

    private static Optional<Finding> absence(LakeTable table) {
        return table.absent()
                .map(reason -> new Finding(
                        Problem.Category.ABSENT_TABLE,
                        table.name().toString(),
                        reason + " `lakelet drop " + table.name() + "` removes it.",
                        table.current().orElseThrow().at(),
                        null));
    }

    private static Optional<Finding> missingKey(LakeTable table) {
        return table.find(Facts.MISSING_KEY).map(question -> {
            Version first = table.history().stream()
                    .takeWhile(version -> version.find(Facts.MISSING_KEY).isPresent())
                    .reduce((_, older) -> older)
                    .or(table::current)
                    .orElseThrow();
            return change(Problem.Category.MISSING_KEY, table, first, question);
        });
    }

    private static List<Finding> changes(LakeTable table, Instant since) {
        List<Finding> findings = new ArrayList<>();
        List<Version> history = table.history();
        for (int i = 0; i + 1 < history.size() && history.get(i).at().isAfter(since); i++) {
            Version after = history.get(i);
            Version before = history.get(i + 1);
            if (before.rows() >= FEWEST_ROWS && Math.max(after.rows(), table.rows()) * 2 < before.rows()) {
                String message = "It went from %,d rows to %,d.".formatted(before.rows(), after.rows());
                findings.add(change(Problem.Category.SHRUNKEN_TABLE, table, after, message));
            }
            List<String> retyped = ColumnChanges.retyped(table.schema(before), table.schema(after)).stream()
                    .map(ColumnChanges.Retyped::toString)
                    .toList();
            if (!retyped.isEmpty()) {
                findings.add(change(Problem.Category.RETYPED_COLUMN, table, after, String.join("; ", retyped) + "."));
            }
        }
        return findings;
    }

    private static Finding change(Problem.Category kind, LakeTable table, Version version, String message) {
        return new Finding(
                kind,
                table.name().toString(),
                message,
                version.at(),
                version.runId().orElse(null));
    }
}
