package dev.lakelet.files.formats;

import dev.lakelet.files.values.Interpretations;
import dev.lakelet.files.values.Numerals;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the cells that a total may add up. */
final class Amounts {
    private static final Pattern CURRENCY = Pattern.compile("\\h?\\p{Sc}\\h?");
    private static final Pattern QUANTITY =
            Pattern.compile("-?\\d[\\d.,]{0,20}+(\\h?%|( \\d{3}){1,5})|\\d{1,6}(?<minutes>:\\d\\d){1,2}");
    private static final int LONGEST = 100;

    private Amounts() {}

    /** A number, or what adds up only in some tables: a percentage, a duration, or digits with spaces between thousands. */
    static @Nullable Interpretations<String> quantity(GridLine line, int column) {
        Interpretations<String> number = number(line, column);
        Matcher parts = number == null ? QUANTITY.matcher(line.text(column)) : null;
        if (parts == null || !parts.matches()) {
            return number;
        }
        return Numerals.read(
                parts.group("minutes") == null
                        ? parts.group().replaceAll("[%\\h]", "")
                        : Long.toString(Stream.of(parts.group().split(":", -1))
                                .mapToLong(Long::parseLong)
                                .reduce(0, (whole, part) -> 60 * whole + part)));
    }

    /** With or without a currency. */
    static @Nullable Interpretations<String> number(GridLine line, int column) {
        Interpretations<String> number = Numerals.read(line.cells.get(column));
        String text = number == null ? line.text(column) : "";
        boolean money = text.length() < LONGEST
                && text.chars().anyMatch(letter -> Character.getType(letter) == Character.CURRENCY_SYMBOL);
        if (text.isEmpty()) {
            return number;
        }
        return Numerals.read(money ? CURRENCY.matcher(text).replaceFirst("") : Look.amountIn(text));
    }
}
