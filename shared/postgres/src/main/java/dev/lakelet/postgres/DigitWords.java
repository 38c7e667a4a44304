package dev.lakelet.postgres;

import static dev.lakelet.postgres.CopyText.HIGH_BITS;
import static dev.lakelet.postgres.CopyText.ONES;

/** Reads decimal digits eight at a time. A word here has each digit's value in a byte, the first one lowest. */
final class DigitWords {
    private static final long THIRD_AND_SIXTH = 1L << 16 | 1L << 40;

    private DigitWords() {}

    static long at(byte[] text, int start) {
        return (long) CopyText.WORDS.get(text, start) ^ ('0' * ONES);
    }

    /** How many digits the word begins with. */
    static int count(long word) {
        long aboveNine = (word & ~HIGH_BITS) + (0x80 - 10) * ONES;
        return Long.numberOfTrailingZeros((aboveNine | word) & HIGH_BITS) / Byte.SIZE;
    }

    /** The number that the first one to eight digits make. */
    static int value(long word, int count) {
        long pairs = pairs(word << (Long.SIZE - count * Byte.SIZE)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (int) (fours * 10_000 + (fours >>> 32));
    }

    /** The three numbers of {@code 12:34:56}, for {@link #part}. Text of another form gives -1, whose parts are all 255. */
    static long threePairs(byte[] text, int start, char separator) {
        long word = at(text, start) ^ ((separator ^ '0') * THIRD_AND_SIXTH);
        return count(word) == Long.BYTES && (word & (0xFF * THIRD_AND_SIXTH)) == 0 ? pairs(word) : -1;
    }

    static int part(long threePairs, int index) {
        return (int) (threePairs >>> (index * 3 * Byte.SIZE)) & 0xFF;
    }

    /** In each byte, the number that its digit and the next make. */
    private static long pairs(long word) {
        return word * 10 + (word >>> Byte.SIZE);
    }
}
