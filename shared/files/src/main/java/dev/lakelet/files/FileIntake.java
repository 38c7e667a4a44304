package dev.lakelet.files;

import com.google.common.collect.Maps;
import dev.lakelet.RefusedException;
import dev.lakelet.Settings;
import dev.lakelet.Wording;
import dev.lakelet.definitions.StoredDefinitions;
import dev.lakelet.erasedkeys.ErasedKeys;
import dev.lakelet.erasedkeys.ErasureFilter;
import dev.lakelet.fileio.PinnedFiles;
import dev.lakelet.files.feeds.FeedRules;
import dev.lakelet.files.feeds.RepeatedIds;
import dev.lakelet.files.feeds.StitchColumns;
import dev.lakelet.files.formats.Formats;
import dev.lakelet.files.formats.IrregularFileException;
import dev.lakelet.files.formats.ReadOptions;
import dev.lakelet.files.formats.TableFile;
import dev.lakelet.files.ledger.FileColumn;
import dev.lakelet.files.ledger.FolderTables;
import dev.lakelet.files.ledger.Ledger;
import dev.lakelet.files.ledger.ListedFile;
import dev.lakelet.files.ledger.Original;
import dev.lakelet.files.ledger.Originals;
import dev.lakelet.files.ledger.OriginalsScrubber;
import dev.lakelet.files.ledger.RowLayout;
import dev.lakelet.files.ledger.TypedRows;
import dev.lakelet.files.ledger.UploadFolder;
import dev.lakelet.files.ranges.RangeWriter;
import dev.lakelet.loads.InputOrder;
import dev.lakelet.names.Names;
import dev.lakelet.names.TableName;
import dev.lakelet.privacy.Action;
import dev.lakelet.privacy.Privacy;
import dev.lakelet.privacy.PrivacyPolicies;
import dev.lakelet.state.Secrets;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.Storage;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Shape;
import dev.lakelet.tables.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOFunction;

/**
 * Reads a run's files into {@link Originals}. Whatever could be wrong with a file is found here, by its own run, so that
 * it cannot fail the files that it would have been committed with.
 */
final class FileIntake {
    /** What some files came to. */
    record Result(List<FolderChange.Arrival> arrivals, List<String> notes) {}

    private final Storage storage;
    private final Tables tables;
    private final Originals originals;
    private final StoredDefinitions definitions;
    private final ErasedKeys erased;
    private final Secrets secrets;
    private final Settings settings;
    private final FeedRules rules;
    private final UploadFolder folder;
    private final FolderTables folderTables;
    private final Privacy privacy;
    private final ReadingKeys sent;

    /** The columns whose type the sender has chosen, and that no worksheet of the present file has had so far. */
    private final Set<String> unmet = new TreeSet<>();

    private final Result result = new Result(new ArrayList<>(), new ArrayList<>());

    FileIntake(
            FolderTables folderTables,
            ReadingKeys sent,
            Tables tables,
            Storage storage,
            StoredDefinitions definitions,
            PrivacyPolicies policies,
            ErasedKeys erased,
            Settings settings) {
        this.storage = storage;
        this.tables = tables;
        this.originals = new Originals(storage, folderTables.folder());
        this.definitions = definitions;
        this.erased = erased;
        this.secrets = policies.secrets();
        this.settings = settings;
        this.folder = folderTables.folder();
        this.rules = FeedRules.of(folder);
        this.folderTables = folderTables;
        this.sent = sent;
        this.privacy = policies.of(folder.source());
    }

    Result result() {
        return result;
    }

    /** @param number the file's place among its run's */
    void read(String name, ObjectInfo object, String runId, int number, InputOrder order) {
        FileKeys.requireNoTableLog(name);
        ObjectStore uploads = storage.bucket(Bucket.TRANSIENT);
        TableFile file = Formats.at(
                name,
                () -> Formats.open(
                        name, from -> uploads.read(object.key(), from, object.size(), object.etag()), object.size()));
        Map<String, TableName> tables = rules.tablesOf(folderTables, Formats.at(name, file::sheets), object.key());
        List<String> ids = new ArrayList<>();
        List<String> headers = new ArrayList<>();
        unmet.addAll(sent.withoutAuto().types().keySet());
        Set<String> answered = sheetsAnswered(file, name, tables);
        try {
            tables.forEach((sheet, table) -> {
                ReadingKeys given = answered.isEmpty() || answered.contains(sheet) ? sent : sent.withoutLines();
                ids.add(Original.id(runId, number, ids.size()));
                headers.addAll(read(file, name, sheet, table, given, ids.getLast(), order));
            });
            if (tables.values().stream().noneMatch(table -> table.equals(folder.table()) || rules.isChild(table))) {
                new TablePrivacy(privacy, folder, folder.table()).requireRuled(headers);
            }
            if (!unmet.isEmpty() && !headers.isEmpty()) {
                throw new RefusedException(
                        "%s has no column %s, for which a type was chosen.".formatted(name, Wording.list(unmet)));
            }
        } catch (RefusedException e) {
            // They may hold a column that a privacy rule would have covered under its old name.
            originals.delete(ids);
            throw e;
        }
    }

