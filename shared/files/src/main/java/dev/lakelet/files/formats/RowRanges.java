package dev.lakelet.files.formats;

import dev.lakelet.Parallel;
import dev.lakelet.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.apache.commons.io.function.IOSupplier;

/**
 * The middle of a big text file, which each core reads a range of at a time. The start and the end of the file are read
 * row by row, since they are where a table's layout shows. The middle must be nothing but rows.
 */
public final class RowRanges {

    private static final int HEAD_BYTES = 256 << 10;
    private static final int TAIL_BYTES = 32 << 10;
    private static final int TAIL_ROWS = 8;

    /**
     * @param start where in the text the middle starts
     * @param rowBytes about how long a row is
     */
    record Source(IOSupplier<InputStream> text, long start, long rowBytes, Dialect dialect, ReadOptions options) {}

    /** Finds the cells in one range of one format. */
    interface Splitter {
        /** Adds rows until the block is full or the range ends. */
        void fill(CellBlock block) throws CharacterCodingException;

        Tally tally();
    }

    /**
     * What must be known of the ranges to judge the lines that follow them.
     *
     * @param gaps the runs of blank lines
     * @param sum of the numbers in the {@linkplain CsvSplitter.Expected#summed summed column}
     */
    record Tally(long rows, long lines, long gaps, double sum) {
        static final Tally NONE = new Tally(0, 0, 0, 0);

        Tally plus(Tally other) {
            return new Tally(rows + other.rows, lines + other.lines, gaps + other.gaps, sum + other.sum);
        }
    }

    /** One range's rows. */
    public static final class Range {
        public final int number;
        public final int bytes;

        /** Equal for two ranges only if they have the same cells. */
        public final String fingerprint;

        private final Splitter splitter;
        private final CellBlock block;

        private Range(int number, TextRange text, String reading, Splitter splitter, CellBlock block) {
            this.number = number;
            this.bytes = text.size;
            this.fingerprint = reading + checksum(new CRC32(), text) + checksum(new CRC32C(), text);
            this.splitter = splitter;
            this.block = block;
            block.bytes = text.bytes;
        }

        /** The next rows, or none at the end. The block is used again by the next call. */
        public CellBlock next() {
            try {
                block.rows = 0;
                splitter.fill(block);

                return block;
            } catch (RefusedException | CharacterCodingException _) {
                throw new IrregularFileException();
            }
        }

        private static String checksum(Checksum sum, TextRange text) {
            sum.update(text.bytes, 0, text.size);
            return " " + sum.getValue();
        }
    }

    private final Source source;
    private final String reading;
    private final int columns;
    private final Function<TextRange, Splitter> splitters;
    private final int rangeBytes;
    private final int spared;
    private final AtomicReference<Tally> tally = new AtomicReference<>(Tally.NONE);
    private final TextRange tail = new TextRange();

    RowRanges(Source source, int columns, Function<TextRange, Splitter> splitters, int rangeBytes) {
        ReadOptions options = source.options();
        this.source = source;
        this.reading = List.of(
                        source.dialect().separator,
                        source.dialect().quote,
                        options.trim(),
                        options.nulls().stream().sorted().toList())
                .toString();
        this.columns = columns;
        this.splitters = splitters;
        this.rangeBytes = rangeBytes;
        this.spared = Math.clamp(TAIL_ROWS * source.rowBytes(), Math.min(TAIL_BYTES, rangeBytes), FileLimits.ROW_BYTES);
    }

    /** How much of a file to read row by row at a time. */
    static int headBytes(RowSink sink) {
        return sink.rangeBytes() == 0 ? HEAD_BYTES : Math.min(HEAD_BYTES, sink.rangeBytes());
    }

    /** Whether the sink takes ranges, and enough is left of the file for them to pay. */
    static boolean suit(RowSink sink, RangeCutter cutter) throws IOException {
        return sink.rangeBytes() > 0 && cutter.hasLeft(Math.max(sink.rangeBytes() / 8, 4 * headBytes(sink)));
    }

    /**
     * Reads every range, and returns the results in the file's order. It may be called again.
     *
     * @throws IrregularFileException at a line that is no ordinary row
     */
    public <T> List<T> map(Function<Range, T> work) throws IOException {
        SortedMap<Integer, T> results = Collections.synchronizedSortedMap(new TreeMap<>());
        AtomicInteger cut = new AtomicInteger();
        AtomicBoolean over = new AtomicBoolean();
        tally.set(Tally.NONE);
        try (InputStream stream = source.text().get()) {
            stream.skipNBytes(source.start());
            RangeCutter cutter = new RangeCutter(stream, source.dialect());
            Parallel.forEach(IntStream.range(0, Parallel.BUSY_WIDTH).boxed().toList(), _ -> {
                TextRange range = new TextRange();
                CellBlock block = new CellBlock(columns);
                try {
                    while (true) {
                        int number;
                        synchronized (cutter) {
                            if (over.get() || !cutter.next(range, rangeBytes, spared)) {
                                return;
                            }
                            number = cut.getAndIncrement();
                        }
                        if (!range.isUtf8()) {
                            throw new IrregularFileException();
                        }
                        Splitter splitter = splitters.apply(range);
                        Range part = new Range(number, range, reading, splitter, block);
                        results.put(number, work.apply(part));
                        tally.accumulateAndGet(splitter.tally(), Tally::plus);
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                } finally {
                    over.set(true);
                }
            });
            cutter.next(tail, 1, 0);
        }
        return List.copyOf(results.values());
    }

    Tally tally() {
        return Objects.requireNonNull(tally.get());
    }

    /** What follows the ranges, once they have been read. */
    TextRange tail() {
        return tail;
    }
}
