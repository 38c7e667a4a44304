package dev.lakelet.parquet;

import dev.lakelet.parquet.PageEncoder.EncodedPage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;

/** Collects the pages of one column in one row group. */
final class ChunkWriter {
    final ColumnStatistics statistics;
    final List<EncodedPage> pages = new ArrayList<>();

    private final ColumnShape shape;
    private final Dictionary dictionary;
    private final PageEncoder.Search search = new PageEncoder.Search();
    private boolean dictionaryPays;
    private long size;

    ChunkWriter(ColumnShape shape) {
        this.shape = shape;
        this.statistics = new ColumnStatistics(shape);
        this.dictionary = new Dictionary(shape.holdsBytes());
        this.dictionaryPays = shape.physical() != Type.BOOLEAN;
    }

    void addPage(ColumnBuffer column, PageEncoder encoder) {
        ColumnValues values = column.values;
        statistics.entries += column.entries;
        statistics.nulls += column.entries - values.count;
        // Readers look for the dictionary only if the first page uses it, so a page of NULLs decides against one.
        dictionaryPays &= values.count > 0 || dictionary.entries.count > 0;
        EncodedPage page = dictionaryPays ? encoder.indexedPage(column, dictionary) : null;
        if (page == null) {
            dictionaryPays = false;
            page = encoder.directPage(column, search);
        }
        if (!shape.holdsBytes()) {
            statistics.addNumbers(values);
        } else if (!dictionaryPays) {
            statistics.addBytes(values);
        }
        pages.add(page);
        size += page.bytes().length;
    }

    long memory() {
        return size + dictionary.memory();
    }

    /** Completes the pages and the statistics, for a chunk that will start at an offset in its file. */
    ColumnChunk finish(long offset, PageEncoder encoder) {
        ColumnMetaData chunk = new ColumnMetaData().setData_page_offset(offset);
        if (dictionary.entries.count > 0) {
            EncodedPage page = encoder.dictionaryPage(shape, dictionary.entries);
            pages.addFirst(page);
            size += page.bytes().length;
            chunk.setDictionary_page_offset(offset).setData_page_offset(offset + page.bytes().length);
            if (shape.holdsBytes()) {
                statistics.addBytes(dictionary.entries);
            }
        }
        Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
        Map<Encoding, Integer> dataPages = new LinkedHashMap<>();
        long uncompressed = 0;
        for (EncodedPage page : pages) {
            encodings.add(page.encoding());
            uncompressed += page.uncompressedSize();
            if (page.type() == PageType.DATA_PAGE) {
                dataPages.merge(page.encoding(), 1, Integer::sum);
            } else {
                chunk.addToEncoding_stats(new PageEncodingStats(page.type(), page.encoding(), 1));
            }
        }
        // These counts tell a reader whether the dictionary lists every value, so that it may skip by it.
        dataPages.forEach((encoding, count) ->
                chunk.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, count)));
        chunk.setType(shape.physical())
                .setPath_in_schema(shape.path())
                .setEncodings(List.copyOf(encodings))
                .setCodec(CompressionCodec.ZSTD)
                .setNum_values(statistics.entries)
                .setTotal_uncompressed_size(uncompressed)
                .setTotal_compressed_size(size)
                .setStatistics(statistics.forParquet());
        return new ColumnChunk(0).setMeta_data(chunk);
    }
}
