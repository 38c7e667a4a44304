package dev.lakelet.dumps.input;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Unpacks LZ4 frames. pg_dump lets each block refer back into the one before, which lz4-java cannot follow and Commons
 * Compress follows too slowly for a dump.
 */
final class Lz4Input extends BlockInput {
    private static final int MAGIC = 0x184d2204;
    private static final int SKIPPABLE_MAGIC = 0x184d2a50;
    private static final int WINDOW = 64 * 1024;
    private static final int SHORTEST_MATCH = 4;
    private static final int VERSION_AND_DICTIONARY = 0b1100_0011;
    private static final int VERSION_ONE = 0b0100_0000;
    private static final int BLOCK_CHECKSUMS = 0b1_0000;
    private static final int CONTENT_SIZE = 0b1000;
    private static final int CONTENT_CHECKSUM = 0b100;
    private static final XXHashFactory HASHES = XXHashFactory.safeInstance();

    /** What is known between two blocks of a frame. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Gap(int flags, int blockBytes, byte[] window, Xxh32 content) {}

    private final Trail trail;
    private final BoundedInputStream counted;
    private final PushbackInputStream source;
    private final DataInputStream in;
    private Xxh32 content = new Xxh32();
    private long unpacked;
    private byte[] block = new byte[0];
    private byte[] out = new byte[0];
    private boolean inFrame;
    private int flags;
    private int blockAt;
    private int blockEnd;
    private int served;
    private int filled;

    Lz4Input(InputStream packed, Trail trail) throws IOException {
        this.trail = trail;
        counted = BoundedInputStream.builder().setInputStream(packed).get();
        source = new PushbackInputStream(counted);
        in = new DataInputStream(source);
        unpacked = trail.offset();
        trail.state(Gap.class).ifPresent(this::enter);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        while (served == filled) {
            if (inFrame) {
                readBlock();
            } else if (!readHeader()) {
                return -1;
            }
        }
        int count = Math.min(length, filled - served);
        System.arraycopy(out, served, bytes, offset, count);
        served += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean readHeader() throws IOException {
        int first = source.read();
        if (first < 0) {
            return false;
        }
        source.unread(first);
        int magic = readInteger();
        if ((magic & ~0xf) == SKIPPABLE_MAGIC) {
            in.skipNBytes(Integer.toUnsignedLong(readInteger()));
            return true;
        }
        byte[] descriptor = new byte[2 + Long.BYTES];
        in.readFully(descriptor, 0, 2);
        flags = descriptor[0];
        int length = (flags & CONTENT_SIZE) == 0 ? 2 : descriptor.length;
        in.readFully(descriptor, 2, length - 2);
        require(magic == MAGIC && (flags & VERSION_AND_DICTIONARY) == VERSION_ONE, "frame");
        require(in.readByte() == (byte) (HASHES.hash32().hash(descriptor, 0, length, 0) >> 8), "checksum");
        enter(new Gap(flags, 1 << (8 + 2 * (descriptor[1] >> 4 & 7)), new byte[0], new Xxh32()));
        return true;
    }

    private void enter(Gap gap) {
        if (block.length < gap.blockBytes()) {
            block = new byte[gap.blockBytes()];
            out = new byte[WINDOW + gap.blockBytes()];
        }
        flags = gap.flags();
        content = gap.content();
        filled = gap.window().length;
        served = filled;
        System.arraycopy(gap.window(), 0, out, 0, filled);
        inFrame = true;
    }

    private void readBlock() throws IOException {
        if (trail.isDue(unpacked)) {
            byte[] window = Arrays.copyOfRange(out, Math.max(0, filled - WINDOW), filled);
            trail.mark(
                    trail.packedOffset() + counted.getCount(), unpacked, new Gap(flags, block.length, window, content));
        }
        int header = readInteger();
        if (header == 0) {
            require((flags & CONTENT_CHECKSUM) == 0 || readInteger() == content.value(), "checksum");
            inFrame = false;
            return;
        }
        blockEnd = header & Integer.MAX_VALUE;
        require(blockEnd <= block.length, "block");
        in.readFully(block, 0, blockEnd);
        require(
                (flags & BLOCK_CHECKSUMS) == 0
                        || readInteger() == HASHES.hash32().hash(block, 0, blockEnd, 0),
                "checksum");
        if (filled > WINDOW) {
            System.arraycopy(out, filled - WINDOW, out, 0, WINDOW);
            filled = WINDOW;
        }
        served = filled;
        blockAt = 0;
        if (header < 0) { // stored as it was
            copyLiterals(blockEnd);
        } else {
            unpackBlock();
        }
        if ((flags & CONTENT_CHECKSUM) != 0) {
            content.update(out, served, filled);
        }
        unpacked += filled - served;
    }

    /** Each sequence is some literal bytes and then, except in the last, a copy of earlier output. */
    private void unpackBlock() throws IOException {
        while (true) {
            int token = nextByte();
            copyLiterals(length(token >> 4));
            if (blockAt == blockEnd) {
                return;
            }
            int distance = nextByte() | nextByte() << 8;
            int end = filled + length(token & 0xf) + SHORTEST_MATCH;
            require(distance > 0 && distance <= filled && end <= out.length, "block");
            // A match may run into its own output, which then doubles with each copy.
            for (int from = filled - distance; filled < end; ) {
                int count = Math.min(end - filled, filled - from);
                System.arraycopy(out, from, out, filled, count);
                filled += count;
            }
        }
    }

    private void copyLiterals(int count) throws IOException {
        require(count <= blockEnd - blockAt && count <= out.length - filled, "block");
        System.arraycopy(block, blockAt, out, filled, count);
        blockAt += count;
        filled += count;
    }

    private int length(int nibble) throws IOException {
        int length = nibble;
        for (int more = nibble == 0xf ? 0xff : 0; more == 0xff; length += more) {
            more = nextByte();
        }
        return length;
    }

    private int nextByte() throws IOException {
        require(blockAt < blockEnd, "block");
        return block[blockAt++] & 0xff;
    }

    private int readInteger() throws IOException {
        return Integer.reverseBytes(in.readInt());
    }

    private static void require(boolean condition, String part) throws IOException {
        if (!condition) {
            throw new IOException("wrong lz4 " + part);
        }
    }
}
