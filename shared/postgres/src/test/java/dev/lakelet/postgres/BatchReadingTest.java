package dev.lakelet.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.parquet.ColumnBatch;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

/** Whatever the quick readers take, whole or mangled, they must read as the JDK does. */
class BatchReadingTest {
    private static final String MANGLERS = "0123456789-+:., TZe/\u00b0";

    @Test
    void dates() {
        check(
                PgType.of(PgType.TypeKind.DATE),
                BatchReadingTest::date,
                text -> LocalDate.parse(text).toEpochDay());
    }

    @Test
    void timestamps() {
        check(
                PgType.of(PgType.TypeKind.TIMESTAMP),
                BatchReadingTest::timestamp,
                text -> micros(LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC)));
    }

    @Test
    void timestampsWithAnOffset() {
        check(
                PgType.of(PgType.TypeKind.TIMESTAMPTZ),
                random -> timestamp(random) + String.format(Locale.ROOT, "%+03d", random.nextInt(-12, 15)),
                text -> {
                    int offset = text.length() - 3;
                    assertThat(text.substring(offset)).matches("[-+]\\d\\d");
                    return micros(OffsetDateTime.parse(text.substring(0, offset).replace(' ', 'T') + "Z")
                            .minusHours(Integer.parseInt(text.substring(offset)))
                            .toInstant());
                });
    }

    @Test
    void decimals() {
        check(
                PgType.numeric(9, 3),
                random -> BigDecimal.valueOf(random.nextInt() >> random.nextInt(32), 3)
                        .toPlainString(),
                text -> {
                    BigDecimal value = new BigDecimal(text).setScale(3);
                    assertThat(value.precision()).isLessThanOrEqualTo(9);
                    return value.unscaledValue().longValueExact();
                });
    }

    private static void check(PgType type, Function<Random, String> values, ToLongFunction<String> meaning) {
        ValueReader reader = ValueReader.of(type, LakeTypes.first(type, null), new ColumnSink(null));
        Random random = new Random(1);
        int taken = 0;
        for (int round = 0; round < 30_000; round++) {
            String text = round % 2 == 0 ? values.apply(random) : mangled(values.apply(random), random);
            OptionalLong read = read(reader, text);
            if (read.isPresent()) {
                taken++;
                try {
                    assertThat(read).as(text).hasValue(meaning.applyAsLong(text));
                } catch (DateTimeException | NumberFormatException e) {
                    throw new AssertionError(text + " was taken", e);
                }
            }
        }
        assertThat(taken).isGreaterThan(10_000);
    }

    private static OptionalLong read(ValueReader reader, String text) {
        ColumnBatch batch = new ColumnBatch();
        batch.start(1);
        batch.values = 1;
        batch.ends[0] = text.length();
        byte[] bytes = (text + "\t1234567890123456").getBytes(StandardCharsets.ISO_8859_1);
        return reader.readNumbers(bytes, batch) ? OptionalLong.of(batch.numbers[0]) : OptionalLong.empty();
    }

    private static String mangled(String text, Random random) {
        int at = random.nextInt(text.length());
        String other = random.nextInt(4) == 0 ? "" : "" + MANGLERS.charAt(random.nextInt(MANGLERS.length()));
        return text.substring(0, at) + other + text.substring(at + (random.nextInt(4) == 0 ? 0 : 1));
    }

    private static String date(Random random) {
        return String.format(
                Locale.ROOT, "%d-%02d-%02d", random.nextInt(1890, 2110), random.nextInt(1, 13), random.nextInt(1, 32));
    }

    private static String timestamp(Random random) {
        String fraction = "." + random.nextInt(1_000_000, 2_000_000);
        return date(random)
                + String.format(
                        Locale.ROOT, " %02d:%02d:%02d", random.nextInt(24), random.nextInt(60), random.nextInt(60))
                + (random.nextBoolean() ? "" : "." + fraction.substring(2, random.nextInt(3, 9)));
    }

    private static long micros(Instant instant) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, instant);
    }
}
