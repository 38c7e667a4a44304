package dev.lakelet.transformations;

import dev.lakelet.Parallel;
import dev.lakelet.loads.Source;
import dev.lakelet.loads.Sources;
import dev.lakelet.names.SourceNames;
import dev.lakelet.names.TableName;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Metastore;
import dev.lakelet.tables.Tables;
import dev.lakelet.tables.UnreadableTableException;
import dev.lakelet.transformations.InputVersion.Form;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The versions that the tables which transformations read had at one moment.
 *
 * @param versions each table's version, and then the earlier ones that have the same rows
 * @param publishing the sources whose tables may be from two different loads
 * @param loads each source's latest load
 * @param unreadable why a table that the catalog lists has no version here
 */
record InputVersions(
        Map<TableName, List<InputVersion>> versions,
        Set<String> publishing,
        Map<String, String> loads,
        Map<TableName, String> unreadable) {

    /** A metadata file never changes, so a table's is read once however many runs end while it is current. */
    private static final Map<TableName, Seen> SEEN = new ConcurrentHashMap<>();

    private record Seen(Metastore.Pointer pointer, List<InputVersion> version) {}

    static InputVersions read(Tables catalog, Sources sources, Set<TableName> tables) {
        List<String> schemas = tables.stream().map(TableName::schema).distinct().toList();
        List<String> names = schemas.stream()
                .flatMap(it -> SourceNames.ofSchema(it).stream())
                .toList();
        // A source that is the same before and after, and is not publishing, committed nothing in between.
        List<Source> before = Parallel.map(names, sources::get);
        List<Metastore.Pointer> pointers = Parallel.map(schemas, catalog::pointers).stream()
                .flatMap(List::stream)
                .filter(pointer -> tables.contains(pointer.name()))
                .toList();
        List<Source> after = Parallel.map(names, sources::get);

        Map<TableName, List<InputVersion>> versions = new ConcurrentHashMap<>();
        Map<TableName, String> unreadable = new ConcurrentHashMap<>();
        List<Metastore.Pointer> unseen = new ArrayList<>();
        for (Metastore.Pointer pointer : pointers) {
            seen(pointer).ifPresentOrElse(version -> versions.put(pointer.name(), version), () -> unseen.add(pointer));
        }
        Parallel.forEach(unseen, pointer -> {
            try {
                versions.put(pointer.name(), version(catalog, pointer));
            } catch (UnreadableTableException e) {
                unreadable.put(pointer.name(), e.getMessage());
            }
        });
        return of(versions, unreadable, before, after);
    }

    /** @param before the sources before the versions were read, and {@code after} afterwards */
    static InputVersions of(
            Map<TableName, List<InputVersion>> versions,
            Map<TableName, String> unreadable,
            List<Source> before,
            List<Source> after) {
        Set<String> publishing = new HashSet<>();
        Map<String, String> loads = new HashMap<>();
        for (Source source : after) {
            if (!source.unfinished().isEmpty() || !before.contains(source)) {
                publishing.add(source.name());
            }
            if (!source.loads().isEmpty()) {
                loads.put(source.name(), source.loads().getLast().run());
            }
        }
        return new InputVersions(versions, publishing, loads, unreadable);
    }

    static InputVersion current(Tables catalog, TableName table) {
        return catalog.pointer(table)
                .map(pointer -> version(catalog, pointer).getFirst())
                .orElse(InputVersion.MISSING);
    }

    Map<TableName, InputVersion> of(Collection<TableName> tables) {
        Map<TableName, InputVersion> result = new TreeMap<>();
        tables.forEach(table -> result.put(table, sameRows(table).getFirst()));
        return result;
    }

    /** Whether just these tables were read then, and each still has the rows that it had. */
    boolean areAsIn(Map<TableName, InputVersion> earlier, Collection<TableName> tables) {
        return earlier.keySet().equals(Set.copyOf(tables)) && tables.stream().allMatch(table -> isAsIn(earlier, table));
    }

    boolean isAsIn(Map<TableName, InputVersion> earlier, TableName table) {
        return earlier.containsKey(table) && sameRows(table).contains(earlier.get(table));
    }

    private List<InputVersion> sameRows(TableName table) {
        return versions.getOrDefault(table, List.of(InputVersion.MISSING));
    }

    private static List<InputVersion> version(Tables catalog, Metastore.Pointer pointer) {
        return seen(pointer).orElseGet(() -> {
            List<InputVersion> version = version(pointer, catalog.load(pointer));
            SEEN.put(pointer.name(), new Seen(pointer, version));
            return version;
        });
    }

    private static Optional<List<InputVersion>> seen(Metastore.Pointer pointer) {
        return Optional.ofNullable(SEEN.get(pointer.name()))
                .filter(seen -> seen.pointer().equals(pointer))
                .map(Seen::version);
    }

    static List<InputVersion> version(Metastore.Pointer pointer, Optional<LakeTable> table) {
        return table.flatMap(InputVersions::version)
                .orElse(List.of(new InputVersion(
                        Form.UNVERSIONED,
                        pointer.view() == null
                                ? pointer.version()
                                : pointer.view().version())));
    }

    private static Optional<List<InputVersion>> version(LakeTable table) {
        return table.current()
                .map(version -> table.absent().isPresent()
                        ? List.of(new InputVersion(Form.ABSENT, Long.toString(version.id())))
                        : EqualVersions.as(version));
    }
}
