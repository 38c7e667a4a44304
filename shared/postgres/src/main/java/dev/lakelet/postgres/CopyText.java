package dev.lakelet.postgres;

import com.google.common.base.Utf8;
import dev.lakelet.parquet.ColumnBatch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;

/** Undoes COPY's escapes in a field, and checks that what results is text that PostgreSQL could hold. */
final class CopyText {
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final long ONES = 0x0101010101010101L;
    static final long HIGH_BITS = 0x8080808080808080L;

    /** The last field that was decoded. */
    byte[] bytes = new byte[0];

    int size;

    /** The same array, or a new one, in which a word can still be read after {@code length} bytes. */
    static byte[] withRoom(byte[] array, int length) {
        int needed = length + Long.BYTES;
        return array.length >= needed ? array : new byte[Math.max(needed, array.length * 2)];
    }

    /** Whether a field is ASCII with no backslash and no zero byte, and so stands for itself. */
    static boolean isPlain(byte[] text, int start, int end) {
        long found = 0;
        int position = start;
        for (; end - position >= Long.BYTES; position += Long.BYTES) {
            found |= suspects((long) WORDS.get(text, position));
        }
        long tail = (1L << ((end - position) * Byte.SIZE)) - 1;
        found |= suspects((long) WORDS.get(text, position)) & tail;
        return (found & HIGH_BITS) == 0;
    }

    static boolean arePlain(byte[] text, ColumnBatch batch) {
        for (int i = 0; i < batch.values; i++) {
            if (!isPlain(text, batch.starts[i], batch.ends[i])) {
                return false;
            }
        }
        return true;
    }

    /** Sets the high bit in the first byte that is zero, a backslash or beyond ASCII, and maybe in later ones. */
    private static long suspects(long word) {
        return word | (word - ONES) | ((word ^ ('\\' * ONES)) - ONES);
    }

    /** @param charset what to call the encoding in an error; the text itself is UTF-8 by now */
    void decode(byte[] text, int start, int end, String charset) {
        byte[] out = withRoom(bytes, end - start);
        bytes = out;
        int length = 0;
        int position = start;
        int allBits = 0;
        while (position < end) {
            byte character = text[position++];
            if (character == '\\' && position < end) {
                int escape = escape(text, position, end);
                character = (byte) escape;
                position += escape >>> Byte.SIZE;
            }
            // A zero byte counts as one beyond ASCII, to be told apart below.
            allBits |= character | (character - 1);
            out[length++] = character;
        }
        size = length;
        if (allBits < 0 && (hasZero() || !Utf8.isWellFormed(out, 0, length))) {
            throw new BadValueException("has bytes that are not valid text in the encoding " + charset);
        }
    }

    private boolean hasZero() {
        for (int i = 0; i < size; i++) {
            if (bytes[i] == 0) {
                return true;
            }
        }
        return false;
    }

    /** The byte that an escape stands for, and above it how many bytes the escape has after its backslash. */
    private static int escape(byte[] text, int start, int end) {
        int first = text[start] & 0xFF;
        int oneByte = 1 << Byte.SIZE;
        return switch (first) {
            case 'n' -> oneByte | '\n';
            case 't' -> oneByte | '\t';
            case 'r' -> oneByte | '\r';
            case 'b' -> oneByte | '\b';
            case 'f' -> oneByte | '\f';
            case 'v' -> oneByte | 0x0B;
            case '0', '1', '2', '3', '4', '5', '6', '7' -> number(text, start, Math.min(end, start + 3), 8);
            case 'x' ->
                start + 1 < end && HexFormat.isHexDigit(text[start + 1])
                        ? oneByte + number(text, start + 1, Math.min(end, start + 3), 16)
                        : oneByte | first;
            case '.' -> throw new BadValueException("has the mark that ends a table's rows");
            default -> oneByte | first;
        };
    }

    private static int number(byte[] text, int start, int end, int radix) {
        int value = 0;
        int position = start;
        while (position < end && Character.digit(text[position], radix) >= 0) {
            value = value * radix + Character.digit(text[position++], radix);
        }
        return (position - start) << Byte.SIZE | (value & 0xFF);
    }
}
