package dev.lakelet.files.latest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakelet.Digests;
import dev.lakelet.Json;
import dev.lakelet.Settings;
import dev.lakelet.files.feeds.FeedRules;
import dev.lakelet.files.ledger.FolderTables;
import dev.lakelet.files.ledger.Ledger;
import dev.lakelet.files.ledger.Ledgers;
import dev.lakelet.files.ledger.ListedFile;
import dev.lakelet.files.ledger.RowLayout;
import dev.lakelet.names.TableName;
import dev.lakelet.privacy.MaskedColumns;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.tables.Column;
import dev.lakelet.tables.ColumnChanges;
import dev.lakelet.tables.Fact;
import dev.lakelet.tables.Facts;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Partitioning;
import dev.lakelet.tables.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/**
 * Plans {@code <table>_latest}, which holds each row's latest version, without the deleted ones. While numbered rows
 * come in order, every new row beats every old one, and only the data files that lose a row are written again. In any
 * other case the winners are picked from the whole history.
 */
public final class LatestPlanner {
    /** The table which this one is derived from. */
    public static final Fact<TableName> FACT = new Fact<>("latest-of", TableName::parse, TableName::toString);

    /** The version of the source's table that release 0.1.0 had already taken for whole. */
    private static final Fact<Long> TAKEN_WHOLE = new Fact<>("taken-whole", Long::valueOf, String::valueOf);

    private static final long KEYS_IN_MEMORY = 1_000_000;
    private static final int MOST_JOBS = 300;
    private static final long SMALL_BYTES = 4 << 20;
    private static final int SMALL_FILES = 8;

    private final ObjectStore state;
    private final Settings settings;
    private final FolderTables folderTables;
    private final HistoryTable history;
    private final Optional<HistoryTable> parent;
    private final FeedRules rules;
    private final FeedRules.RowKey key;
    private final long takenWhole;
    private final CountedVersions versions;

    private LatestPlanner(
            ObjectStore state,
            Settings settings,
            FolderTables folderTables,
            HistoryTable history,
            Optional<HistoryTable> top,
            FeedRules.RowKey key) {
        this.state = state;
        this.settings = settings;
        this.folderTables = folderTables;
        this.history = history;
        this.rules = FeedRules.of(folderTables.folder());
        this.key = key;
        this.parent = top.filter(it -> it.columns().containsAll(key.parentColumns()));
        List<HistoryTable> family =
                Stream.concat(Stream.of(history), top.stream()).toList();
        this.takenWhole = folderTables
                .find(nameOf(history.table()))
                .flatMap(LakeTable::facts)
                .filter(_ -> rules.numbersRows())
                .map(facts -> facts.find(TAKEN_WHOLE).orElseGet(() -> newestRead(facts, family)))
                .orElse(CountedVersions.NONE);
        this.versions = CountedVersions.among(
                versionsOf(family.stream().map(HistoryTable::ledger)),
                family.stream()
                        .map(HistoryTable::wholeVersion)
                        .filter(Objects::nonNull)
                        .reduce(takenWhole, Math::max),
                key.outlastsVersions());
    }

    public static TableName nameOf(TableName history) {
        return new TableName(history.schema(), history.table() + "_latest");
    }

    /** @param all the folder's tables of files, this one among them */
    public static LatestPlan plan(
            ObjectStore state,
            Settings settings,
            FolderTables folderTables,
            HistoryTable history,
            Map<TableName, HistoryTable> all) {
        FeedRules rules = FeedRules.of(folderTables.folder());
        Optional<HistoryTable> top =
                Optional.ofNullable(all.get(folderTables.folder().table())).filter(_ -> rules.isChild(history.table()));
        List<String> ofChildren = all.values().stream()
                .filter(it -> rules.isChild(it.table()))
                .flatMap(it -> it.columns().stream())
                .toList();
        return rules.rowKey(history.table(), history.columns(), history.filledColumns(), ofChildren, history.key())
                .map(key -> new LatestPlanner(state, settings, folderTables, history, top, key).plan())
                .orElse(new LatestPlan.None(List.of()));
    }

