package dev.lakelet.files;

import dev.lakelet.Settings;
import dev.lakelet.definitions.StoredDefinitions;
import dev.lakelet.files.feeds.FeedRules;
import dev.lakelet.files.latest.HistoryTable;
import dev.lakelet.files.latest.LatestPlan;
import dev.lakelet.files.latest.LatestPlanner;
import dev.lakelet.files.ledger.FolderTables;
import dev.lakelet.files.ledger.Ledger;
import dev.lakelet.files.ledger.Ledgers;
import dev.lakelet.files.ledger.ListedFile;
import dev.lakelet.files.ledger.Originals;
import dev.lakelet.files.ledger.RowLayout;
import dev.lakelet.files.ledger.TypedRows;
import dev.lakelet.files.ledger.UploadFolder;
import dev.lakelet.loads.Chunking;
import dev.lakelet.names.TableName;
import dev.lakelet.privacy.MaskedColumns;
import dev.lakelet.privacy.Privacy;
import dev.lakelet.state.Secrets;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.Storage;
import dev.lakelet.tables.BaseState;
import dev.lakelet.tables.ColumnChanges;
import dev.lakelet.tables.Facts;
import dev.lakelet.tables.LakeTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what the waiting changes make of a folder's tables, and the least that must be written for it. */
final class BatchPlanner {

    /** However small a piece is, fetching it takes about as long as converting this share of a chunk. */
    private static final int PIECES_IN_A_CHUNK = 100;

    private final ObjectStore state;
    private final Originals originals;
    private final Secrets secrets;
    private final StoredDefinitions definitions;
    private final Settings settings;
    private final String runId;
    private final UploadFolder folder;
    private final FolderTables folderTables;
    private final Ledgers ledgers;
    private final Privacy privacy;
    private final SortedMap<TableName, BatchTable> targets = new TreeMap<>();
    private final SortedMap<TableName, HistoryTable> histories = new TreeMap<>();
    private final Map<TableName, List<Chunking.Piece>> pieces = new HashMap<>();

    BatchPlanner(
            FolderTables folderTables,
            Storage storage,
            Secrets secrets,
            StoredDefinitions definitions,
            Privacy privacy,
            Settings settings,
            String runId) {
        this.state = storage.bucket(Bucket.STATE);
        this.originals = new Originals(storage, folderTables.folder());
        this.secrets = secrets;
        this.definitions = definitions;
        this.settings = settings;
        this.runId = runId;
        this.folder = folderTables.folder();
        this.folderTables = folderTables;
        this.ledgers = new Ledgers(state, folder);
        this.privacy = privacy;
    }

    /** The tables that it plans from. */
    Map<TableName, LakeTable> current() {
        return folderTables.members();
    }

    /** How the last plan reads the table's files. Empty if they have no columns. */
    Optional<RowLayout> layout(TableName table) {
        return Optional.ofNullable(histories.get(table)).map(HistoryTable::layout);
    }

    Batch plan(int id, int attempt, ChangeQueue queue, List<FolderChange> changes) {
        RevisedFileLists revised = new RevisedFileLists(folderTables, queue.advance(changes), changes);
        boolean withdrawing =
                changes.stream().anyMatch(change -> !change.withdrawn().isEmpty());
        revised.tables().forEach(table -> planTable(table, revised, withdrawing));
        histories.values().forEach(this::planLatest);
        Map<String, List<String>> notes = new LinkedHashMap<>();
        changes.forEach(change -> notes.put(change.run(), revised.notes(change)));
        List<Chunking.Chunk> chunks = Chunking.of(
                targets.keySet().stream()
                        .map(table -> pieces.getOrDefault(table, List.of()))
                        .toList(),
                chunkBytes());
        return new Batch(id, attempt, true, queue.stamp(), notes, List.copyOf(targets.values()), chunks);
    }

