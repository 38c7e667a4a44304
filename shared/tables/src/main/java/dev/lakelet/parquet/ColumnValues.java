package dev.lakelet.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * One column's values without its NULLs, unboxed. They are either all numbers (a float or a double by its bits, a
 * boolean as 0 or 1) or all runs of bytes, laid end to end.
 */
final class ColumnValues {
    final ByteSink data = new ByteSink();

    /** Each number, or where each run of bytes ends. */
    long[] numbers = new long[4];

    int count;

    /** A number as the object that Iceberg's transforms and bounds take. */
    static Object box(Type type, long number) {
        return switch (type) {
            case Types.BooleanType _ -> number != 0;
            case Types.IntegerType _, Types.DateType _ -> (int) number;
            case Types.FloatType _ -> Float.intBitsToFloat((int) number);
            case Types.DoubleType _ -> Double.longBitsToDouble(number);
            case Types.DecimalType decimal -> BigDecimal.valueOf(number, decimal.scale());
            default -> number;
        };
    }

    static Object box(Type type, byte[] bytes) {
        return switch (type) {
            case Types.StringType _ -> new String(bytes, StandardCharsets.UTF_8);
            case Types.DecimalType decimal -> new BigDecimal(new BigInteger(bytes), decimal.scale());
            default -> ByteBuffer.wrap(bytes);
        };
    }

    void add(long number) {
        if (count == numbers.length) {
            numbers = Arrays.copyOf(numbers, count * 2);
        }
        numbers[count++] = number;
    }

    void add(byte[] bytes, int offset, int length) {
        data.write(bytes, offset, length);
        add(data.size);
    }

    void addNumbers(ColumnBatch batch) {
        reserve(batch.values);
        System.arraycopy(batch.numbers, 0, numbers, count, batch.values);
        count += batch.values;
    }

    void addBytes(ColumnBatch batch, byte[] bytes) {
        reserve(batch.values);
        for (int i = 0; i < batch.values; i++) {
            data.write(bytes, batch.starts[i], batch.ends[i] - batch.starts[i]);
            numbers[count + i] = data.size;
        }
        count += batch.values;
    }

    private void reserve(int more) {
        if (count + more > numbers.length) {
            numbers = Arrays.copyOf(numbers, Math.max(count + more, count * 2));
        }
    }

    void addBytesOf(ColumnValues other, int index) {
        int start = other.start(index);
        add(other.data.bytes, start, other.end(index) - start);
    }

    int start(int index) {
        return index == 0 ? 0 : (int) numbers[index - 1];
    }

    int end(int index) {
        return (int) numbers[index];
    }

    /** A copy of a value's bytes, or of the first {@code limit} of them. */
    byte[] bytes(int index, int limit) {
        int start = start(index);
        return Arrays.copyOfRange(data.bytes, start, start + Math.min(limit, end(index) - start));
    }

    long memory() {
        return (long) numbers.length * Long.BYTES + data.bytes.length;
    }
}