    private LatestPlan plan() {
        TableName name = nameOf(history.table());
        Optional<LakeTable> current =
                folderTables.find(name).filter(table -> Ledgers.idOf(table).isEmpty());
        if (!history.columns().containsAll(key.columns())) {
            return new LatestPlan.None(
                    List.of("It has no key (no column %s), so there is no %s. Set `key` in %s/%s.yaml."
                            .formatted(
                                    String.join(", ", key.columns()),
                                    name,
                                    name.schema(),
                                    history.table().table())));
        }
        Optional<ListedFile> proof = history.ledger().entries().stream()
                .filter(entry -> key.assumed() && entry.idsRepeat() != null)
                .findFirst();
        if (proof.isPresent()) {
            return new LatestPlan.Stopped(
                    ("Different rows of %s or earlier files have one id and one sequence, so id is not the key of %s, and %s cannot be kept."
                                    + " Set `key` in %s/%s.yaml.")
                            .formatted(
                                    proof.get().name(),
                                    history.table(),
                                    name,
                                    name.schema(),
                                    history.table().table()));
        }
        if (current.isEmpty()
                && folderTables.obstacle(name).or(() -> folderTables.part(name)).isPresent()) {
            return new LatestPlan.None(List.of("Its latest rows are not kept, since the name " + name + " is taken."));
        }
        List<Column> columns = history.layout().shape().columns();
        Partitioning partitioning = current.map(LakeTable::partitioning).orElse(Partitioning.NONE);
        Shape shape = Shape.next(current, columns, partitioning.within(columns));
        Facts facts = facts();
        if (current.filter(table -> table.facts()
                                .map(it -> it.with(MaskedColumns.FACT, masked()))
                                .equals(Optional.of(facts))
                        && ColumnChanges.describe(table.schema(), shape.schema())
                                .isEmpty())
                .isPresent()) {
            return new LatestPlan.Current();
        }
        return current.filter(table -> shape.reads(table.schema()))
                .flatMap(table -> increment(table, shape, facts))
                .orElseGet(() -> whole(shape, facts));
    }

    private LatestPlan whole(Shape shape, Facts facts) {
        List<ListedFile> own = entries(history.ledger());
        List<ListedFile> above = parent.map(it -> entries(it.ledger())).orElse(List.of());
        int shares = Math.clamp(Math.ceilDiv(rows(own) + rows(above), keysInMemory()), 1, MOST_JOBS);
        List<LatestJob> jobs = IntStream.range(0, shares)
                .mapToObj(it -> LatestJob.pick(it, shares))
                .toList();
        return new LatestPlan.Update(layout(shape), facts, true, recipe(own, above), jobs, notes());
    }

    private Optional<LatestPlan> increment(LakeTable table, Shape shape, Facts facts) {
        Facts before = table.facts().orElseThrow();
        if (!rules.numbersRows()
                || !Objects.equals(before.fingerprint(), facts.fingerprint())
                || table.files().stream()
                        .anyMatch(file -> file.specId() != table.metadata().defaultSpecId())
                || shape.spec().isPartitioned()) {
            return Optional.empty();
        }
        List<ListedFile> old = new ArrayList<>();
        Optional<List<ListedFile>> own = added(history, before, old);
        Optional<List<ListedFile>> above = parent.isEmpty() ? Optional.of(List.of()) : added(parent.get(), before, old);
        if (own.isEmpty() || above.isEmpty()) {
            return Optional.empty();
        }
        List<ListedFile> added =
                Stream.concat(own.get().stream(), above.get().stream()).toList();
        if (rows(added) > keysInMemory() || !follows(added, old)) {
            return Optional.empty();
        }
        List<LatestJob> jobs = new ArrayList<>(List.of(LatestJob.pick(0, 1)));
        jobs.addAll(pruning(table.files(), shape));
        return Optional.of(
                new LatestPlan.Update(layout(shape), facts, false, recipe(own.get(), above.get()), jobs, notes()));
    }

    /** The files that have come since the table was made, if none has gone. Those before them are put in {@code old}. */
    private Optional<List<ListedFile>> added(HistoryTable source, Facts before, List<ListedFile> old) {
        return before.find(ledgerRead(source))
                .flatMap(new Ledgers(state, folderTables.folder())::find)
                .filter(ledger -> source.ledger().contents().containsAll(ledger.contents()))
                .filter(source.ledger()::readsAs)
                .map(ledger -> {
                    Set<String> contents = ledger.contents();
                    old.addAll(entries(ledger));
                    return entries(source.ledger()).stream()
                            .filter(entry -> !contents.contains(entry.content()))
                            .toList();
                });
    }