    private void planTable(TableName name, RevisedFileLists revised, boolean withdrawing) {
        folderTables.requireFree(name);
        Optional<LakeTable> current = folderTables.find(name);
        Ledger before = folderTables.ledger(name);
        FileDefinition definition = FileDefinition.of(definitions, folder, name);
        RememberedReading reading = revised.reading(name);
        ColumnTyping typing =
                new ColumnTyping(definition.withTypesOf(reading.given()), new TablePrivacy(privacy, folder, name));
        boolean unmasks =
                current.filter(table -> typing.unmasksAny(table, before)).isPresent();
        Ledger files = isCommitted(name) ? before : withEntries(before, revised.entries(name), unmasks);
        if (files.columns().isEmpty()) {
            add(name, null, List.of("No file has any column, so there is no table yet."), null);
            return;
        }
        boolean afresh = withdrawing && !files.entries().equals(before.entries());
        RowLayout layout =
                typing.layout(files.columns(), current, afresh ? Optional.empty() : current.map(LakeTable::schema));
        FeedRules rules = FeedRules.of(folder);
        List<ListedFile> entries = rules.numbersRows() && !rules.isChild(name)
                ? new SharedSequences(new TypedRows(originals, secrets, layout)).checked(before, files)
                : files.entries();
        Ledger after = new Ledger(entries, files.columns(), typing.readings(layout));
        boolean same = !unmasks
                && after.entries().equals(before.entries())
                && after.readings().equals(before.readings());
        String ledgerId = same ? current.flatMap(Ledgers::idOf).orElseThrow() : ledgers.put(after, before);
        MaskedColumns masked = new MaskedColumns(layout.actions());
        Facts plain = new Facts(
                        folder.feed().writer(),
                        folder.origin(same ? folderTables.part(name).orElseThrow() : revised.part(name)),
                        definition.description(),
                        List.of(),
                        null,
                        Map.of())
                .with(Ledgers.FACT, ledgerId)
                .with(MaskedColumns.FACT, masked)
                .withOnly(Facts.MISSING_KEY, current.flatMap(table -> table.find(Facts.MISSING_KEY)));
        Facts facts = reading.given().isEmpty() ? plain : plain.with(RememberedReading.FACT, reading);
        histories.put(
                name,
                new HistoryTable(
                        name, facts, after, layout, definition.keyOf(layout.columns()), definition.wholeVersion()));
        boolean unchanged = isCommitted(name)
                || current.filter(table -> table.facts()
                                        .map(it -> it.with(MaskedColumns.FACT, masked))
                                        .equals(Optional.of(facts))
                                && ColumnChanges.describe(
                                                table.schema(), layout.shape().schema())
                                        .isEmpty())
                        .isPresent();
        add(
                name,
                unchanged ? null : nextVersion(name, before, after, layout, facts),
                notes(definition, layout, current),
                null);
    }

    /**
     * A file's values cannot be taken out of a column's profile, so when a file goes, the rest are merged again.
     *
     * @param unmasks whether a column's type is to follow its values again, which a scrub may have changed
     */
    private Ledger withEntries(Ledger before, List<ListedFile> entries, boolean unmasks) {
        Ledger after = new Ledger(entries, before.columns(), before.readings());
        boolean onlyAdded = !unmasks
                && after.contents().containsAll(before.contents())
                && !before.entries().isEmpty();
        Set<String> merged = onlyAdded ? before.contents() : Set.of();
        List<String> toMerge = after.distinct().stream()
                .map(ListedFile::content)
                .filter(content -> !merged.contains(content))
                .toList();
        List<Ledger.Column> columns = before.union(onlyAdded ? before.columns() : List.of(), originals.getAll(toMerge));
        return columns.isEmpty() ? after : new Ledger(entries, columns, before.readings());
    }

    private BatchTable.NextVersion nextVersion(
            TableName name, Ledger before, Ledger after, RowLayout layout, Facts facts) {
        Set<String> old = before.contents();
        Set<String> dropped = new HashSet<>(old);
        dropped.removeAll(after.contents());
        boolean keeps = folderTables
                .find(name)
                .filter(table -> layout.shape().reads(table.schema()) && after.readsAs(before))
                .filter(table -> dropped.isEmpty()
                        || table.files().stream().map(DataFileNames::contentOf).allMatch(old::contains))
                .isPresent();
        pieces.put(
                name,
                after.distinct().stream()
                        .filter(entry -> entry.rows() > 0 && !(keeps && old.contains(entry.content())))
                        .flatMap(entry -> piecesOf(entry, layout))
                        .toList());
        return new BatchTable.NextVersion(layout, facts, !keeps, dropped, null);
    }

