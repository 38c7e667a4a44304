package dev.lakelet.files.formats;

import java.util.Currency;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Knows the cells of a line of units or types. They only ever make a file doubtful, and no line is left out for them. */
final class Units {
    private static final int LONGEST = 30;
    private static final String SYMBOL =
            "([kmcµμnMG]?([gmslL]|Wh?|V|Hz|Pa|J)|ha|h|hrs?|min|sec|lbs?|oz|ft|mi|pcs|pp[mb]|psi|rpm|[km]ph|deg\\h?[CF]?)[23²³]?";
    private static final String WORD =
            "(?i:(kilo|centi|milli)?(gram|met(er|re)|lit(er|re)|watt|volt|second)s?|(tonne|ton|mile|minute|hour|day|year|degree|euro|dollar|pound|thousand|million)s|percent|celsius|fahrenheit|feet|inches)";
    private static final Pattern TYPE = Pattern.compile(
            "(?i)(big|small)?int(eger|32|64)?|number|numeric|decimal|float(32|64)?|double|date(time)?|timestamp|bool(ean)?"
                    + "|str(ing)?|text|(var)?char(acter)?(\\(\\d+\\))?|object|category");
    private static final Pattern UNIT = Pattern.compile("(?!\\p{Lu}$)" + SYMBOL + "|(" + SYMBOL + "|1|\\p{Sc})/\\w+|"
            + WORD + "|°[CF]?|%|\\p{Sc}[kmM]?|\\p{Sc}?\\h?'000s?|\\p{Sc}\\h?000s?|000s");
    private static final Pattern IN_CAPITALS = Pattern.compile(
            "[KMGT]?([ABCFGJKNTVWΩ]|WH|VA|HZ|PA)|[CKM]M|M[LS]|LBS?|OZ|FT|PCS|PCT|PP[MB]|PSI|RPM|[KM]PH|([CK]?M|FT)[23]");
    private static final Pattern LABEL = Pattern.compile(
            "(?iu)\\W*(unit(s|és?|à)?|unidad(es?)?|uom|einheit(en)?|eenheid|enhet|jednostka)( of measure\\w*)?\\W*");
    private static final Set<String> CURRENCIES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toSet());

    private Units() {}

    /** Such as {@code kg}, {@code [m/s]} or {@code metres}, which a row would hardly hold in place of a number. */
    static boolean isOne(String text) {
        return text.length() <= LONGEST
                && UNIT.matcher(text.replaceAll("^[\\[(]|[])]$", "")).matches();
    }

    /** Also what is as likely a grade or a code. */
    static boolean mayBeOne(String text) {
        return isOne(text) || IN_CAPITALS.matcher(text).matches() || CURRENCIES.contains(text);
    }

    /** Whether each cell names a type. One alone may be a value, as a room is a double. */
    static boolean areTypes(GridLine line) {
        return !line.any(column -> !TYPE.matcher(line.text(column)).matches());
    }

    /** Whether it says that its line holds units. */
    static boolean isLabel(String text) {
        return LABEL.matcher(text).matches();
    }
}
