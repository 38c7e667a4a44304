package dev.lakelet.transformations;

import com.google.common.base.Suppliers;
import dev.lakelet.privacy.Action;
import dev.lakelet.privacy.MaskedColumns;
import dev.lakelet.sql.Sql;
import dev.lakelet.tables.Column;
import dev.lakelet.tables.ColumnFigures;
import dev.lakelet.tables.LakeTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The sets of rows that a run deals with, each as SQL that can follow FROM and has the next version's columns. */
final class RowSets {
    private final Attempt attempt;
    private final BuildPlan plan;
    private final Optional<LakeTable> earlier;
    private final Supplier<String> sameKey = Suppliers.memoize(this::keyCondition);

    RowSets(Attempt attempt, BuildPlan plan) {
        this.attempt = attempt;
        this.plan = plan;
        this.earlier = plan.requireBase(attempt.findTable()).filter(table -> plan.keepsRows() && table.rows() > 0);
    }

    /** The table, if this run keeps any of its rows. */
    Optional<LakeTable> earlier() {
        return earlier;
    }

    /** What the user's SELECT gave. */
    String fresh() {
        if (plan.view() != null) {
            return "(" + plan.select() + ")";
        }
        return plan.select() == null
                ? "(" + OutputColumns.empty(plan.shape().columns()) + ")"
                : attempt.sql(attempt.staging(Attempt.ROWS));
    }

    /** What the run adds to the earlier rows that stay. */
    String written() {
        return history().map(RowHistory::written).orElseGet(this::fresh);
    }

    /** Whether the earlier rows that go are picked one by one, and not by the partition. */
    boolean picksRows() {
        return plan.where() != null || !plan.key().isEmpty();
    }

    /** The earlier rows that go, where the run {@link #picksRows}. */
    String replaced() {
        return "(SELECT * FROM %s o WHERE %s)".formatted(old(), isReplaced());
    }

    /** The earlier rows that stay. */
    String surviving() {
        if (picksRows()) {
            return "(SELECT * FROM %s o WHERE NOT %s)".formatted(old(), isReplaced());
        }
        return plan.mode() == WriteMode.REPLACE_PARTITIONS
                ? "(SELECT * FROM %1$s WHERE %2$s NOT IN (SELECT %2$s FROM %3$s))"
                        .formatted(old(), new PartitionKeys(plan.shape()).sql(), fresh())
                : old();
    }

    /** The table as it would be after the run. */
    String result() {
        return earlier.isEmpty() ? fresh() : writtenAnd(surviving(), "true");
    }

    String writtenAnd(String others, String condition) {
        return "(SELECT * FROM %s UNION ALL SELECT * FROM %s WHERE %s)".formatted(written(), others, condition);
    }

    /** The earlier rows that stay, without a history's closed states, if the table had another key or none. */
    Optional<String> underNewKey() {
        return earlier.filter(_ -> !plan.key().isEmpty())
                .flatMap(LakeTable::facts)
                .filter(before -> !plan.facts().primaryKey().containsAll(before.primaryKey())
                        || before.primaryKey().isEmpty())
                .map(_ -> plan.mode() == WriteMode.HISTORY ? RowHistory.open(surviving()) : surviving());
    }

    /** What must hold of the earlier rows before they can be set beside the new ones. */
    List<CheckQuery> conditions() {
        return Stream.concat(
                        conversions().stream(),
                        plan.key().stream().filter(this::isBlanked).map(this::lostKey))
                .toList();
    }

    /** The table's current rows with these columns: cast to their types, and NULL in those that it lacks. */
    static String asColumns(LakeTable table, String databasePrefix, List<Column> columns) {
        String values = columns.stream()
                .map(column -> {
                    String name = Sql.identifier(column.name());
                    return Optional.ofNullable(table.schema().asStruct().field(column.name()))
                                    .map(old -> Retyping.CAST.sql(name, old.type(), column.type()))
                                    .orElseGet(() -> OutputColumns.cast("NULL", column.type()))
                            + " AS " + name;
                })
                .collect(Collectors.joining(", "));
        return "(SELECT " + values + " FROM " + stored(table, databasePrefix) + ")";
    }

    private boolean isBlanked(String column) {
        return earlier.flatMap(table -> table.find(MaskedColumns.FACT))
                .filter(masked -> masked.action(column) == Action.BLANK)
                .isPresent();
    }

    /** A new row would stand beside its earlier self, or by a NULL key take the place of all. */
    private CheckQuery lostKey(String column) {
        return new CheckQuery(
                "key %s, which a scrub has blanked, finds the earlier rows (choose another key, or run with --full-refresh)"
                        .formatted(column),
                "SELECT %s FROM %s".formatted(Sql.identifier(column), fresh()));
    }

    /** For each column whose type changes under rows that are kept, the values that would not come through whole. */
    private List<CheckQuery> conversions() {
        return plan.shape().columns().stream()
                .flatMap(
                        column -> oldField(column)
                                .filter(old -> !sameType(old, column))
                                .map(old -> conversion(old.type(), column))
                                .stream())
                .toList();
    }

    private CheckQuery conversion(Type from, Column column) {
        String name = Sql.identifier(column.name());
        String converted = Sql.identifier("as converted");
        return new CheckQuery(
                "earlier rows' %s fits its new type %s".formatted(column.name(), OutputColumns.spell(column.type())),
                "SELECT %1$s FROM (SELECT %1$s, %2$s AS %3$s FROM %4$s) WHERE %5$s IS DISTINCT FROM %1$s"
                        .formatted(
                                name,
                                Retyping.TRY_CAST.sql(name, from, column.type()),
                                converted,
                                stored(earlier.orElseThrow(), attempt.settings().databasePrefix()),
                                Retyping.TRY_CAST.sql(converted, column.type(), from)));
    }

    private String old() {
        return asColumns(
                earlier.orElseThrow(),
                attempt.settings().databasePrefix(),
                plan.shape().columns());
    }

    private static String stored(LakeTable table, String databasePrefix) {
        return Sql.table(databasePrefix, table.name()) + " FOR VERSION AS OF "
                + table.current().orElseThrow().id();
    }

    private Optional<RowHistory> history() {
        return earlier.filter(_ -> plan.mode() == WriteMode.HISTORY)
                .map(_ -> new RowHistory(plan, fresh(), old(), sameKey.get()));
    }

    /** For an earlier row {@code o}. It is never NULL. */
    private String isReplaced() {
        return history().map(RowHistory::isReplaced).orElseGet(() -> {
            List<String> reasons = new ArrayList<>();
            if (plan.where() != null) {
                reasons.add("coalesce((%s\n), false)".formatted(plan.where()));
            }
            if (!plan.key().isEmpty()) {
                reasons.add("EXISTS (SELECT 1 FROM %s n WHERE %s)".formatted(fresh(), sameKey.get()));
            }
            return "(" + String.join(" OR ", reasons) + ")";
        });
    }

    private String keyCondition() {
        ColumnFigures staged = ColumnFigures.of(attempt.stagingTable(Attempt.ROWS));
        return Matching.onKey(plan.shape().columns(), plan.key(), staged::hasNoNull);
    }

    private Optional<Types.NestedField> oldField(Column column) {
        return earlier.map(table -> table.schema().asStruct().field(column.name()));
    }

    private static boolean sameType(Types.NestedField old, Column column) {
        return OutputColumns.spell(old.type()).equals(OutputColumns.spell(column.type()));
    }
}
