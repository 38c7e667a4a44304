package dev.lakelet.parquet;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A growing array of bytes, used directly for speed. It keeps spare bytes, so two longs can be read at any offset. */
final class ByteSink extends OutputStream {
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    static final int SPARE = 2 * Long.BYTES;

    /** For each count of bytes up to eight, the bits that so many take. */
    private static final long[] MASKS = LongStream.iterate(0, mask -> mask << Byte.SIZE | 0xFF)
            .limit(Long.BYTES + 1)
            .toArray();

    byte[] bytes = new byte[SPARE];
    int size;

    /** The {@code length} bytes at an offset, or the first eight of them, with the first byte lowest. */
    static long head(byte[] bytes, int offset, int length) {
        return (long) WORDS.get(bytes, offset) & MASKS[Math.min(length, Long.BYTES)];
    }

    void reserve(int more) {
        if (more > bytes.length - size - SPARE) {
            grow(more);
        }
    }

    private void grow(int more) {
        bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size + SPARE, more), bytes.length * 2));
    }

    @Override
    public void write(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        reserve(length);
        if (length <= SPARE && offset <= source.length - SPARE) {
            // Copying too much is quicker than a copy that branches on each short value's length.
            WORDS.set(bytes, size, (long) WORDS.get(source, offset));
            WORDS.set(bytes, size + Long.BYTES, (long) WORDS.get(source, offset + Long.BYTES));
        } else {
            System.arraycopy(source, offset, bytes, size, length);
        }
        size += length;
    }

    /** The value's lowest {@code width} bytes, lowest first. */
    void writeLittleEndian(long value, int width) {
        reserve(width);
        WORDS.set(bytes, size, value);
        size += width;
    }

    void writeVarint(long value) {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            write((int) rest | 0x80);
            rest >>>= 7;
        }
        write((int) rest);
    }

    void writeZigZag(long value) {
        writeVarint((value << 1) ^ (value >> 63));
    }
}
