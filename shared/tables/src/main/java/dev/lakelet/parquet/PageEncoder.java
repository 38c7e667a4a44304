package dev.lakelet.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Turns buffered values into compressed pages. One serves all of a writer's columns, so its scratch space is shared. */
final class PageEncoder implements AutoCloseable {
    /** @param bytes the header and the compressed body */
    @SuppressWarnings("ArrayRecordComponent") // written once and never compared
    record EncodedPage(byte[] bytes, int uncompressedSize, PageType type, Encoding encoding) {}

    /** After the encodings have done their part, higher levels cost much time and save little. */
    private static final int ZSTD_LEVEL = 1;

    /** With so small a table of matches zstd takes little more than half the time. Prose gets larger, ids and JSON do not. */
    private static final int QUICK_HASH_LOG = 11;

    /** A smaller page is not worth a trial. */
    private static final int TRIAL_BYTES = 64 << 10;

    private static final double QUICK_MAY_ADD = 1.02;

    /** How one column's pages are searched for repeats. Its first big page is tried both ways. */
    static final class Search {
        private boolean tried;
        private boolean quick;
    }

    private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(ZSTD_LEVEL);
    private final ByteSink body = new ByteSink();
    private final ByteSink compressed = new ByteSink();
    private final ByteSink header = new ByteSink();
    private long[] scratch = new long[0];

    /** Null if the dictionary does not pay for these values. */
    @Nullable
    EncodedPage indexedPage(ColumnBuffer column, Dictionary dictionary) {
        writeLevels(column);
        long[] indexes = scratch(column.values.count);
        if (!dictionary.index(column.values, indexes)) {
            return null;
        }
        int width = Math.max(1, IntegerEncodings.bitWidth(dictionary.entries.count - 1));
        body.write(width);
        IntegerEncodings.hybrid(indexes, column.values.count, width, body);
        return dataPage(column, Encoding.RLE_DICTIONARY, null);
    }

    EncodedPage directPage(ColumnBuffer column, Search search) {
        writeLevels(column);
        ColumnValues values = column.values;
        Encoding encoding = values.count == 0 ? Encoding.PLAIN : directEncoding(column.shape.physical());
        if (encoding == Encoding.DELTA_BINARY_PACKED) {
            IntegerEncodings.delta(values.numbers, values.count, column.shape.width() * Byte.SIZE, body);
        } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY) {
            writeLengthsThenBytes(values);
        } else {
            writePlain(column.shape, values);
        }
        return dataPage(column, encoding, search);
    }

    EncodedPage dictionaryPage(ColumnShape shape, ColumnValues entries) {
        body.size = 0;
        writePlain(shape, entries);
        return compress(
                new PageHeader()
                        .setType(PageType.DICTIONARY_PAGE)
                        .setDictionary_page_header(new DictionaryPageHeader(entries.count, Encoding.PLAIN)),
                Encoding.PLAIN,
                null);
    }

    private static Encoding directEncoding(Type physical) {
        return switch (physical) {
            case INT32, INT64 -> Encoding.DELTA_BINARY_PACKED;
            case BYTE_ARRAY -> Encoding.DELTA_LENGTH_BYTE_ARRAY;
            case BOOLEAN, FLOAT, DOUBLE, FIXED_LEN_BYTE_ARRAY, INT96 -> Encoding.PLAIN;
        };
    }

    private void writeLevels(ColumnBuffer column) {
        body.size = 0;
        if (column.shape.depth() > 0) {
            writeLevels(column, Byte.SIZE, column.shape.depth());
        }
        writeLevels(column, 0, column.shape.present());
    }

    private void writeLevels(ColumnBuffer column, int shift, int largest) {
        int width = IntegerEncodings.bitWidth(largest);
        int lengthAt = body.size;
        body.writeLittleEndian(0, Integer.BYTES);
        if (shift == 0 && column.values.count == column.entries) {
            IntegerEncodings.run(largest, column.entries, width, body);
        } else {
            long[] levels = scratch(column.entries);
            for (int i = 0; i < column.entries; i++) {
                levels[i] = ((long) column.levels[i] >>> shift) & 0xFF;
            }
            IntegerEncodings.hybrid(levels, column.entries, width, body);
        }
        int length = body.size - lengthAt - Integer.BYTES;
        ByteBuffer.wrap(body.bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(lengthAt, length);
    }

    private void writeLengthsThenBytes(ColumnValues values) {
        long[] lengths = scratch(values.count);
        long start = 0;
        for (int i = 0; i < values.count; i++) {
            lengths[i] = values.numbers[i] - start;
            start = values.numbers[i];
        }
        IntegerEncodings.delta(lengths, values.count, Integer.SIZE, body);
        body.write(values.data.bytes, 0, values.data.size);
    }

    private void writePlain(ColumnShape shape, ColumnValues values) {
        switch (shape.physical()) {
            case BOOLEAN -> IntegerEncodings.pack(values.numbers, 0, values.count, 1, body);
            case FIXED_LEN_BYTE_ARRAY, INT96 -> body.write(values.data.bytes, 0, values.data.size);
            case INT32, INT64, FLOAT, DOUBLE -> {
                for (int i = 0; i < values.count; i++) {
                    body.writeLittleEndian(values.numbers[i], shape.width());
                }
            }
            case BYTE_ARRAY -> {
                for (int i = 0; i < values.count; i++) {
                    int length = values.end(i) - values.start(i);
                    body.writeLittleEndian(length, Integer.BYTES);
                    body.write(values.data.bytes, values.start(i), length);
                }
            }
        }
    }

    private EncodedPage dataPage(ColumnBuffer column, Encoding encoding, @Nullable Search search) {
        return compress(
                new PageHeader()
                        .setType(PageType.DATA_PAGE)
                        .setData_page_header(new DataPageHeader(column.entries, encoding, Encoding.RLE, Encoding.RLE)),
                encoding,
                search);
    }

    private int compressBody(boolean quick) {
        compressed.reserve(Math.toIntExact(Zstd.compressBound(body.size)));
        // Zero stands for the level's own choice.
        return zstd.setHashLog(quick ? QUICK_HASH_LOG : 0)
                .compressByteArray(compressed.bytes, 0, compressed.bytes.length, body.bytes, 0, body.size);
    }

    private int compressBody(Search search) {
        if (search.tried || body.size < TRIAL_BYTES) {
            return compressBody(search.quick);
        }
        int quickSize = compressBody(true);
        int size = compressBody(false);
        search.tried = true;
        search.quick = quickSize <= size * QUICK_MAY_ADD;
        return size;
    }

    private EncodedPage compress(PageHeader page, Encoding encoding, @Nullable Search search) {
        int size = search == null ? compressBody(false) : compressBody(search);
        CRC32 checksum = new CRC32();
        checksum.update(compressed.bytes, 0, size);
        page.setUncompressed_page_size(body.size).setCompressed_page_size(size).setCrc((int) checksum.getValue());
        header.size = 0;
        try {
            Util.writePageHeader(page, header);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] bytes = Arrays.copyOf(header.bytes, header.size + size);
        System.arraycopy(compressed.bytes, 0, bytes, header.size, size);
        return new EncodedPage(bytes, header.size + body.size, page.getType(), encoding);
    }

    private long[] scratch(int count) {
        if (scratch.length < count) {
            scratch = new long[Math.max(count, scratch.length * 2)];
        }
        return scratch;
    }

    @Override
    public void close() {
        zstd.close();
    }
}
