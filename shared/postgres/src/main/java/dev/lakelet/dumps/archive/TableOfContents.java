package dev.lakelet.dumps.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakelet.dumps.input.BadDumpException;
import dev.lakelet.dumps.input.Compression;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Optional;

/** Reads an archive's header and table of contents, in the formats 1.12 to 1.16 of PostgreSQL 9.0 to 18. */
final class TableOfContents {
    private static final int OLDEST = 12;
    private static final int NEWEST = 16;
    private static final int CUSTOM = 1;
    private static final int OFFSET_WITHOUT_DATA = 3;

    /**
     * Text is in the dump's encoding, which an early entry names.
     *
     * @param member what stands for the entry's data: its file's name, or in a custom archive its number; empty if it has
     *     none
     * @param offset of its block in a custom archive; 0 in any other, and in one that was written to a pipe
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record TocEntry(
            String kind,
            byte[] schema,
            byte[] name,
            byte[] definition,
            byte[] copyStatement,
            String member,
            long offset) {
        boolean isTableData() {
            return kind.equals("TABLE DATA") && !member.isEmpty();
        }
    }

    private final ArchiveInput in;
    private final int version;
    private final int offsetBytes;
    private final boolean custom;
    private final Compression compression;
    private final LocalDateTime made;
    private int left;

    TableOfContents(ArchiveInput in) throws IOException {
        this.in = in;
        if (!new String(in.readExactly(5), ISO_8859_1).equals("PGDMP")) {
            throw BadDumpException.damaged("its table of contents does not start as pg_dump's do");
        }
        int major = in.readByte();
        version = in.readByte();
        in.readByte();
        if (major != 1 || version < OLDEST || version > NEWEST) {
            throw new BadDumpException(("archive format %d.%d is not supported, only 1.%d to 1.%d. Send a plain dump,"
                            + " which `pg_restore --file` makes of any archive.")
                    .formatted(major, version, OLDEST, NEWEST));
        }
        if (in.readByte() != ArchiveInput.INTEGER_BYTES) {
            throw BadDumpException.damaged("the archive's header is not valid");
        }
        offsetBytes = in.readByte();
        custom = in.readByte() == CUSTOM;
        compression = readCompression();
        made = readTime();
        skipStrings(3); // the database's name, the server's version and pg_dump's
        left = in.readInteger();
    }

    /** How a custom archive packs its data. Other archives tell by their files' names. */
    Compression compression() {
        return compression;
    }

    /** By the clock and in the time zone of the machine that ran pg_dump. */
    LocalDateTime made() {
        return made;
    }

    Optional<TocEntry> next() throws IOException {
        if (left <= 0) {
            return Optional.empty();
        }
        left--;
        int number = in.readInteger();
        boolean hasData = in.readInteger() != 0;
        skipStrings(2); // catalog ids
        byte[] name = in.readString();
        String kind = new String(in.readString(), ISO_8859_1);
        in.readInteger(); // section
        byte[] definition = in.readString();
        skipStrings(1); // DROP statement
        byte[] copyStatement = in.readString();
        byte[] schema = in.readString();
        skipStrings(version >= 14 ? 2 : 1); // tablespace, access method
        if (version >= 16) {
            in.readInteger(); // kind of relation
        }
        skipStrings(2); // owner, OIDs
        while (in.readString().length > 0) {
            // The entries that this one depends on come before it anyway.
        }
        String member = custom ? readCustomMember(number) : new String(in.readString(), ISO_8859_1);
        long offset = custom ? readOffset() : 0;
        if (kind.equals("TABLE DATA") && (!hasData || member.isEmpty())) {
            throw BadDumpException.damaged("its table of contents does not say where a table's data is");
        }
        return Optional.of(new TocEntry(kind, schema, name, definition, copyStatement, hasData ? member : "", offset));
    }

    private String readCustomMember(int number) throws IOException {
        return in.readByte() == OFFSET_WITHOUT_DATA ? "" : Integer.toString(number);
    }

    private long readOffset() throws IOException {
        byte[] bytes = Arrays.copyOf(in.readExactly(offsetBytes), Long.BYTES);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }

    private Compression readCompression() throws IOException {
        if (version < 15) {
            return in.readInteger() == 0 ? Compression.NONE : Compression.ZLIB;
        }
        return switch (in.readByte()) {
            case 0 -> Compression.NONE;
            case 1 -> Compression.ZLIB;
            case 2 -> Compression.LZ4;
            case 3 -> Compression.ZSTD;
            default -> throw BadDumpException.damaged("the archive names an unknown compression");
        };
    }

    /** The fields of C's {@code struct tm}. */
    private LocalDateTime readTime() throws IOException {
        LocalDateTime time = LocalDateTime.of(1900, 1, 1, 0, 0);
        long seconds = in.readInteger() + 60L * in.readInteger() + 3600L * in.readInteger();
        long days = in.readInteger() - 1L;
        long months = in.readInteger() + 12L * Math.clamp(in.readInteger(), 0, 1000);
        in.readInteger(); // whether it was summer time
        return time.plusMonths(months).plusDays(days).plusSeconds(seconds);
    }

    private void skipStrings(int count) throws IOException {
        for (int index = 0; index < count; index++) {
            in.readString();
        }
    }
}
