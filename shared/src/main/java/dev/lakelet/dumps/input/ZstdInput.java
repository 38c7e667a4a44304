package dev.lakelet.dumps.input;

import static dev.lakelet.dumps.input.ZstdBlocks.BLOCK_BYTES;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads zstd's frames and checks their sizes and checksums, so that it can leave a landmark between any two blocks. */
final class ZstdInput extends BlockInput {
    private static final int SKIPPABLE_MAGIC = 0x184d2a50;
    private static final int SINGLE_SEGMENT = 0b10_0000;
    private static final int RESERVED = 0b1000;
    private static final int CHECKSUM = 0b100;

    /** What {@code --long} uses, and the most that zstd itself unpacks unasked. */
    private static final int LARGEST_WINDOW = 128 * Limits.MIB;

    /** A landmark costs a few passes over the window, so larger windows get fewer. */
    private static final int WINDOW_FOR_A_STRIDE = LARGEST_WINDOW / Landmarks.MOST_STRIDES_APART;

    /**
     * @param end the offset at which its content ends, if the header tells
     * @param content null if the frame has no checksum
     */
    private record Frame(
            int windowLog, @Nullable Long end, @Nullable Xxh64 content, ZstdTables tables) {}

    /** What is known between two blocks. Between two frames there is nothing to know. */
    private record Gap(@Nullable Frame frame, String dictionaryKey) {}

    private final DataInputStream in;
    private final Trail trail;
    private final ZstdBlocks blocks = new ZstdBlocks();
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES + 3);
    private ByteBuffer out = ByteBuffer.allocate(0);
    private @Nullable Frame frame;
    private long packedOffset;
    private long offset;

    ZstdInput(InputStream packed, Trail trail) throws IOException {
        in = new DataInputStream(new BufferedInputStream(packed, BLOCK_BYTES));
        this.trail = trail;
        packedOffset = trail.packedOffset();
        offset = trail.offset();
        Optional<Gap> gap = trail.state(Gap.class);
        frame = gap.map(Gap::frame).orElse(null);
        if (frame != null) {
            try {
                blocks.resume(frame.windowLog(), trail.stored(gap.orElseThrow().dictionaryKey()));
            } catch (IOException | RuntimeException e) {
                blocks.close();
                throw e;
            }
        }
    }

    @Override
    public int read(byte[] bytes, int start, int length) throws IOException {
        while (!out.hasRemaining()) {
            if (frame != null) {
                readBlock(frame);
            } else if (!readHeader()) {
                return -1;
            }
        }
        int count = Math.min(length, out.remaining());
        out.get(bytes, start, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        blocks.close();
        in.close();
    }

    static void require(boolean condition, String part) throws IOException {
        if (!condition) {
            throw new IOException("wrong zstd " + part);
        }
    }

    /** False at the end. */
    private boolean readHeader() throws IOException {
        in.mark(1);
        if (in.read() < 0) {
            return false;
        }
        in.reset();
        if (trail.isDue(offset)) {
            trail.mark(packedOffset, offset);
        }
        int magic = (int) readNumber(4);
        if ((magic & ~0xf) == SKIPPABLE_MAGIC) {
            long length = readNumber(4);
            in.skipNBytes(length);
            packedOffset += length;
            return true;
        }
        require(magic == ZstdBlocks.MAGIC, "frame");
        frame = readFrame((int) readNumber(1));
        blocks.begin(frame.windowLog());
        return true;
    }

    private Frame readFrame(int flags) throws IOException {
        require((flags & RESERVED) == 0, "frame");
        boolean single = (flags & SINGLE_SEGMENT) != 0;
        long descriptor = single ? 0 : readNumber(1);
        if (readNumber((1 << (flags & 3)) / 2) != 0) {
            throw new BadDumpException("the file was packed with a zstd dictionary. Pack it without one.");
        }
        int sizeBytes = flags >> 6 == 0 && !single ? 0 : 1 << (flags >> 6);
        long size = readNumber(sizeBytes) + (sizeBytes == 2 ? 256 : 0);
        long window = single ? size : (8 + (descriptor & 7)) << (7 + (descriptor >> 3));
        if (Long.compareUnsigned(window, LARGEST_WINDOW) > 0) {
            throw new BadDumpException("the file was packed with a zstd window of more than 128 MiB. If it is not"
                    + " damaged, pack it with --long=27 or less.");
        }
        return new Frame(
                Long.SIZE - Long.numberOfLeadingZeros(Math.max(window, BLOCK_BYTES) - 1),
                sizeBytes == 0 ? null : offset + size,
                (flags & CHECKSUM) == 0 ? null : new Xxh64(),
                new ZstdTables());
    }

    private void readBlock(Frame current) throws IOException {
        if (trail.isDue(offset, Math.ceilDiv(1 << current.windowLog(), WINDOW_FOR_A_STRIDE))) {
            byte[] dictionary = blocks.end(current.tables());
            blocks.resume(current.windowLog(), dictionary);
            trail.mark(packedOffset, offset, new Gap(current, trail.store(dictionary)));
        }
        int header = (int) readNumber(3);
        int type = header >> 1 & 3;
        int size = header >> 3;
        require(type <= ZstdBlocks.COMPRESSED && size <= BLOCK_BYTES, "block");
        block.clear().limit(type == ZstdBlocks.RUN ? 1 : size);
        in.readFully(block.array(), 0, block.limit());
        packedOffset += block.limit();
        if (type == ZstdBlocks.COMPRESSED) {
            current.tables().follow(block);
            size = block.limit();
        }
        out = blocks.unpack(type, size, block);
        offset += out.remaining();
        Xxh64 content = current.content();
        if (content != null) {
            content.update(out);
        }
        if ((header & 1) != 0) { // the last
            require(current.end() == null || current.end() == offset, "size");
            require(content == null || (int) readNumber(4) == (int) content.value(), "checksum");
            frame = null;
        }
    }

    private long readNumber(int bytes) throws IOException {
        long number = 0;
        for (int index = 0; index < bytes; index++) {
            number |= (long) in.readUnsignedByte() << (8 * index);
        }
        packedOffset += bytes;
        return number;
    }
}
