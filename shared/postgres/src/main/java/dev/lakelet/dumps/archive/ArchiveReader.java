package dev.lakelet.dumps.archive;

import com.google.common.primitives.Bytes;
import dev.lakelet.dumps.archive.Container.ArchiveMember;
import dev.lakelet.dumps.archive.Container.MemberPlace;
import dev.lakelet.dumps.catalog.PgName;
import dev.lakelet.dumps.input.BadDumpException;
import dev.lakelet.dumps.input.ByteSource;
import dev.lakelet.dumps.input.Compression;
import dev.lakelet.dumps.input.DumpLimits;
import dev.lakelet.dumps.sql.ScriptReader;
import dev.lakelet.dumps.sql.ScriptReader.ScriptMode;
import dev.lakelet.dumps.sql.ScriptReader.ScriptPosition;
import dev.lakelet.dumps.sql.ScriptSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an archive as pg_restore does: first its definitions, then each table's data as a short script. */
public final class ArchiveReader {
    /** The entries that can shape a table. Some others are not even SQL. */
    private static final Set<String> DEFINITIONS = Set.of(
            "ENCODING",
            "STDSTRINGS",
            "SEARCHPATH",
            "EXTENSION",
            "TYPE",
            "DOMAIN",
            "TABLE",
            "FOREIGN TABLE",
            "TABLE ATTACH",
            "CONSTRAINT",
            "COMMENT",
            "RULE");

    /**
     * Data that the table of contents promises.
     *
     * @param table null for what is only passed over, such as large objects
     * @param copyStatement empty if the data is INSERT statements
     * @param waitsAt where it lies, while it is yet to be unpacked {@link SideBySide}
     * @param unpacked what came of that
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record PendingData(
            String member,
            @Nullable PgName table,
            byte[] copyStatement,
            @Nullable MemberPlace waitsAt,
            SideBySide.@Nullable Unpacked unpacked) {
        static PendingData passedOver(String member) {
            return new PendingData(member, null, new byte[0], null, null);
        }

        boolean isWaiting() {
            return waitsAt != null;
        }

        PendingData waitingAt(MemberPlace place) {
            return new PendingData(member, table, copyStatement, place, null);
        }

        PendingData with(SideBySide.@Nullable Unpacked rows) {
            return new PendingData(member, table, copyStatement, null, rows);
        }
    }

    /**
     * @param listed whether the table of contents has been read
     * @param place of the member to go on with, or null before the first
     * @param within how far that member has been read
     */
    public record ArchiveProgress(
            boolean listed,
            List<PendingData> pending,
            Compression compression,
            @Nullable MemberPlace place,
            ScriptPosition within) {}

    private final ScriptReader.ScriptContext context;
    private final ScriptSettings session;
    private final Container container;

    public ArchiveReader(ScriptReader.ScriptContext context, Container container) {
        this.context = context;
        this.container = container;
        session = context.state().session();
    }

    /** Reads until the end or the deadline, and returns where to go on in the latter case. */
    public Optional<ArchiveProgress> read(@Nullable ArchiveProgress earlier) throws IOException {
        if (earlier != null && earlier.listed()) {
            return readMembers(earlier);
        }
        Optional<MemberPlace> pause = container.seekContents(earlier == null ? null : earlier.place());
        return pause.isPresent()
                ? Optional.of(
                        new ArchiveProgress(false, List.of(), Compression.NONE, pause.get(), ScriptPosition.START))
                : readMembers(readContents());
    }

    private Optional<ArchiveProgress> readMembers(ArchiveProgress from) throws IOException {
        LinkedHashMap<String, PendingData> pending = new LinkedHashMap<>();
        from.pending().forEach(data -> pending.put(data.member(), data));
        container.start(from.compression());
        MemberPlace place = from.place();
        Optional<ArchiveMember> next =
                place == null ? container.next(pending.sequencedKeySet()) : Optional.of(container.resume(place));
        if (next.isPresent() && pending.values().stream().anyMatch(PendingData::isWaiting)) {
            List<PendingData> all = new SideBySide(container, from.compression(), context.spool(), context.deadline())
                    .unpack(from.pending());
            if (all.stream().anyMatch(PendingData::isWaiting)) {
                return Optional.of(new ArchiveProgress(
                        true, all, from.compression(), next.get().place(), from.within()));
            }
            all.forEach(data -> pending.put(data.member(), data));
        }
        ScriptPosition within = from.within();
        for (boolean first = true; next.isPresent(); first = false, within = ScriptPosition.START) {
            ArchiveMember member = next.get();
            PendingData data = pending.get(member.name());
            Optional<ScriptPosition> pause = Optional.empty();
            if (!first && context.deadline().isDue()) {
                pause = Optional.of(ScriptPosition.START);
            } else if (data != null && data.table() != null) {
                pause = readRows(data.table(), data, member, within);
            }
            if (pause.isPresent()) {
                return Optional.of(new ArchiveProgress(
                        true, List.copyOf(pending.values()), from.compression(), member.place(), pause.get()));
            }
            pending.remove(member.name());
            next = container.next(pending.sequencedKeySet());
        }
        if (!pending.isEmpty()) {
            throw missing(pending.firstEntry().getValue());
        }
        container.finish();
        return Optional.empty();
    }