    /** The lines that answer one worksheet's refusal would cut rows off the others, so they hold only for these, if any. */
    private Set<String> sheetsAnswered(TableFile file, String name, Map<String, TableName> tables) {
        if (tables.size() < 2 || sent.lines().isEmpty()) {
            return Set.of();
        }
        Map<String, String> refusals = new HashMap<>();
        tables.forEach((sheet, table) -> {
            ReadingKeys defined = FileDefinition.of(definitions, folder, table).reading();
            ReadOptions options =
                    sent.withoutAuto().withoutLines().over(defined).options();
            Formats.at(name, () -> file.refusal(sheet, options)).ifPresent(refusal -> refusals.put(sheet, refusal));
        });
        Set<String> offered = Maps.filterValues(
                        refusals, refusal -> sent.lines().stream().anyMatch(line -> refusal.contains(line + ":")))
                .keySet();
        return offered.isEmpty()
                ? Maps.filterValues(refusals, refusal -> !refusal.contains("With --totals"))
                        .keySet()
                : offered;
    }

    /** Returns the headers. */
    private List<String> read(
            TableFile file,
            String name,
            String sheet,
            TableName table,
            ReadingKeys given,
            String id,
            InputOrder order) {
        String place = sheet.isEmpty() ? name : name + ", worksheet " + sheet;
        TablePrivacy tablePrivacy = new TablePrivacy(privacy, folder, table);
        if (tablePrivacy.leavesOut()) {
            tablePrivacy.meet(List.of());
            if (!rules.skipsLeftOutTables() && table.equals(folder.table())) {
                tablePrivacy.requireRuled(List.of());
            }
            result.notes().add(tablePrivacy.leftOutNote());
            return List.of();
        }
        folderTables.requireFree(table);
        FileDefinition definition = FileDefinition.of(definitions, folder, table);
        RememberedReading remembered = RememberedReading.of(folderTables.find(table));
        ReadingKeys stated = given.over(remembered.under(definition.reading())).withoutAuto();
        Optional<String> reminder = remembered.reminder(given, definition.reading());
        ReadOptions options = rules.reading(stated.over(definition.reading()).options());
        ColumnTyping typing = new ColumnTyping(definition.withTypesOf(stated), tablePrivacy);
        IOFunction<Boolean, OriginalWriter.Written> attempt = inRanges -> {
            try (OriginalWriter writer =
                    new OriginalWriter(originals, secrets, settings, typing, stated.conventions(), id, name)) {
                if (inRanges) {
                    writer.takeRanges(destination(typing, id));
                }
                file.read(sheet, options, writer);
                return writer.finish(order);
            }
        };
        OriginalWriter.Written written = Formats.at(place, reminder, () -> {
            try {
                return attempt.apply(!rules.sharesDataFiles());
            } catch (IrregularFileException _) {
                originals.delete(List.of(id));
                return attempt.apply(false);
            }
        });
        if (remembered.findsNames(given, definition.reading()) && hasOnlyNewColumns(written.content())) {
            throw laidOutOtherwise(place, "it has none of the table's columns", reminder);
        }
        if (remembered.passesOther(given, definition.reading(), written.passedOver())) {
            throw laidOutOtherwise(
                    place, "the lines before --data-from are not like those that it was given for", reminder);
        }
        tablePrivacy.meet(written.headers());
        keepOut(written, typing);
        SameRows sameRows = new SameRows(originals);
        if (sameRows.needsRowByRow(written, folderTables.ledger(table))) {
            originals.delete(List.of(id));
            written = Formats.at(place, reminder, () -> attempt.apply(false));
            keepOut(written, typing);
        }
        Ledger ledger = folderTables.ledger(table);
        definition
                .admit(given.withoutAuto().types(), ledger.union(ledger.columns(), List.of(written.content())))
                .forEach(unmet::remove);
        if (!given.equals(sent)) {
            result.notes()
                    .add(place + ": The lines that were given with the file were taken to be another worksheet's.");
        }
        reminder.ifPresent(note -> result.notes().add(place + ": " + note));
        written.notes().forEach(note -> result.notes().add(place + ": " + note));
        typing.rehearse(originals, secrets, ledger, written.content())
                .forEach(note -> result.notes().add(place + ": " + note));
        ListedFile recognised = sameRows.recognised(written, ledger);
        ListedFile entry = idsRepeat(written, typing) ? recognised.withRepeatingIds() : recognised;
        RememberedReading next =
                given.isEmpty() ? null : remembered.after(given, definition.reading(), written.passedOver());
        result.arrivals().add(new FolderChange.Arrival(table, partOf(sheet, table), entry, next));
        return written.headers();
    }

