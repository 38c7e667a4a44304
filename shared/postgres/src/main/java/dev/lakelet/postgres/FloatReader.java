package dev.lakelet.postgres;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.lakelet.parquet.ColumnBatch;

/** Reads real and double precision, with however many digits the server's version printed. */
record FloatReader(ColumnSink sink, boolean single) implements ValueReader {
    @Override
    public void read(byte[] text, int start, int end) {
        sink.appendLong(bits(text, start, end));
    }

    @Override
    public boolean readNumbers(byte[] text, ColumnBatch batch) {
        for (int i = 0; i < batch.values; i++) {
            batch.numbers[i] = bits(text, batch.starts[i], batch.ends[i]);
        }
        return true;
    }

    private long bits(byte[] text, int start, int end) {
        boolean number = end > start && (ValueReader.isDigit(text[end - 1]) || text[end - 1] == '.');
        double value = number ? number(text, start, end) : special(text, start, end);
        return single ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
    }

    private double number(byte[] text, int start, int end) {
        double value;
        try {
            // A real that went by way of a double would be rounded twice.
            value = single
                    ? JavaFloatParser.parseFloat(text, start, end - start)
                    : JavaDoubleParser.parseDouble(text, start, end - start);
        } catch (NumberFormatException _) {
            throw invalid();
        }
        if (Double.isInfinite(value) || (value == 0 && !isZero(text, start, end))) {
            throw new BadValueException("is out of range for " + name());
        }
        return value;
    }

    private static boolean isZero(byte[] text, int start, int end) {
        for (int i = start; i < end && text[i] != 'e' && text[i] != 'E'; i++) {
            if (text[i] > '0') {
                return false;
            }
        }
        return true;
    }

    private double special(byte[] text, int start, int end) {
        return switch (ValueReader.word(text, start, end)) {
            case "nan" -> Double.NaN;
            case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            default -> throw invalid();
        };
    }

    private BadValueException invalid() {
        return new BadValueException("is not a valid " + name());
    }

    private String name() {
        return single ? "real" : "double precision";
    }
}
