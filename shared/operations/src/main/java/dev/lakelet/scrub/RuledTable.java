package dev.lakelet.scrub;

import dev.lakelet.files.TablePrivacy;
import dev.lakelet.files.latest.LatestPlanner;
import dev.lakelet.files.ledger.Ledger;
import dev.lakelet.files.ledger.Ledgers;
import dev.lakelet.files.ledger.UploadFolder;
import dev.lakelet.names.TableName;
import dev.lakelet.privacy.Action;
import dev.lakelet.privacy.IncomingTable;
import dev.lakelet.privacy.IncomingTable.Content;
import dev.lakelet.privacy.Privacy;
import dev.lakelet.privacy.PrivacyPolicies;
import dev.lakelet.privacy.Ruling;
import dev.lakelet.privacy.Sightings;
import dev.lakelet.tables.Column;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** What a source's rules would do to the columns of one of its tables in the lake, if those were loaded now. */
final class RuledTable {
    private final PrivacyPolicies policies;
    private final Privacy privacy;
    private final LakeTable table;
    private final Map<String, String> origins = new HashMap<>();
    private final Map<Integer, Map<String, Ruling>> bySchema = new HashMap<>();

    RuledTable(PrivacyPolicies policies, Privacy privacy, LakeTable table) {
        this.policies = policies;
        this.privacy = privacy;
        this.table = table;
        table.columnNames().forEach((origin, name) -> origins.put(name, origin));
    }

    /** Whether a load made the table, so that rules bear on it. */
    static boolean isLoaded(LakeTable table) {
        return table.isManaged() && PrivacyPolicies.originOf(table).isPresent();
    }

    LakeTable table() {
        return table;
    }

    boolean isLeftOut() {
        return ofFiles().map(TablePrivacy::leavesOut).orElseGet(() -> privacy.leavesOut(incoming(table.schema())));
    }

    /** By the names of one of the table's schemas, without the columns that are kept. */
    Map<String, Ruling> rulings(Schema schema) {
        return bySchema.computeIfAbsent(schema.schemaId(), _ -> {
            List<Types.NestedField> fields = schema.columns();
            List<Ruling> rulings =
                    ofFiles().map(files -> rulings(files, schema)).orElseGet(() -> privacy.rulings(incoming(schema)));
            boolean leftOut = isLeftOut();
            Map<String, Ruling> named = new LinkedHashMap<>();
            IntStream.range(0, fields.size())
                    .forEach(i -> named.put(
                            fields.get(i).name(),
                            leftOut ? new Ruling(Action.LEAVE_OUT, Ruling.Cause.RULE) : rulings.get(i)));
            named.values().removeIf(ruling -> ruling.action() == Action.KEEP);
            return named;
        });
    }

    Action action(Schema schema, String column) {
        return rulings(schema).getOrDefault(column, Ruling.KEEP).action();
    }

    List<String> blanked() {
        return table.columns().stream()
                .map(Column::name)
                .filter(name -> action(table.schema(), name) == Action.BLANK)
                .toList();
    }

    /** The columns that the next load will give the table; none if it is left out. */
    List<Column> nextColumns() {
        List<Column> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            Action action = action(table.schema(), column.name());
            boolean becomesText = action == Action.HASH
                    || (action == Action.BLANK && ofFiles().isPresent());
            if (action != Action.LEAVE_OUT) {
                columns.add(becomesText ? Column.of(column.name(), Types.StringType.get()) : column);
            }
        }
        return columns;
    }

    /** A table of latest rows falls under the rules of the table that it is picked from. */
    private Optional<TablePrivacy> ofFiles() {
        return UploadFolder.of(table).map(folder -> new TablePrivacy(privacy, folder, historyOf(table)));
    }

    /** Digits may be a password although the table has them as numbers. Only the ledger tells if a file declared that. */
    private List<Ruling> rulings(TablePrivacy files, Schema schema) {
        List<String> headers = headers(files, schema);
        List<Types.NestedField> fields = schema.columns();
        List<Ruling> byType = files.rulings(headers, i -> isText(fields.get(i).type()));
        if (byType.equals(files.rulings(headers, _ -> true))) {
            return byType;
        }
        Map<String, Boolean> mayBeText = new HashMap<>();
        ledgerColumns()
                .forEach(column -> mayBeText.put(column.name(), column.profile().mayBeText()));
        return files.rulings(
                headers,
                i -> isText(fields.get(i).type())
                        || (!(fields.get(i).type() instanceof Types.BooleanType)
                                && mayBeText.getOrDefault(fields.get(i).name(), true)));
    }

    /** Only the ledger tells a header that was repeated, and so numbered, from one that was written with a number. */
    private List<String> headers(TablePrivacy files, Schema schema) {
        List<String> labels = schema.columns().stream().map(this::originOf).toList();
        Map<String, String> headers = new HashMap<>();
        if (labels.stream().anyMatch(label -> label.endsWith("_2"))) {
            ledgerColumns().forEach(it -> headers.put(it.label(), files.headerForRules(it.header(), it.label())));
        }
        return labels.stream().map(label -> headers.getOrDefault(label, label)).toList();
    }

    private List<Ledger.Column> ledgerColumns() {
        Ledgers ledgers = new Ledgers(policies.state(), UploadFolder.of(table).orElseThrow());
        return policies.tables()
                .find(historyOf(table))
                .flatMap(Ledgers::idOf)
                .flatMap(ledgers::find)
                .map(Ledger::columns)
                .orElse(List.of());
    }

    /** The table itself, unless it holds another's latest rows. */
    static TableName historyOf(LakeTable table) {
        return table.find(LatestPlanner.FACT).orElse(table.name());
    }

    private IncomingTable incoming(Schema schema) {
        Origin origin = PrivacyPolicies.originOf(table).orElseThrow();
        List<Origin> lineage = Optional.ofNullable(privacy.seen().tables().get(origin.toString()))
                .map(Sightings.Table::lineage)
                .orElse(List.of(origin));
        return new IncomingTable(
                lineage,
                schema.columns().stream()
                        .map(field -> new IncomingTable.Column(
                                originOf(field), isText(field.type()) ? Content.TEXT : Content.OTHER))
                        .toList(),
                false);
    }

    private String originOf(Types.NestedField field) {
        return origins.getOrDefault(field.name(), field.name());
    }

    static boolean isText(Type type) {
        return type instanceof Types.ListType list
                ? isText(list.elementType())
                : type instanceof Types.StringType || type instanceof Types.BinaryType;
    }
}
