package dev.lakelet.files;

import dev.lakelet.Digests;
import dev.lakelet.Json;
import dev.lakelet.RefusedException;
import dev.lakelet.Settings;
import dev.lakelet.files.feeds.StitchColumns;
import dev.lakelet.files.formats.FileLimits;
import dev.lakelet.files.formats.IrregularFileException;
import dev.lakelet.files.formats.RowRanges;
import dev.lakelet.files.formats.RowSink;
import dev.lakelet.files.ledger.FileColumn;
import dev.lakelet.files.ledger.ListedFile;
import dev.lakelet.files.ledger.Original;
import dev.lakelet.files.ledger.Originals;
import dev.lakelet.files.ledger.PieceWriter;
import dev.lakelet.files.ranges.DroppedCells;
import dev.lakelet.files.ranges.RangeWriter;
import dev.lakelet.files.values.Cells;
import dev.lakelet.files.values.Convention;
import dev.lakelet.files.values.Profiler;
import dev.lakelet.loads.InputOrder;
import dev.lakelet.privacy.Action;
import dev.lakelet.state.Hasher;
import dev.lakelet.state.Secrets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one file's rows as they pass: masks them, profiles every cell, and cuts them into pieces that end where a row
 * does. The middle of a big text file goes to a {@link RangeWriter}, which does the same for many rows at once.
 */
final class OriginalWriter implements RowSink, AutoCloseable {
    static final long PIECE_BYTES = 32 << 20;

    /**
     * @param dropped the digest of its {@link DroppedCells}, or null if no column was dropped
     * @param passedOver see {@link RowSink#passedOver}; null if no line was
     */
    record Written(
            Original content,
            ListedFile entry,
            List<String> headers,
            List<String> notes,
            @Nullable String dropped,
            @Nullable String passedOver) {}

    private final Secrets secrets;
    private final Originals originals;
    private final Set<Convention> pinned;
    private final Set<Convention> stated;
    private final TablePrivacy tablePrivacy;
    private final String id;
    private final String file;
    private final long pieceBytes;
    private final List<@Nullable Object> fromFolders;
    private final FileHeaders headers;

    /** The slots in which a value has been masked, and so may not show in the profile. */
    private final BitSet masked = new BitSet();

    private final List<Profiler> profilers = new ArrayList<>();
    private final List<Action> actions = new ArrayList<>();

    /** The columns that have a secret's name, and are kept for as long as they hold nothing but true and false. */
    private final BitSet onlyFlags = new BitSet();

    private final List<String> notes = new ArrayList<>();
    private final List<Long> firstRows = new ArrayList<>();
    private final MessageDigest kept = Digests.sha256();
    private final MessageDigest dropped = Digests.sha256();
    private final DroppedCells droppedCells = new DroppedCells();
    private final LongSummaryStatistics sequences = new LongSummaryStatistics();
    private @Nullable PieceWriter piece;
    private @Nullable Hasher hasher;
    private RangeWriter.@Nullable Destination destination;
    private @Nullable RangeWriter ranged;
    private int sequenceSlot = -1;
    private long rows;
    private long bytes;
    private @Nullable String passedOver;

    OriginalWriter(
            Originals originals,
            Secrets secrets,
            Settings settings,
            ColumnTyping typing,
            Set<Convention> stated,
            String id,
            String file) {
        this.secrets = secrets;
        this.originals = originals;
        this.tablePrivacy = typing.tablePrivacy();
        this.pinned = typing.definition().conventions();
        this.stated = stated;
        this.id = id;
        this.file = file;
        this.pieceBytes = pieceBytes(settings);
        Map<String, @Nullable String> partitions = FileKeys.partitions(file);
        this.fromFolders = new ArrayList<>(partitions.values());
        this.headers = new FileHeaders(tablePrivacy, fromFolders.size(), this::hasValues);
        partitions.keySet().forEach(name -> column(name, new Profiler(Profiler.TextMeaning.ANYTHING)));
    }

