package dev.lakelet.parquet;

import dev.lakelet.parquet.PageEncoder.EncodedPage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * One Parquet file, held compressed in memory until it is whole. So a writer has one upload open at a time, however
 * many partitions it fills.
 */
final class FileBuilder {
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

    /** Readers distrust the statistics of a writer whose name does not have this form. */
    private static final String CREATED_BY = "lakelet version 1.0.0 (build 0)";

    private static final int WRITE_BYTES = 512 << 10;

    private final List<ColumnShape> shapes;
    private final PageEncoder encoder;
    private final List<ColumnStatistics> statistics;
    private final List<RowGroup> groups = new ArrayList<>();
    private final List<EncodedPage> pages = new ArrayList<>();
    private final Map<Integer, Long> columnSizes = new HashMap<>();
    private List<ChunkWriter> chunks = List.of();
    private long size = MAGIC.length;
    private long rows;
    private long groupRows;

    FileBuilder(List<ColumnShape> shapes, PageEncoder encoder) {
        this.shapes = shapes;
        this.encoder = encoder;
        this.statistics = shapes.stream().map(ColumnStatistics::new).toList();
    }

    /** Adds a page to each column, and returns how many rows the open row group then has. */
    long addPages(List<ColumnBuffer> columns, int pageRows) {
        if (chunks.isEmpty()) {
            chunks = shapes.stream().map(ChunkWriter::new).toList();
        }
        for (int i = 0; i < columns.size(); i++) {
            chunks.get(i).addPage(columns.get(i), encoder);
        }
        groupRows += pageRows;
        return groupRows;
    }

    long memory() {
        long memory = size;
        for (ChunkWriter chunk : chunks) {
            memory += chunk.memory();
        }
        return memory;
    }

    void endRowGroup() {
        if (chunks.isEmpty()) {
            return;
        }
        RowGroup group = new RowGroup().setNum_rows(groupRows).setFile_offset(size);
        for (int i = 0; i < chunks.size(); i++) {
            ChunkWriter writer = chunks.get(i);
            ColumnChunk chunk = writer.finish(size, encoder);
            long chunkSize = chunk.getMeta_data().getTotal_compressed_size();
            group.addToColumns(chunk);
            group.setTotal_byte_size(
                    group.getTotal_byte_size() + chunk.getMeta_data().getTotal_uncompressed_size());
            size += chunkSize;
            columnSizes.merge(shapes.get(i).leaf().fieldId(), chunkSize, Long::sum);
            statistics.get(i).add(writer.statistics);
            pages.addAll(writer.pages);
        }
        groups.add(group.setTotal_compressed_size(size - group.getFile_offset()));
        rows += groupRows;
        groupRows = 0;
        chunks = List.of();
    }

    /** Returns the file's length. */
    long writeTo(OutputStream target) throws IOException {
        endRowGroup();
        OutputStream out = new BufferedOutputStream(target, (int) Math.min(2 * size, WRITE_BYTES));
        out.write(MAGIC);
        for (EncodedPage page : pages) {
            out.write(page.bytes());
        }
        ByteSink footer = new ByteSink();
        Util.writeFileMetaData(footer(), footer);
        footer.writeLittleEndian(footer.size, Integer.BYTES);
        footer.write(MAGIC);
        out.write(footer.bytes, 0, footer.size);
        out.flush();
        return size + footer.size;
    }

    private FileMetaData footer() {
        List<SchemaElement> schema = new ArrayList<>();
        schema.add(new SchemaElement("table").setNum_children(shapes.size()));
        shapes.forEach(shape -> schema.addAll(shape.elements()));
        return new FileMetaData(1, schema, rows, groups)
                .setCreated_by(CREATED_BY)
                .setColumn_orders(Collections.nCopies(shapes.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    }

    List<Long> splitOffsets() {
        return groups.stream().map(RowGroup::getFile_offset).toList();
    }

    /** Lists have only a size, since their elements' counts and bounds say nothing about rows. */
    Metrics metrics() {
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, Long> nans = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (int i = 0; i < shapes.size(); i++) {
            ColumnShape shape = shapes.get(i);
            ColumnStatistics column = statistics.get(i);
            if (shape.depth() == 0) {
                int id = shape.leaf().fieldId();
                values.put(id, column.entries);
                nulls.put(id, column.nulls);
                if (shape.isFloating()) {
                    nans.put(id, column.nans);
                }
                lower.computeIfAbsent(id, _ -> column.icebergLowerBound());
                upper.computeIfAbsent(id, _ -> column.icebergUpperBound());
            }
        }
        return new Metrics(rows, columnSizes, values, nulls, nans, lower, upper);
    }
}