    /** Pieces whose data files suit the table are only listed, so many of them make one chunk. */
    private Stream<Chunking.Piece> piecesOf(ListedFile entry, RowLayout layout) {
        boolean written = originals
                .typed(entry.content(), entry.pieces() / 2)
                .filter(piece -> layout.suits(originals.get(entry.content()), piece))
                .isPresent();
        long bytes = Math.max(chunkBytes() / PIECES_IN_A_CHUNK, written ? 0 : entry.bytes() / entry.pieces());
        return IntStream.range(0, entry.pieces())
                .mapToObj(number -> new Chunking.Piece(new BatchWriter.Piece(entry.content(), number), bytes));
    }

    private long chunkBytes() {
        return Math.max(1, OriginalWriter.pieceBytes(settings) / 2);
    }

    private void planLatest(HistoryTable history) {
        TableName name = LatestPlanner.nameOf(history.table());
        LatestPlan plan = LatestPlanner.plan(state, settings, folderTables, history, histories);
        ask(history, plan instanceof LatestPlan.Stopped(String question) ? Optional.of(question) : Optional.empty());
        switch (plan) {
            case LatestPlan.None none ->
                withoutLatest(history, none.notes(), history.table() + " no longer has a key.");
            case LatestPlan.Stopped(String question) -> withoutLatest(history, List.of(question), question);
            case LatestPlan.Current _ -> add(name, null, List.of(), null);
            case LatestPlan.Update _ when isCommitted(name) -> add(name, null, List.of(), null);
            case LatestPlan.Update update -> {
                // Each job counts as a full chunk, so that it gets a function call of its own.
                pieces.put(
                        name,
                        update.jobs().stream()
                                .map(job -> new Chunking.Piece(job, chunkBytes()))
                                .toList());
                BatchTable.NextVersion next = new BatchTable.NextVersion(
                        update.layout(), update.facts(), update.afresh(), Set.of(), update.recipe());
                add(name, next, update.notes(), null);
            }
        }
    }

    /** The history carries the question, since there may be no table of latest rows yet. */
    private void ask(HistoryTable history, Optional<String> question) {
        TableName name = history.table();
        Facts facts = history.facts().withOnly(Facts.MISSING_KEY, question);
        if (!facts.equals(history.facts()) && !isCommitted(name)) {
            add(
                    name,
                    nextVersion(name, folderTables.ledger(name), history.ledger(), history.layout(), facts),
                    Objects.requireNonNull(targets.get(name)).notes(),
                    null);
        }
    }

    private void withoutLatest(HistoryTable history, List<String> notes, String reason) {
        TableName name = LatestPlanner.nameOf(history.table());
        Optional.ofNullable(targets.get(history.table()))
                .ifPresent(it -> it.notes().addAll(notes));
        if (folderTables.find(name).isPresent() && !histories.containsKey(name)) {
            add(name, null, List.of(), reason);
        }
    }

    private List<String> notes(FileDefinition definition, RowLayout layout, Optional<LakeTable> current) {
        List<String> notes = new ArrayList<>();
        definition.typesOf(layout.columns()).keySet().stream()
                .filter(column -> layout.shape().schema().asStruct().field(column) == null)
                .forEach(column -> notes.add("The definition pins the type of " + column + ", which no file has."));
        if (current.filter(table -> !layout.shape().reads(table.schema())).isPresent()) {
            notes.add("A column was widened or otherwise retyped to suit the table's files."
                    + " Its values were made again from what each file wrote.");
        }
        return notes;
    }

    /** A run commits to a table once, so after an attempt that was cut off, such a table stays as it is. */
    private boolean isCommitted(TableName name) {
        return folderTables
                .find(name)
                .flatMap(table -> table.committedBy(runId))
                .isPresent();
    }

    private void add(
            TableName name, BatchTable.@Nullable NextVersion next, List<String> notes, @Nullable String absent) {
        targets.put(
                name,
                new BatchTable(name, BaseState.of(folderTables.find(name)), next, new ArrayList<>(notes), absent));
    }
}
