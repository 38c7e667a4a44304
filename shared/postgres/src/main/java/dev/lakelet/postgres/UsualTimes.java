package dev.lakelet.postgres;

import java.time.LocalDate;
import java.util.stream.IntStream;

/**
 * Reads the dates and timestamps that nearly all rows have, in a third of the time that {@link TimeReader} takes: a year
 * near ours, and an offset of whole hours. It refuses nothing, and calls anything else {@link #UNUSUAL}.
 */
final class UsualTimes {
    static final long UNUSUAL = Long.MIN_VALUE;

    private static final int FIRST_YEAR = 1900;
    private static final int YEARS = 200;
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length();
    private static final int OFFSET_LENGTH = "+00".length();
    private static final int FRACTION_DIGITS = 6;
    private static final long SECOND = 1_000_000;
    private static final long HOUR = 3600 * SECOND;

    /** The first day of each month, and of the one after the last. */
    private static final int[] MONTH_STARTS = IntStream.rangeClosed(0, 12 * YEARS)
            .map(month -> (int) LocalDate.of(FIRST_YEAR, 1, 1).plusMonths(month).toEpochDay())
            .toArray();

    private UsualTimes() {}

    static long days(byte[] text, int start, int end) {
        return end - start == DATE_LENGTH ? day(text, start) : UNUSUAL;
    }

    static long micros(byte[] text, int start, int end) {
        int fraction = end - start - TIMESTAMP_LENGTH;
        if (fraction < 0 || text[start + DATE_LENGTH] != ' ') {
            return UNUSUAL;
        }
        long day = day(text, start);
        long time = DigitWords.threePairs(text, start + DATE_LENGTH + 1, ':');
        int hour = DigitWords.part(time, 0);
        int minute = DigitWords.part(time, 1);
        int second = DigitWords.part(time, 2);
        int micros = fraction == 0 ? 0 : fraction(text, end - fraction, fraction - 1);
        if (day == UNUSUAL || ((23 - hour) | (59 - minute) | (59 - second) | micros) < 0) {
            return UNUSUAL;
        }
        return (day * 86_400 + (hour * 3600 + minute * 60 + second)) * SECOND + micros;
    }

    static long microsInUtc(byte[] text, int start, int end) {
        int offset = end - OFFSET_LENGTH;
        long local = micros(text, start, offset);
        if (local == UNUSUAL) {
            return UNUSUAL;
        }
        int sign = ',' - text[offset]; // which stands between + and -
        int tens = text[offset + 1] - '0';
        int ones = text[offset + 2] - '0';
        return sign * sign != 1 || (tens | ones | (9 - tens) | (9 - ones)) < 0
                ? UNUSUAL
                : local - HOUR * sign * (tens * 10L + ones);
    }

    private static long day(byte[] text, int start) {
        long date = DigitWords.threePairs(text, start + 2, '-');
        int century = text[start] << Byte.SIZE | (text[start + 1] & 0xFF);
        int from1900 = century == ('2' << Byte.SIZE | '0') ? 100 : 0;
        int month = DigitWords.part(date, 1) - 1;
        int day = DigitWords.part(date, 2) - 1;
        if ((from1900 == 0 && century != ('1' << Byte.SIZE | '9')) || (month | (11 - month) | day) < 0) {
            return UNUSUAL;
        }
        int index = (from1900 + DigitWords.part(date, 0)) * 12 + month;
        int days = MONTH_STARTS[index] + day;
        return days < MONTH_STARTS[index + 1] ? days : UNUSUAL;
    }

    /** In microseconds, or negative if there is no point with one to six digits. */
    private static int fraction(byte[] text, int point, int digits) {
        long word = DigitWords.at(text, point + 1) & ((1L << (digits * Byte.SIZE)) - 1);
        return text[point] == '.' && digits > 0 && digits <= FRACTION_DIGITS && DigitWords.count(word) == Long.BYTES
                ? DigitWords.value(word, FRACTION_DIGITS)
                : -1;
    }
}