    private ArchiveProgress readContents() throws IOException {
        TableOfContents toc = container.open();
        List<PendingData> pending = new ArrayList<>();
        Map<String, Long> offsets = new HashMap<>();
        boolean qualified = false;
        long copyBytes = 0;
        for (Optional<TableOfContents.TocEntry> next = toc.next(); next.isPresent(); next = toc.next()) {
            TableOfContents.TocEntry entry = next.get();
            PgName name = new PgName(text(entry.schema()), text(entry.name()));
            qualified |= entry.kind().equals("SEARCHPATH");
            if (DEFINITIONS.contains(entry.kind())) {
                if (!qualified) {
                    searchIn(name.schema());
                }
                define(entry, name);
            } else if (entry.isTableData()) {
                pending.add(new PendingData(entry.member(), name, entry.copyStatement(), null, null));
                offsets.put(entry.member(), entry.offset());
                copyBytes += entry.copyStatement().length
                        + entry.member().length()
                        + entry.name().length
                        + entry.schema().length;
            } else if (!entry.member().isEmpty() && container instanceof CustomContainer) {
                pending.add(PendingData.passedOver(entry.member()));
                offsets.put(entry.member(), entry.offset());
            }
            DumpLimits.check(pending.size(), DumpLimits.DATA_BLOCKS, "blocks of rows");
            DumpLimits.check(copyBytes, DumpLimits.STATEMENT_BYTES, "for the list of an archive's data");
        }
        if (container instanceof TarContainer) { // the file is read again from its start, so one toc.dat is expected
            pending.add(PendingData.passedOver(ArchiveFile.TOC));
        }
        if (pending.stream().map(PendingData::member).distinct().count() < pending.size()) {
            throw BadDumpException.damaged("its table of contents gives two tables the same data");
        }
        List<PendingData> chosen = SideBySide.choose(
                pending, container.places(offsets), context.deadline().stride());
        return new ArchiveProgress(true, chosen, toc.compression(), null, ScriptPosition.START);
    }

    private void define(TableOfContents.TocEntry entry, PgName name) throws IOException {
        try {
            ByteSource script = _ -> new ByteArrayInputStream(entry.definition());
            ScriptReader.read(context, ScriptMode.ARCHIVED_DEFINITION, script, ScriptPosition.START, null);
        } catch (BadDumpException e) {
            throw e.at(context.label() + ", definition of " + name);
        }
    }

    private Optional<ScriptPosition> readRows(
            PgName table, PendingData data, ArchiveMember member, ScriptPosition from) {
        String place = context.label() + ", table " + table;
        try {
            searchIn(table.schema());
            context.announce(table);
            SideBySide.Unpacked unpacked = data.unpacked();
            if (unpacked != null && unpacked.start() == member.place().start()) {
                takeUnpacked(data, unpacked);
                return Optional.empty();
            }
            ScriptReader.Stop stop =
                    ScriptReader.read(context, ScriptMode.ARCHIVED_ROWS, script(data, member), from, null);
            return stop instanceof ScriptReader.Paused(ScriptPosition position)
                    ? Optional.of(position)
                    : Optional.empty();
        } catch (IOException e) {
            throw BadDumpException.of(e).at(place);
        } catch (BadDumpException e) {
            throw e.at(place);
        }
    }

    /** With the rows in the spool, all that is left to read is the COPY statement and the line that ends them. */
    private void takeUnpacked(PendingData data, SideBySide.Unpacked unpacked) throws IOException {
        context.spool().add(unpacked.rows());
        ByteSource script =
                _ -> new ByteArrayInputStream(Bytes.concat(data.copyStatement(), new byte[] {'\\', '.', '\n'}));
        ScriptReader.read(context, ScriptMode.ARCHIVED_DEFINITION, script, ScriptPosition.START, null);
        container.passMember(unpacked.end());
    }

    /** The COPY statement, which the table of contents holds, and then the data. */
    private static ByteSource script(PendingData data, ArchiveMember member) {
        byte[] opening = data.copyStatement();
        return offset -> {
            InputStream rows = member.data().open(Math.max(0, offset - opening.length));
            return offset == 0 ? new SequenceInputStream(new ByteArrayInputStream(opening), rows) : rows;
        };
    }

    /** Archives from before 2018 leave each entry's own schema out of its names. */
    private void searchIn(String schema) {
        session.searchPath(List.of(schema, "pg_catalog"));
    }

    private String text(byte[] bytes) {
        return new String(bytes, session.charset());
    }

    private RuntimeException missing(PendingData data) {
        String what = container instanceof CustomContainer
                ? "the archive ends before its data"
                : "its file " + data.member() + " is missing";
        return new BadDumpException("the dump is incomplete: " + what + ". " + BadDumpException.SEND_AGAIN)
                .at(context.label() + (data.table() == null ? ", large objects" : ", table " + data.table()));
    }
}