    static long pieceBytes(Settings settings) {
        return settings.number("chunk-bytes", PIECE_BYTES);
    }

    @Override
    public void column(String header, Profiler profiler) {
        if (headers.size() == FileLimits.COLUMNS) {
            throw new RefusedException("it has more than " + FileLimits.COLUMNS + " columns, the limit. Send fewer.");
        }
        sequenceSlot = header.equals(StitchColumns.SEQUENCE) ? headers.size() : sequenceSlot;
        headers.add(header, profiler.isInASheet());
        profilers.add(profiler);
    }

    @Override
    public void row(List<@Nullable Object> cells) {
        decideActions();
        List<@Nullable Object> row = new ArrayList<>(fromFolders.size() + cells.size());
        row.addAll(fromFolders);
        row.addAll(cells);
        rows++;
        for (int slot = 0; slot < row.size(); slot++) {
            Object cell = row.get(slot);
            if (onlyFlags.get(slot) && !Cells.isBlank(cell) && !Cells.isFlag(cell)) {
                if (ranged != null) {
                    throw new IrregularFileException();
                }
                onlyFlags.clear(slot);
                hide(slot, Action.BLANK);
            }
            if (cell != null && actions.get(slot) != Action.KEEP) {
                masked.set(slot);
                row.set(slot, mask(cell, slot));
            }
            profilers.get(slot).add(row.get(slot), rows);
        }
        sequences.accept(StitchColumns.sequence(Cells.at(row, sequenceSlot)));
        if (piece == null) {
            piece = new PieceWriter(kept);
            firstRows.add(rows);
        }
        piece.write(row);
        if (piece.bytes() >= pieceBytes) {
            endPiece();
        }
    }

    /** Lets the file's format hand over ranges. */
    void takeRanges(RangeWriter.Destination to) {
        destination = to;
    }

    @Override
    public int rangeBytes() {
        return destination == null ? 0 : Math.clamp(pieceBytes / 2, 1, (int) PIECE_BYTES);
    }