    private static RefusedException laidOutOtherwise(String place, String sign, Optional<String> reminder) {
        return new RefusedException("%s: %s, so it may be laid out otherwise. If it is not, give the option again.\n%s"
                .formatted(place, sign, reminder.orElse("")));
    }

    /** Ranges are written as the table will most likely want them: as if this file alone were added to it. */
    private RangeWriter.Destination destination(ColumnTyping typing, String id) {
        TableName table = typing.tablePrivacy().table();
        Ledger ledger = folderTables.ledger(table);
        Optional<LakeTable> current = folderTables.find(table);
        return new RangeWriter.Destination(
                originals,
                storage,
                secrets,
                content -> typing.layout(
                        ledger.union(ledger.columns(), List.of(content)), current, current.map(LakeTable::schema)),
                tables.dataLocation(table, Original.runOf(id)) + DataFileNames.prefix(id) + PinnedFiles.MARK);
    }

    /**
     * Keeps erased rows out. A file may lack a column that a privacy rule or an erasure names, as JSON often does, unless
     * another could be that one renamed.
     */
    private void keepOut(OriginalWriter.Written written, ColumnTyping typing) {
        Original content = written.content();
        Ledger ledger = folderTables.ledger(content.table());
        Function<TableName, ErasureFilter> filters = erased.filters();
        ErasureFilter filter = filters.apply(content.table());
        Shape own = ownLayout(content, typing).shape();
        if (bringsNewColumn(content)) {
            typing.tablePrivacy().requireRuled(written.headers());
            filter.requireKeys(own.schema());
        }
        List<Action> actions = typing.tablePrivacy().actions(written.headers(), _ -> true);
        Set<String> blanked = IntStream.range(0, actions.size())
                .filter(index -> actions.get(index) == Action.BLANK || actions.get(index) == Action.LEAVE_OUT)
                .mapToObj(index -> Names.legal(written.headers().get(index)))
                .collect(Collectors.toSet());
        filter.requireUnblanked(blanked::contains);
        Map<String, Predicate<Object>> keys = new HashMap<>(filter.matchers());
        if (rules.isChild(content.table())) {
            // A child table that is newer than an erasure has no erased keys of its own.
            filters.apply(folder.table())
                    .matchers()
                    .forEach((column, key) -> keys.merge(StitchColumns.SOURCE_KEY + column, key, Predicate::or));
        }
        if (!keys.isEmpty()) {
            List<String> dataFiles = new ArrayList<>(originals.dataFiles(content.id()));
            new OriginalsScrubber(originals, ledger, own.schema(), keys).scrub(content);
            dataFiles.removeAll(originals.dataFiles(content.id()));
            dataFiles.forEach(new PinnedFiles(storage)::delete);
        }
    }

    private boolean idsRepeat(OriginalWriter.Written written, ColumnTyping typing) {
        Original content = written.content();
        if (!rules.numbersRows() || rules.isChild(content.table())) {
            return false;
        }
        RowLayout layout = ownLayout(content, typing);
        TypedRows rows = new TypedRows(originals, secrets, layout);
        return new RepeatedIds(layout.shape().schema(), (columns, action) -> rows.forEach(content, columns, action))
                .occurAmong(written.entry().rows());
    }

    /** As if the file were its table's only one. */
    private RowLayout ownLayout(Original content, ColumnTyping typing) {
        Ledger ledger = folderTables.ledger(content.table());
        return typing.layout(ledger.union(List.of(), List.of(content)), Optional.empty(), Optional.empty());
    }

    private boolean bringsNewColumn(Original content) {
        Set<String> known = knownColumns(content.table());
        return content.fields().stream().map(FileColumn::identity).anyMatch(identity -> !known.contains(identity));
    }

    /** The columns that folders' names give do not count. They have the first slots. */
    private boolean hasOnlyNewColumns(Original content) {
        Set<String> known = knownColumns(content.table());
        int fromFolders = FileKeys.partitions(content.file()).size();
        List<String> own = content.fields().stream()
                .filter(field -> field.slot() >= fromFolders)
                .map(FileColumn::identity)
                .toList();
        return !known.isEmpty() && !own.isEmpty() && own.stream().noneMatch(known::contains);
    }

    private Set<String> knownColumns(TableName table) {
        return folderTables.ledger(table).columns().stream()
                .map(Ledger.Column::identity)
                .collect(Collectors.toSet());
    }

    private String partOf(String sheet, TableName table) {
        return sheet.isEmpty() ? folderTables.part(table).orElse(table.table()) : sheet;
    }
}
