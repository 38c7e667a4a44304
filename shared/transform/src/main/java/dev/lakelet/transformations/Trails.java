package dev.lakelet.transformations;

import dev.lakelet.Parallel;
import dev.lakelet.RefusedException;
import dev.lakelet.lineage.Derivation;
import dev.lakelet.lineage.Derivations;
import dev.lakelet.lineage.Trail;
import dev.lakelet.names.Spelling;
import dev.lakelet.names.TableName;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Metastore;
import dev.lakelet.tables.TableSummary;
import dev.lakelet.tables.Tables;
import dev.lakelet.zones.Zone;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the lineage of the lake's present tables and views, for people to read. It is for one thread. */
public record Trails(Tables tables, Registry registry, Lineages lineages) {
    /**
     * What a caller has at hand, so that it need not be read table by table.
     *
     * @param ofTables the ids of the derivations that their present versions record
     */
    public record Known(Map<TableName, List<String>> ofTables, Map<String, Derivation> derivations) {}

    /** @throws RefusedException if there is no such table or column */
    public Trail of(Trail.Name subject) {
        return of(subject, new Known(Map.of(), Map.of()));
    }

    public Trail of(Trail.Name subject, Known known) {
        lineages.derivations().learn(known.derivations());
        TableName table = subject.table();
        Metastore.Pointer pointer = Zone.of(table.schema())
                .flatMap(_ -> tables.pointer(table))
                .orElseThrow(
                        () -> new RefusedException("There is no table " + table + ". `lakelet tables` lists them."));
        List<String> columns = TableSummary.of(tables, pointer).columns().stream()
                .map(TableSummary.Field::name)
                .toList();
        String column = subject.column();
        if (column != null && !columns.contains(column)) {
            throw new RefusedException(table + " has no column " + column + "." + Spelling.didYouMean(column, columns));
        }
        Map<TableName, TableName> names = new HashMap<>();
        known.ofTables().keySet().forEach(name -> names.put(name, name));
        return Trail.of(
                lineages.derivations(),
                subject,
                derivations(List.of(pointer), known),
                derivations(mayBeMadeFrom(table), known),
                name -> names.computeIfAbsent(name, this::presentName));
    }

    /** A table knows its former names. A view is defined anew when it is renamed, so only the registry knows its. */
    private TableName presentName(TableName name) {
        return Zone.of(name.schema())
                .filter(zone -> zone != Zone.RAW && tables.pointer(name).isEmpty())
                .flatMap(_ -> tables.onceCalled(name).stream()
                        .findFirst()
                        .map(LakeTable::name)
                        .or(() -> registry.renamedTo(name)))
                .orElse(name);
    }

    /** Where the definitions do not say what a table's rows came from, only its record can. */
    private List<Metastore.Pointer> mayBeMadeFrom(TableName table) {
        Map<TableName, Transformation> defined = registry.read();
        List<Metastore.Pointer> curated = tables.schemas().stream()
                .filter(schema ->
                        Zone.of(schema).filter(zone -> zone != Zone.RAW).isPresent())
                .flatMap(schema -> tables.pointers(schema).stream())
                .toList();
        Set<TableName> found = new HashSet<>(Set.of(table));
        curated.stream()
                .map(Metastore.Pointer::name)
                .filter(name -> Optional.ofNullable(defined.get(name))
                        .filter(Transformation::isBuilt)
                        .isEmpty())
                .forEach(found::add);
        found.addAll(Graph.of(defined.values()).downstreamOf(found));
        return curated.stream()
                .filter(pointer -> found.contains(pointer.name()))
                .toList();
    }

    private List<String> derivations(List<Metastore.Pointer> pointers, Known known) {
        List<LakeTable> stored = Parallel.flatMap(
                pointers.stream()
                        .filter(it -> !known.ofTables().containsKey(it.name()))
                        .toList(),
                pointer -> tables.load(pointer).stream());
        List<String> ids = Stream.concat(
                        pointers.stream()
                                .flatMap(pointer -> pointer.view() == null
                                        ? Stream.ofNullable(known.ofTables().get(pointer.name()))
                                        : pointer.view().facts().find(Derivations.FACT).stream()),
                        stored.stream()
                                .flatMap(table -> table.current().map(version -> lineages.of(table, version)).stream()))
                .flatMap(List::stream)
                .toList();
        Parallel.forEach(ids, lineages.derivations()::get);
        return ids;
    }
}
