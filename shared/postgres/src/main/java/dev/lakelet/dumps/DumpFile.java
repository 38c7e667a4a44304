package dev.lakelet.dumps;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakelet.dumps.input.BadDumpException;
import dev.lakelet.dumps.input.ByteSource;
import dev.lakelet.dumps.input.Compression;
import dev.lakelet.dumps.input.StreamLayer;
import dev.lakelet.dumps.input.UploadStreams;
import dev.lakelet.storage.ObjectInfo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * An upload and its format, which is told from its first bytes and never from its name.
 *
 * @param source the unpacked bytes; a script has lost any byte order mark, and UTF-16 has become UTF-8
 * @param signed whether it starts as only pg_dump's output does
 * @param unicode whether an editor has saved the script as UTF-16, or as UTF-8 with a byte order mark
 * @param returns whether the script's lines end in a carriage return and a line feed
 */
record DumpFile(DumpFormat format, ByteSource source, boolean signed, boolean unicode, boolean returns) {
    enum DumpFormat {
        /** A script whose bytes are the upload's own, so that rows can be read where they lie. */
        SPLITTABLE_SCRIPT,
        STREAMED_SCRIPT,
        CUSTOM,
        /** A custom archive that was packed again as a whole, so that it can only be read from its start. */
        STREAMED_CUSTOM,
        TAR,
        DIRECTORY
    }

    private static final int HEAD_BYTES = 1024;

    /** A file may be compressed twice, as by {@code pg_dump -Z9 | gzip}. */
    private static final int MOST_LAYERS = 2;

    private static final int FORMAT_OFFSET = 10;
    private static final int TAR_MAGIC_OFFSET = 257;
    private static final Pattern SIGNATURE = Pattern.compile("--\\r?\\n-- PostgreSQL database ");
    private static final String UTF8_MARK = "\u00ef\u00bb\u00bf";

    static DumpFile of(UploadStreams inputs, ObjectInfo upload) throws IOException {
        ByteSource source = inputs.object(upload);
        String head = head(source);
        int layers = 0;
        for (; layers < MOST_LAYERS && compression(head) != Compression.NONE; layers++) {
            StreamLayer layer = layers == 0 ? StreamLayer.FILE : StreamLayer.FILE_PACKED_TWICE;
            source = inputs.unpack(layer, upload.key(), compression(head), source);
            head = head(source);
        }
        if (head.startsWith("PGDMP")) {
            boolean listsFiles = head.length() > FORMAT_OFFSET && head.charAt(FORMAT_OFFSET) != 1;
            DumpFormat custom = layers > 0 ? DumpFormat.STREAMED_CUSTOM : DumpFormat.CUSTOM;
            return new DumpFile(listsFiles ? DumpFormat.DIRECTORY : custom, source, true, false, false);
        }
        if (head.startsWith("ustar", TAR_MAGIC_OFFSET)) {
            return new DumpFile(DumpFormat.TAR, source, head.startsWith(DumpFolders.CONTENTS), false, false);
        }
        return script(inputs, upload.key(), source, head, layers > 0);
    }

    private static DumpFile script(UploadStreams inputs, String name, ByteSource bytes, String start, boolean packed)
            throws IOException {
        Optional<Charset> wide = wideCharset(start);
        ByteSource text =
                wide.map(charset -> inputs.toUtf8(name, charset, bytes)).orElse(bytes);
        String head = wide.map(charset ->
                        new String(new String(start.getBytes(ISO_8859_1), charset).getBytes(UTF_8), ISO_8859_1))
                .orElse(start);
        int mark = head.startsWith(UTF8_MARK) ? UTF8_MARK.length() : 0;
        refuseForeign(head.substring(mark));
        boolean unicode = wide.isPresent() || mark > 0;
        boolean returns = head.startsWith("\r\n", head.indexOf('\n') - 1);
        DumpFormat format = packed || unicode || returns ? DumpFormat.STREAMED_SCRIPT : DumpFormat.SPLITTABLE_SCRIPT;
        boolean signed = SIGNATURE.matcher(head.substring(mark)).lookingAt();
        return new DumpFile(format, offset -> text.open(offset + mark), signed, unicode, returns);
    }

    /** One character for each byte. */
    private static String head(ByteSource source) throws IOException {
        try (InputStream in = source.open(0)) {
            return new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
        }
    }

    private static Compression compression(String head) {
        return Compression.of(head.getBytes(ISO_8859_1));
    }

    private static Optional<Charset> wideCharset(String head) {
        if (head.startsWith("\u00ff\u00fe") || head.startsWith("-\0-\0")) {
            return Optional.of(UTF_16LE);
        }
        return head.startsWith("\u00fe\u00ff") || head.startsWith("\0-\0-") ? Optional.of(UTF_16BE) : Optional.empty();
    }

    /** Anything not caught here is refused at its first word that is no SQL, or for want of pg_dump's last line. */
    private static void refuseForeign(String head) {
        String start = head.stripLeading().toLowerCase(Locale.ROOT);
        if (head.isEmpty()) {
            throw new BadDumpException("the file is empty. " + BadDumpException.SEND_AGAIN);
        } else if (head.startsWith("PGDMP")) {
            throw BadDumpException.damaged("it is an archive that was saved as text, as PowerShell's > does; use"
                    + " pg_dump's --file instead");
        } else if (head.startsWith("PK\3\4") || head.startsWith("\u00fd7zXZ") || head.startsWith("7z\u00bc\u00af")) {
            throw new BadDumpException("zip, xz and 7z files are not supported. Unpack it, and send the dump as it"
                    + " is, or packed with gzip, zstd, lz4 or bzip2.");
        } else if (head.startsWith("--\r--")) {
            throw BadDumpException.damaged("its lines end in carriage returns alone");
        } else if (head.contains("-- PostgreSQL database")) {
            return;
        } else if (start.contains("-- mysql dump") || start.contains("-- mariadb dump")) {
            throw foreign("a MySQL or MariaDB dump");
        } else if (start.startsWith("<")) {
            throw foreign("an HTML or XML page, perhaps the error of a failed download");
        } else if (head.chars().anyMatch(value -> value < '\t')) {
            throw foreign("a binary file of an unknown kind");
        }
    }

    private static BadDumpException foreign(String what) {
        return new BadDumpException(
                "this is not a PostgreSQL dump, but " + what + ". Send the output of pg_dump or pg_dumpall.");
    }
}
