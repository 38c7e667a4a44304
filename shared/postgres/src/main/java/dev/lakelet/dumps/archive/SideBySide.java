package dev.lakelet.dumps.archive;

import dev.lakelet.Parallel;
import dev.lakelet.dumps.archive.ArchiveReader.PendingData;
import dev.lakelet.dumps.archive.Container.MemberPlace;
import dev.lakelet.dumps.input.BadDumpException;
import dev.lakelet.dumps.input.Compression;
import dev.lakelet.dumps.input.LineReader;
import dev.lakelet.dumps.input.ReadAhead;
import dev.lakelet.dumps.input.ReadDeadline;
import dev.lakelet.dumps.rows.RowSpool;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks an archive's bigger tables on every core, before the archive is read in order. It judges nothing: a table with
 * anything but whole rows, or one that outlasts the function call, is left to that reading, which can name a fault and
 * go on in the middle of a table.
 */
record SideBySide(Container container, Compression compression, RowSpool spool, ReadDeadline deadline) {
    /** A bigger table would too often be begun in vain. */
    private static final long MOST_PACKED_BYTES = 2L << 30;

    /** A table that is packed into less than this part of a stride is not worth an object of its own. */
    private static final int PARTS_OF_A_STRIDE = 16;

    private static final Pattern ONE_COPY = Pattern.compile("COPY [^\n]*\n");

    /** A member's rows, and where its data starts and ends in the archive. */
    record Unpacked(long start, long end, RowSpool.Stored rows) {}

    /** Gives a place to those that are worth unpacking beforehand, if there are several. */
    static List<PendingData> choose(List<PendingData> pending, Map<String, MemberPlace> places, long stride) {
        List<PendingData> placed = pending.stream()
                .map(data -> Optional.ofNullable(places.get(data.member()))
                        .filter(place -> place.bytes() >= stride / PARTS_OF_A_STRIDE
                                && place.bytes() <= MOST_PACKED_BYTES
                                && isCopied(data))
                        .map(data::waitingAt)
                        .orElse(data))
                .toList();
        return placed.stream().filter(PendingData::isWaiting).count() > 1 ? placed : pending;
    }

    /**
     * Tries the first that is waiting, and any others that the time allows. None is tried twice, and none after damage
     * has been met, so that the refusal need not wait for them.
     */
    List<PendingData> unpack(List<PendingData> pending) throws IOException {
        String first = pending.stream()
                .filter(PendingData::isWaiting)
                .findFirst()
                .orElseThrow()
                .member();
        // S3 would drop a download that lay idle for so long. The archive opens another where it stopped.
        container.close();
        AtomicBoolean damaged = new AtomicBoolean();
        return Parallel.onCores(pending, data -> {
            MemberPlace place = data.waitsAt();
            if (place == null || (deadline.isDue() && !first.equals(data.member()))) {
                return data;
            }
            try {
                return data.with(damaged.get() ? null : unpack(place));
            } catch (IOException | BadDumpException _) {
                damaged.set(true);
                return data.with(null);
            }
        });
    }

    private @Nullable Unpacked unpack(MemberPlace place) throws IOException {
        ReadDeadline pace = deadline.another();
        try (Container own = container.another(pace);
                RowSpool rows = spool.another()) {
            own.start(compression);
            try (LineReader lines =
                    new LineReader(ReadAhead.of(own.resume(place).data(), pace), 0, 0)) {
                if (!spoolRows(lines, rows, pace) || !endsInEmptyLines(lines)) {
                    return null;
                }
            }
            return new Unpacked(place.start(), own.endOfMember(), rows.store());
        }
    }

    /** Whether the line that ends the rows came in time. */
    private static boolean spoolRows(LineReader lines, RowSpool rows, ReadDeadline pace) throws IOException {
        while (lines.advance() && !pace.isDueAfter(lines.nextOffset() - lines.offset())) {
            if (lines.isTerminator()) {
                return true;
            }
            rows.add(lines.bytes(), lines.start(), lines.endBeforeReturn());
        }
        return false;
    }

    /** pg_dump writes two. Reading to the end also verifies the checksum. */
    private static boolean endsInEmptyLines(LineReader lines) throws IOException {
        for (int count = 0; count < 2; count++) {
            if (!lines.advance() || lines.end() > lines.start()) {
                return false;
            }
        }
        return !lines.advance();
    }

    private static boolean isCopied(PendingData data) {
        return ONE_COPY.matcher(new String(data.copyStatement(), StandardCharsets.ISO_8859_1))
                .matches();
    }
}
