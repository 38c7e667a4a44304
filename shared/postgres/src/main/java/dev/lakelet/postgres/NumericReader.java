package dev.lakelet.postgres;

import dev.lakelet.parquet.ColumnAppender;
import dev.lakelet.parquet.ColumnBatch;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Types;

/** Reads numeric exactly, and notes how many digits the column needs. */
record NumericReader(ColumnSink sink, PgType type, Types.DecimalType target) implements ValueReader {
    private static final int LONG_DIGITS = 18;
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    /** PostgreSQL's own limit on an exponent, and more than any number written with one needs. */
    private static final int LARGEST_EXPONENT = 1000;

    @Override
    public void read(byte[] text, int start, int end) {
        boolean negative = start < end && text[start] == '-';
        int first = negative || (start < end && text[start] == '+') ? start + 1 : start;
        int point = skipDigits(text, first, end);
        int last = point < end && text[point] == '.' ? skipDigits(text, point + 1, end) : point;
        if (last < end || (point == first && last <= point + 1)) {
            readUnusual(text, start, end);
            return;
        }
        while (first < point && text[first] == '0') {
            first++;
        }
        while (last > point + 1 && text[last - 1] == '0') {
            last--;
        }
        int whole = point - first;
        int fraction = Math.max(0, last - point - 1);
        sink.needDigits(whole, fraction);
        if (whole > target.precision() - target.scale() || fraction > target.scale()) {
            if (LakeTypes.isDeclared(type)) {
                throw new BadValueException(
                        "has too many digits for numeric(%d,%d)".formatted(type.precision(), type.scale()));
            }
            sink.misfit();
        } else if (sink.out != null) {
            int zeros = target.scale() - fraction;
            if (whole + target.scale() <= LONG_DIGITS) {
                long digits = digits(text, point + 1, last, digits(text, first, point, 0)) * POWERS[zeros];
                sink.out.appendUnscaled(negative ? -digits : digits);
            } else {
                appendWide(sink.out, text, first, last, zeros, negative);
            }
        }
    }

    /** For a column with a declared scale, whose values PostgreSQL prints with just so many decimals. */
    @Override
    public boolean readNumbers(byte[] text, ColumnBatch batch) {
        int scale = target.scale();
        if (!LakeTypes.isDeclared(type) || target.precision() > LONG_DIGITS || scale < 1 || scale > Long.BYTES) {
            return false;
        }
        int mostWhole = Math.min(Long.BYTES, target.precision() - scale);
        for (int i = 0; i < batch.values; i++) {
            int sign = text[batch.starts[i]] == '-' ? 1 : 0;
            int first = batch.starts[i] + sign;
            int point = batch.ends[i] - scale - 1;
            if (point <= first || point - first > mostWhole || text[point] != '.') {
                return false;
            }
            long whole = DigitWords.at(text, first);
            long fraction = DigitWords.at(text, point + 1);
            if (DigitWords.count(whole) < point - first || DigitWords.count(fraction) < scale) {
                return false;
            }
            long size = DigitWords.value(whole, point - first) * POWERS[scale] + DigitWords.value(fraction, scale);
            batch.numbers[i] = (size ^ -sign) + sign;
        }
        return true;
    }

    private static int skipDigits(byte[] text, int start, int end) {
        int position = start;
        while (position < end && ValueReader.isDigit(text[position])) {
            position++;
        }
        return position;
    }

    private static long digits(byte[] text, int start, int end, long before) {
        long value = before;
        for (int i = start; i < end; i++) {
            value = value * 10 + (text[i] - '0');
        }
        return value;
    }

    private static void appendWide(ColumnAppender out, byte[] text, int start, int end, int zeros, boolean negative) {
        long high = 0;
        long low = 0;
        for (int i = start; i < end + zeros; i++) {
            if (i < end && text[i] == '.') {
                continue;
            }
            long tenfold = low * 10;
            high = high * 10 + Math.unsignedMultiplyHigh(low, 10);
            low = i < end ? tenfold + (text[i] - '0') : tenfold;
            if (Long.compareUnsigned(low, tenfold) < 0) {
                high++;
            }
        }
        if (negative) {
            out.appendUnscaled(low == 0 ? -high : ~high, -low);
        } else {
            out.appendUnscaled(high, low);
        }
    }

    private void readUnusual(byte[] text, int start, int end) {
        switch (ValueReader.word(text, start, end)) {
            case "nan" -> sink.needText("NaN");
            case "infinity", "+infinity", "-infinity", "inf", "+inf", "-inf" -> sink.needText("an infinite number");
            default -> {
                byte[] plain = withoutExponent(text, start, end).getBytes(StandardCharsets.ISO_8859_1);
                read(plain, 0, plain.length);
            }
        }
    }

    private static String withoutExponent(byte[] text, int start, int end) {
        try {
            if (end - start <= LARGEST_EXPONENT) {
                BigDecimal value = new BigDecimal(new String(text, start, end - start, StandardCharsets.ISO_8859_1));
                if (Math.abs((long) value.scale()) <= LARGEST_EXPONENT) {
                    return value.toPlainString();
                }
            }
        } catch (NumberFormatException _) {
            throw new BadValueException("is not a valid number");
        }
        throw new BadValueException("is not a valid number, or its exponent is out of range");
    }
}
