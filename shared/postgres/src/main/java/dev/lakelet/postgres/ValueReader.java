package dev.lakelet.postgres;

import dev.lakelet.parquet.ColumnBatch;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads PostgreSQL's text for values of one type into a column. */
@FunctionalInterface
interface ValueReader {
    /**
     * Takes a value that is not NULL and has no COPY escapes left. At least eight more bytes follow it in the array.
     *
     * @throws BadValueException if it is not a value of the type
     */
    void read(byte[] text, int start, int end);

    /**
     * Fills in a batch's numbers, and appends nothing. Each reader has a loop of its own, in which the compiler knows its type.
     *
     * @return false if the values are no numbers, or one of them needs {@link #read}
     */
    default boolean readNumbers(byte[] text, ColumnBatch batch) {
        return false;
    }

    /** @param target the lake type to write, which is one that {@link LakeTypes} gives when no text is needed */
    static ValueReader of(PgType type, Type target, ColumnSink sink) {
        return switch (type.kind()) {
            case SMALLINT -> new IntegerReader(sink, "smallint", Short.MAX_VALUE);
            case INTEGER -> new IntegerReader(sink, "integer", Integer.MAX_VALUE);
            case BIGINT -> new IntegerReader(sink, "bigint", Long.MAX_VALUE);
            case REAL, DOUBLE -> new FloatReader(sink, type.kind() == PgType.TypeKind.REAL);
            case BOOLEAN -> (text, start, end) -> sink.appendLong(isTrue(text, start, end) ? 1 : 0);
            case NUMERIC -> new NumericReader(sink, type, (Types.DecimalType) target);
            case MONEY -> new MoneyReader(sink);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> new TimeReader(sink, type.kind());
            case BYTEA -> new ByteaReader(sink);
            case ARRAY ->
                new ArrayReader(
                        sink,
                        type.delimiter(),
                        of(LakeTypes.element(type), target.asListType().elementType(), sink));
            case TSVECTOR -> new TsvectorReader(sink);
            case TEXT -> (text, start, end) -> sink.appendBytes(text, start, end - start);
        };
    }

    /** For matching the few values that are words, which PostgreSQL takes in either case. */
    static String word(byte[] text, int start, int end) {
        return new String(text, start, Math.min(end - start, 16), StandardCharsets.ISO_8859_1).toLowerCase(Locale.ROOT);
    }

    static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    private static boolean isTrue(byte[] text, int start, int end) {
        if (end - start == 1 && (text[start] == 't' || text[start] == 'f')) {
            return text[start] == 't';
        }
        return switch (word(text, start, end)) {
            case "t", "true", "y", "yes", "on", "1" -> true;
            case "f", "false", "n", "no", "off", "0" -> false;
            default -> throw new BadValueException("is not a valid boolean");
        };
    }
}
