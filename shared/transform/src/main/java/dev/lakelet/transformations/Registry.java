package dev.lakelet.transformations;

import dev.lakelet.Digests;
import dev.lakelet.RefusedException;
import dev.lakelet.names.TableName;
import dev.lakelet.sql.Macros;
import dev.lakelet.sql.StoredMacros;
import dev.lakelet.state.Documents;
import dev.lakelet.storage.ObjectStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Every transformation in one document, so that one conditional write applies a whole folder, or gives runs their turns
 * within the cap. The files' texts lie apart, under their digests, and never change.
 */
public final class Registry {
    private static final String NAME = "registry";

    /** A run reads the document several times, and with hundreds of transformations parsing it is the dear part. */
    private static final Documents.LastRead<Contents> LAST_READ = new Documents.LastRead<>();

    /**
     * What is remembered of a transformation that was removed, until another takes its name.
     *
     * @param renamedTo its latest name, if it went by a rename
     */
    record Removed(
            TableName table,
            String owner,
            long revision,
            @Nullable TableName renamedTo) {
        Removed movedTo(TableName to, TableName from) {
            return from.equals(table) || from.equals(renamedTo) ? new Removed(table, owner, revision, to) : this;
        }
    }

    record Contents(
            List<Transformation> transformations,
            List<Removed> removed,
            @Nullable ApplyHold hold) {
        Contents {
            removed = Objects.requireNonNullElse(removed, List.of());
        }
    }

    private final Documents<Contents> registry;
    private final Documents<String> texts;
    private final StoredMacros macros;
    private final KnownColumns columns;

    public Registry(ObjectStore state) {
        this(state, state);
    }

    /** @param records where its one document lies, which for a preview is not where the texts do */
    public Registry(ObjectStore state, ObjectStore records) {
        this.registry = new Documents<>(records, "transformations", Contents.class).sharing(LAST_READ);
        this.texts = new Documents<>(state, "transformations/texts", String.class);
        this.macros = new StoredMacros(state);
        this.columns = new KnownColumns(state);
    }

    /** That of its text, and after a hyphen that of its macros, if it calls any. */
    static String digest(Spec spec) {
        return digestOfText(spec) + (spec.macros().files().isEmpty() ? "" : "-" + StoredMacros.digest(spec.macros()));
    }

    static String digestOfText(Spec spec) {
        return Digests.hex(spec.text(), 32);
    }

    static boolean callsMacros(String digest) {
        return digest.contains("-");
    }

    public StoredMacros macros() {
        return macros;
    }

    KnownColumns columns() {
        return columns;
    }

    static RefusedException unknown(TableName table) {
        return new RefusedException("No transformation writes " + table + ". `lakelet apply` adds one from "
                + table.schema() + "/" + table.table() + ".sql.");
    }

    public SortedMap<TableName, Transformation> read() {
        return byTable(registry.find(NAME));
    }

    /** It may be that of an apply which has failed since. */
    Optional<ApplyHold> hold() {
        return registry.find(NAME).map(Contents::hold);
    }

    /** Who owns the table's transformation, or did when it was removed. */
    Optional<String> lastOwner(TableName table) {
        return Optional.ofNullable(asRemoved(registry.find(NAME)).get(table)).map(Removed::owner);
    }

    /** What a transformation that had this name was last renamed to. */
    Optional<TableName> renamedTo(TableName former) {
        return Optional.ofNullable(asRemoved(registry.find(NAME)).get(former)).map(Removed::renamedTo);
    }

    /**
     * {@code change} edits the map in place, must be safe to repeat, and may throw to leave all as it was. What it adds
     * under a name that was removed counts its revisions on from there, so an editor left open on the old one is refused.
     */
    SortedMap<TableName, Transformation> update(Consumer<SortedMap<TableName, Transformation>> change) {
        return update(change, hold -> hold);
    }

    /** The hold lies in the same document, so no run gets a turn that was decided without knowing of it. */
    SortedMap<TableName, Transformation> update(
            Consumer<SortedMap<TableName, Transformation>> change, UnaryOperator<Optional<ApplyHold>> hold) {
        return update(change, Map.of(), hold);
    }

    /** @param moves the old name of each transformation that the change renames, by its new one */
    SortedMap<TableName, Transformation> update(
            Consumer<SortedMap<TableName, Transformation>> change,
            Map<TableName, TableName> moves,
            UnaryOperator<Optional<ApplyHold>> hold) {
        return byTable(Optional.of(registry.update(NAME, current -> {
            SortedMap<TableName, Transformation> all = byTable(current);
            change.accept(all);
            for (Removed old : current.map(Contents::removed).orElse(List.of())) {
                all.computeIfPresent(old.table(), (_, it) -> it.withRevision(old.revision() + 1));
            }
            SortedMap<TableName, Removed> removed = asRemoved(current);
            removed.keySet().removeAll(all.keySet());
            moves.forEach((to, from) -> removed.replaceAll((_, it) -> it.movedTo(to, from)));
            return new Contents(
                    List.copyOf(all.values()),
                    List.copyOf(removed.values()),
                    hold.apply(current.map(Contents::hold)).orElse(null));
        })));
    }

    Transformation update(TableName table, UnaryOperator<Transformation> change) {
        return get(update(all -> all.put(table, change.apply(get(all, table)))), table);
    }

    /** Removes a transformation as if it had never been. No other may have the same text. */
    public void forget(TableName table) {
        Optional.ofNullable(read().get(table)).ifPresent(known -> {
            registry.update(NAME, current -> {
                SortedMap<TableName, Transformation> all = byTable(current);
                all.remove(table);
                return new Contents(
                        List.copyOf(all.values()),
                        current.orElseThrow().removed(),
                        current.orElseThrow().hold());
            });
            texts.delete(List.of(known.text()));
        });
    }

    static Transformation get(SortedMap<TableName, Transformation> all, TableName table) {
        return Optional.ofNullable(all.get(table)).orElseThrow(() -> unknown(table));
    }

    void keep(Spec spec) {
        texts.put(digestOfText(spec), spec.text());
        if (!spec.macros().files().isEmpty()) {
            macros.keep(spec.macros());
        }
    }

    /** Every file that has ever been stored. */
    List<String> texts() {
        return texts.all();
    }

    public Spec spec(String digest) {
        String[] parts = digest.split("-", -1);
        return Spec.parse(texts.find(parts[0]).orElseThrow(), callsMacros(digest) ? macros.get(parts[1]) : Macros.NONE);
    }

    /** The owner and revision of every transformation, both present and removed. */
    private static SortedMap<TableName, Removed> asRemoved(Optional<Contents> contents) {
        SortedMap<TableName, Removed> all = new TreeMap<>();
        contents.ifPresent(it -> it.removed().forEach(each -> all.put(each.table(), each)));
        byTable(contents).forEach((table, it) -> all.put(table, new Removed(table, it.owner(), it.revision(), null)));
        return all;
    }

    private static SortedMap<TableName, Transformation> byTable(Optional<Contents> contents) {
        SortedMap<TableName, Transformation> all = new TreeMap<>();
        contents.ifPresent(it -> it.transformations().forEach(each -> all.put(each.table(), each)));
        return all;
    }
}
