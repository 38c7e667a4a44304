package dev.lakelet.postgres;

import dev.lakelet.parquet.ColumnBatch;
import java.time.LocalDate;
import java.time.Year;

/** Reads dates and timestamps in the ISO style that pg_dump asks for. A timestamp with a zone becomes UTC. */
final class TimeReader implements ValueReader {
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final long MARCH_OF_YEAR_ZERO = LocalDate.of(0, 3, 1).toEpochDay();
    private static final int[] DAYS_IN_MONTH = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    private static final int[] DAYS_SINCE_MARCH = {306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275};
    private static final int FRACTION_DIGITS = 6;
    private static final int LONGEST_YEAR = 7;
    private static final int LARGEST_OFFSET_HOURS = 167;

    private final ColumnSink sink;
    private final PgType.TypeKind kind;

    TimeReader(ColumnSink sink, PgType.TypeKind kind) {
        this.sink = sink;
        this.kind = kind;
    }

    @Override
    public void read(byte[] text, int start, int end) {
        if (end - start < "2000-01-01".length()) {
            readInfinity(text, start, end);
            return;
        }
        boolean beforeChrist = text[end - 1] == 'C' && text[end - 2] == 'B' && text[end - 3] == ' ';
        int last = beforeChrist ? end - 3 : end;
        long head = DigitWords.at(text, start);
        int yearDigits = DigitWords.count(head);
        int dayEnd = start + yearDigits + "-01-01".length();
        if (yearDigits < 4 || yearDigits > LONGEST_YEAR || dayEnd > last) {
            throw invalid();
        }
        int year = DigitWords.value(head, yearDigits);
        long date = DigitWords.threePairs(text, dayEnd - Long.BYTES, '-');
        if (year == 0 || date < 0) {
            throw invalid();
        }
        long day = epochDay(beforeChrist ? 1 - year : year, DigitWords.part(date, 1), DigitWords.part(date, 2));
        if (kind != PgType.TypeKind.DATE) {
            readTime(text, dayEnd, last, day);
        } else if (dayEnd != last) {
            throw invalid();
        } else if (day < FIRST_DAY || day > LAST_DAY) {
            outOfRange();
        } else {
            sink.appendLong(day);
        }
    }

    @Override
    public boolean readNumbers(byte[] text, ColumnBatch batch) {
        for (int i = 0; i < batch.values; i++) {
            int start = batch.starts[i];
            int end = batch.ends[i];
            long value;
            if (kind == PgType.TypeKind.DATE) {
                value = UsualTimes.days(text, start, end);
            } else if (kind == PgType.TypeKind.TIMESTAMP) {
                value = UsualTimes.micros(text, start, end);
            } else {
                value = UsualTimes.microsInUtc(text, start, end);
            }
            if (value == UsualTimes.UNUSUAL) {
                return false;
            }
            batch.numbers[i] = value;
        }
        return true;
    }

    /** Years begin in March here, which puts the leap day last and avoids branches that are hard to predict. */
    private long epochDay(int year, int month, int day) {
        if (month == 0 || month > 12 || day == 0) {
            throw invalid();
        }
        if (day > DAYS_IN_MONTH[month - 1] && !(month == 2 && day == 29 && Year.isLeap(year))) {
            throw invalid();
        }
        int years = year + ((month - 3) >> 31);
        int centuries = Math.floorDiv(years, 100);
        long daysBeforeYear = 365L * years + (years >> 2) - centuries + (centuries >> 2);
        return MARCH_OF_YEAR_ZERO + daysBeforeYear + DAYS_SINCE_MARCH[month - 1] + day - 1;
    }

    private void readTime(byte[] text, int start, int end, long day) {
        long seconds = day * SECONDS_PER_DAY;
        int position = start;
        int micros = 0;
        if (position < end) {
            position += " 00:00:00".length();
            if (position > end || (text[start] != ' ' && text[start] != 'T')) {
                throw invalid();
            }
            seconds += secondOfDay(DigitWords.threePairs(text, start + 1, ':'));
        }
        if (position < end && text[position] == '.') {
            position++;
            long fraction = DigitWords.at(text, position);
            int digits = Math.min(DigitWords.count(fraction), Math.min(end - position, FRACTION_DIGITS));
            micros = DigitWords.value(fraction & ((1L << (digits * Byte.SIZE)) - 1), FRACTION_DIGITS);
            position += digits;
        }
        if (kind == PgType.TypeKind.TIMESTAMPTZ) {
            seconds -= offsetSeconds(text, position, end);
        } else if (position != end) {
            throw invalid();
        }
        if (seconds < FIRST_DAY * SECONDS_PER_DAY || seconds >= (LAST_DAY + 1) * SECONDS_PER_DAY) {
            outOfRange();
        } else {
            sink.appendLong(seconds * MICROS_PER_SECOND + micros);
        }
    }

    private int secondOfDay(long time) {
        int hour = DigitWords.part(time, 0);
        int minute = DigitWords.part(time, 1);
        int second = DigitWords.part(time, 2);
        if (time < 0 || hour > 23 || minute > 59 || second > 59) {
            throw invalid();
        }
        return hour * 3600 + minute * 60 + second;
    }

    /** An offset has hours, then minutes and seconds where they are not zero. */
    private int offsetSeconds(byte[] text, int start, int end) {
        int length = end - start;
        if (length == 1 && text[start] == 'Z') {
            return 0;
        }
        if (length == 0) {
            throw new BadValueException("has no time zone offset, so the moment that it means is not known");
        }
        if (length % 3 != 0 || length > "+00:00:00".length() || (text[start] != '+' && text[start] != '-')) {
            throw invalid();
        }
        int seconds = twoDigits(text, start + 1, LARGEST_OFFSET_HOURS) * 3600;
        for (int position = start + 3, unit = 60; position < end; position += 3, unit /= 60) {
            if (text[position] != ':') {
                throw invalid();
            }
            seconds += twoDigits(text, position + 1, 59) * unit;
        }
        return text[start] == '-' ? -seconds : seconds;
    }

    private int twoDigits(byte[] text, int start, int largest) {
        int tens = text[start] - '0';
        int ones = text[start + 1] - '0';
        int value = tens * 10 + ones;
        if ((tens | ones | (9 - tens) | (9 - ones) | (largest - value)) < 0) {
            throw invalid();
        }
        return value;
    }

    private void readInfinity(byte[] text, int start, int end) {
        boolean future = switch (ValueReader.word(text, start, end)) {
            case "infinity", "+infinity" -> true;
            case "-infinity" -> false;
            default -> throw invalid();
        };
        sink.infinities++;
        long unitsPerDay = kind == PgType.TypeKind.DATE ? 1 : SECONDS_PER_DAY * MICROS_PER_SECOND;
        sink.appendLong(future ? (LAST_DAY + 1) * unitsPerDay - 1 : FIRST_DAY * unitsPerDay);
    }

    private void outOfRange() {
        sink.needText("a year outside 1 to 9999");
    }

    private BadValueException invalid() {
        return new BadValueException(kind == PgType.TypeKind.DATE ? "is not a valid date" : "is not a valid timestamp");
    }
}