    @Override
    public void ranges(RowRanges ranges) throws IOException {
        if (destination == null
                || rows == 0
                || sequenceSlot >= 0
                || headers.size() == fromFolders.size()
                || profilers.stream().anyMatch(Profiler::isNested)) {
            throw new IrregularFileException();
        }
        endPiece();
        List<RangeWriter.Slot> slots = IntStream.range(0, headers.size())
                .mapToObj(slot -> new RangeWriter.Slot(
                        profilers.get(slot),
                        actions.get(slot),
                        onlyFlags.get(slot),
                        slot < fromFolders.size() ? Objects.toString(fromFolders.get(slot), "") : null))
                .toList();
        ranged = new RangeWriter(destination, ranges, slots, firstRows.size());
        for (RangeWriter.Counted range : ranged.write(
                content(profilers.stream().map(it -> it.another().absorb(it, 0)).toList()))) {
            firstRows.add(rows + 1);
            for (int slot = 0; slot < slots.size(); slot++) {
                profilers.get(slot).absorb(range.profilers().get(slot), rows);
            }
            droppedCells.absorb(range.dropped(), rows);
            rows += range.rows();
            bytes += range.bytes();
            kept.update(range.fingerprint().getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public void note(String note) {
        notes.add(note);
    }

    @Override
    public void passedOver(String kind) {
        passedOver = kind;
    }

    @Override
    public boolean hidesAny(List<String> candidates) {
        List<String> names = new ArrayList<>(candidates);
        names.addAll(ColumnLabels.of(candidates));
        names.addAll(ColumnLabels.of(Collections.nCopies(candidates.size(), "")));
        return tablePrivacy.actions(names, _ -> true).stream().anyMatch(action -> action != Action.KEEP);
    }

    Written finish(InputOrder order) throws IOException {
        decideActions();
        if (rows == 0) {
            piece = new PieceWriter(kept);
            firstRows.add(1L);
        }
        List<String> ruled = headers.concludeForRules();
        endPiece();
        onlyFlags.stream().filter(this::mayBeText).forEach(slot -> hide(slot, Action.BLANK));
        Original content = content(profilers);
        if (ranged != null) {
            ranged.settle(content);
        }
        notes.addAll(tablePrivacy.notes(ruled, this::mayBeText));
        originals.put(content);

        ListedFile.Span span = sequences.getMin() == StitchColumns.NO_SEQUENCE || rows == 0
                ? null
                : new ListedFile.Span(sequences.getMin(), sequences.getMax());
        String digest =
                actions.stream().allMatch(it -> it == Action.KEEP || it == Action.HASH) ? null : droppedCells.digest();
        ListedFile entry = new ListedFile(
                file,
                order,
                id,
                hash(content),
                rows,
                firstRows.size(),
                bytes,
                span,
                null,
                ranged == null ? null : digest,
                null);
        return new Written(content, entry, ruled, notes, digest, passedOver);
    }

    /** Concludes the profilers. */
    private Original content(List<Profiler> profilers) {
        List<String> labels = headers.labels();
        Map<String, Profiler> labelled = new LinkedHashMap<>();
        List<FileColumn> fields = new ArrayList<>();
        for (int slot : headers.slots()) {
            labelled.put(labels.get(slot), profilers.get(slot));
            if (actions.get(slot) != Action.LEAVE_OUT) {
                fields.add(new FileColumn(
                        headers.get(slot),
                        labels.get(slot),
                        slot,
                        profilers.get(slot).profile(),
                        actions.get(slot)));
            }
        }
        Profiler.conclude(labelled, pinned, stated);
        return new Original(id, tablePrivacy.table(), file, fields, firstRows);
    }

    @Override
    public void close() {
        if (piece != null) {
            piece.close();
        }
    }

    /** For the columns that have come since the last row. */
    private void decideActions() {
        if (actions.size() == headers.size()) {
            return;
        }
        List<String> ruled = headers.assumeForRules();
        List<Action> decided = tablePrivacy.actions(ruled, this::mayBeText);
        List<Action> unlessSecret = tablePrivacy.actions(ruled, _ -> false);
        for (int slot = actions.size(); slot < headers.size(); slot++) {
            actions.add(Action.KEEP);
            if (unlessSecret.get(slot) != Action.KEEP) {
                hide(slot, decided.get(slot));
            } else if (decided.get(slot) != Action.KEEP) {
                onlyFlags.set(slot);
            }
        }
    }

    private boolean hasValues(int slot) {
        return masked.get(slot) || !profilers.get(slot).profile().isEmpty();
    }

    private void hide(int slot, Action action) {
        actions.set(slot, action);
        profilers.set(slot, new Profiler(Profiler.TextMeaning.TEXT));
    }

    private boolean mayBeText(int slot) {
        return profilers.get(slot).profile().mayBeText();
    }

    /** A dropped value still goes into the file's hash, so that files which differ only there are told apart. */
    private @Nullable Object mask(Object cell, int slot) {
        String text = Cells.text(cell);
        if (actions.get(slot) != Action.HASH) {
            droppedCells.add(rows - 1, slot, text);
            dropped.update((rows + ":" + text + "\n").getBytes(StandardCharsets.UTF_8));
            return null;
        }
        if (hasher == null) {
            hasher = new Hasher(secrets);
        }
        return hasher.hash(text);
    }

    private void endPiece() {
        if (piece != null) {
            bytes += piece.bytes();
            originals.put(id, firstRows.size() - 1, piece.finish());
            piece = null;
        }
    }

    /** Of the rows and not of the file's bytes, so that a workbook which was only saved again is known for the same. */
    private String hash(Original content) {
        kept.update(dropped.digest());
        content.readings().forEach(reading -> kept.update(Json.bytes(reading)));
        return HexFormat.of().formatHex(kept.digest(), 0, 16);
    }
}