    private static boolean follows(List<ListedFile> added, List<ListedFile> old) {
        long last = old.stream()
                .mapToLong(entry -> entry.sequences() == null
                        ? Long.MAX_VALUE
                        : entry.sequences().last())
                .max()
                .orElse(Long.MIN_VALUE);
        return added.stream()
                .allMatch(
                        entry -> entry.sequences() != null && entry.sequences().first() > last);
    }

    /** Each load adds a small file, so these are merged whenever a few have gathered. */
    private static List<LatestJob> pruning(List<DataFile> files, Shape shape) {
        List<JsonNode> small = new ArrayList<>();
        List<JsonNode> large = new ArrayList<>();
        files.forEach(file -> (file.fileSizeInBytes() < SMALL_BYTES ? small : large).add(shape.encode(file)));
        List<LatestJob> jobs = new ArrayList<>();
        if (!small.isEmpty()) {
            jobs.add(LatestJob.prune(small, small.size() >= SMALL_FILES));
        }
        large.stream()
                .gather(Gatherers.windowFixed(1 + large.size() / MOST_JOBS))
                .forEach(group -> jobs.add(LatestJob.prune(group, false)));
        return jobs;
    }

    private Facts facts() {
        List<HistoryTable> read =
                Stream.concat(Stream.of(history), parent.stream()).toList();
        Set<String> names = new TreeSet<>(Set.of(FACT.name()));
        read.forEach(source -> names.add(ledgerRead(source).name()));
        List<String> primaryKey =
                Stream.concat(key.columns().stream(), key.places().stream()).toList();
        Facts facts = new Facts(
                        history.facts().writer(),
                        history.facts().origin(),
                        "The latest version of each row of " + history.table() + ", without the deleted ones.",
                        primaryKey,
                        Digests.hex(Json.text(List.of(primaryKey, versions.whole(), names)), 32),
                        Map.of())
                .with(FACT, history.table())
                .with(MaskedColumns.FACT, masked());
        if (rules.numbersRows()) {
            facts = facts.with(TAKEN_WHOLE, takenWhole);
        }
        for (HistoryTable source : read) {
            facts = facts.with(
                    ledgerRead(source), source.facts().find(Ledgers.FACT).orElse(""));
        }
        return facts;
    }

    private MaskedColumns masked() {
        return new MaskedColumns(history.layout().actions());
    }

    /** The id of the ledger of that table from which a version was made. */
    private static Fact<String> ledgerRead(HistoryTable source) {
        return Fact.text("from:" + source.table().table());
    }

    private LatestRecipe recipe(List<ListedFile> own, List<ListedFile> above) {
        return new LatestRecipe(
                new LatestRecipe.Rows(
                        history.layout(),
                        key.columns(),
                        own.stream().map(ListedFile::content).toList()),
                key.places(),
                parent.map(it -> new LatestRecipe.Rows(
                                it.layout(),
                                key.parentColumns(),
                                above.stream().map(ListedFile::content).toList()))
                        .orElse(null));
    }

    private RowLayout layout(Shape shape) {
        return new RowLayout(shape, List.of(), Map.of(), Set.of());
    }

    private List<String> notes() {
        return versions.notes(nameOf(history.table()), folderTables.folder().table());
    }

    /** Going back behind it would bring back rows that have long been deleted. */
    private long newestRead(Facts facts, List<HistoryTable> family) {
        Ledgers ledgers = new Ledgers(state, folderTables.folder());
        NavigableSet<Long> read =
                versionsOf(family.stream().flatMap(it -> facts.find(ledgerRead(it)).flatMap(ledgers::find).stream()));
        return read.isEmpty() ? CountedVersions.NONE : read.last();
    }

    private NavigableSet<Long> versionsOf(Stream<Ledger> ledgers) {
        return ledgers.flatMap(ledger -> ledger.entries().stream())
                .map(entry -> rules.tableVersion(entry.name()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private List<ListedFile> entries(Ledger ledger) {
        return ledger.distinct().stream()
                .filter(entry -> entry.rows() > 0 && versions.counts(rules.tableVersion(entry.name())))
                .toList();
    }

    private long keysInMemory() {
        return settings.number("files.keys-in-memory", KEYS_IN_MEMORY);
    }

    private static long rows(List<ListedFile> entries) {
        return entries.stream().mapToLong(ListedFile::rows).sum();
    }
}
