package dev.lakelet.files;

import com.google.common.base.CharMatcher;
import dev.lakelet.RefusedException;
import dev.lakelet.files.formats.FileLimits;
import dev.lakelet.files.ledger.FileColumn;
import dev.lakelet.files.ledger.Ledger;
import dev.lakelet.files.ledger.Original;
import dev.lakelet.files.ledger.Originals;
import dev.lakelet.files.ledger.RowLayout;
import dev.lakelet.files.ledger.TypedRows;
import dev.lakelet.files.values.Inference;
import dev.lakelet.privacy.Action;
import dev.lakelet.privacy.MaskedColumns;
import dev.lakelet.state.Secrets;
import dev.lakelet.tables.Column;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Partitioning;
import dev.lakelet.tables.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives a table's columns their types: as privacy rules demand, else as its definition pins, else as its values need. */
record ColumnTyping(FileDefinition definition, TablePrivacy tablePrivacy, Inference inference) {
    ColumnTyping(FileDefinition definition, TablePrivacy tablePrivacy) {
        this(definition, tablePrivacy, new Inference(definition.conventions()));
    }

    /** @param before the types that stay while the values fit them */
    RowLayout layout(List<Ledger.Column> columns, Optional<LakeTable> current, Optional<Schema> before) {
        if (columns.size() > FileLimits.COLUMNS) {
            throw new RefusedException("%s would have more than %d columns, the limit. Use another table for this file."
                    .formatted(tablePrivacy.table(), FileLimits.COLUMNS));
        }
        List<Action> wanted = actions(columns);
        Map<String, Type> pins = definition.typesOf(columns);
        Map<String, Action> actions = new TreeMap<>();
        List<Column> typed = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Ledger.Column column = columns.get(i);
            Action action = wanted.get(i);
            if (action != Action.KEEP) {
                actions.put(column.name(), action);
            }
            if (action != Action.LEAVE_OUT) {
                Type type = action == Action.KEEP ? type(column, pins, before) : Types.StringType.get();
                typed.add(new Column(column.name(), column.label(), type, comment(column)));
            }
        }
        Partitioning partitioning = current.map(LakeTable::partitioning).orElse(Partitioning.NONE);
        return new RowLayout(
                Shape.next(current, typed, partitioning.within(typed)), columns, actions, inference.pinned());
    }

    /** Whether the rules now keep a column that the table has masked or left out. */
    boolean unmasksAny(LakeTable table, Ledger ledger) {
        MaskedColumns masked = table.find(MaskedColumns.FACT).orElse(MaskedColumns.NONE);
        List<Action> wanted = actions(ledger.columns());
        return IntStream.range(0, wanted.size())
                .filter(i -> wanted.get(i) == Action.KEEP)
                .mapToObj(i -> ledger.columns().get(i).name())
                .anyMatch(name -> masked.action(name) != Action.KEEP
                        || table.schema().asStruct().field(name) == null);
    }

    private List<Action> actions(List<Ledger.Column> columns) {
        return tablePrivacy.actions(
                columns.stream()
                        .map(column -> tablePrivacy.headerForRules(column.header(), column.label()))
                        .toList(),
                i -> columns.get(i).profile().mayBeText());
    }

    /** See {@link Ledger#readings}. */
    Map<String, String> readings(RowLayout layout) {
        Map<String, String> readings = new TreeMap<>();
        for (Ledger.Column column : layout.columns()) {
            Action action = layout.actions().getOrDefault(column.name(), Action.KEEP);
            readings.put(column.name(), action + " " + inference.guesses(column.profile()));
        }
        return readings;
    }

    /**
     * Tries a file against its table as that stands, and returns what the report should say of its columns.
     *
     * @throws RefusedException if one of its values does not fit a pinned type
     */
    List<String> rehearse(Originals originals, Secrets secrets, Ledger ledger, Original content) {
        RowLayout layout = layout(ledger.union(ledger.columns(), List.of(content)), Optional.empty(), Optional.empty());
        Map<String, Ledger.Column> columns = new HashMap<>();
        layout.columns().forEach(column -> columns.put(column.identity(), column));
        List<String> notes = new ArrayList<>();
        List<String> doubtful = new ArrayList<>();
        Map<String, Type> pins = definition.typesOf(layout.columns());
        for (FileColumn field : content.fields()) {
            Ledger.Column column = columns.get(field.identity());
            if (column == null || field.done() != Action.KEEP) {
                continue;
            }
            Type pinned = pins.get(column.name());
            if (pinned == null) {
                inference
                        .explain(column.name(), field.profile(), column.profile())
                        .ifPresent(note -> notes.add("Column " + column.name() + " " + note));
            } else if (!(pinned instanceof Types.StringType)) {
                doubtful.add(column.name());
            }
        }
        if (!doubtful.isEmpty()) {
            TypedRows rows = new TypedRows(originals, secrets, layout);
            for (int piece = 0; piece < content.firstRows().size(); piece++) {
                // The values of a typed piece have been given their pinned types already.
                if (originals.typed(content.id(), piece).isEmpty()) {
                    rows.forEach(content, piece, layout.shape().schema().select(doubtful), (_, _) -> {});
                }
            }
        }
        return notes;
    }

    /** The header, where the name cannot show its letters or signs. */
    private static @Nullable String comment(Ledger.Column column) {
        return CharMatcher.ascii().matchesAllOf(column.header()) ? null : column.header();
    }

    private Type type(Ledger.Column column, Map<String, Type> pins, Optional<Schema> before) {
        return Optional.ofNullable(pins.get(column.name()))
                .or(() -> before.map(schema -> schema.asStruct().fieldType(column.name()))
                        .map(old -> inference.type(column.profile(), old)))
                .orElseGet(() -> inference.type(column.profile()));
    }
}
