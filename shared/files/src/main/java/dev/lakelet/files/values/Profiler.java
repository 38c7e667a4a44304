package dev.lakelet.files.values;

import dev.lakelet.RefusedException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Profile} of one column of one file, from every one of its cells. */
public final class Profiler {
    /** What a file's strings may stand for. */
    public enum TextMeaning {
        /** Anything, in a file whose commas separate its cells. */
        BETWEEN_COMMAS,
        /** Anything, in a file with semicolons, which spreadsheets save where the comma is the decimal mark. */
        BETWEEN_SEMICOLONS,
        ANYTHING,
        /** Anything, beside numbers that are stored as such. */
        IN_A_SHEET,
        DATES_OR_TEXT,
        TEXT,
        NUMBERS,
        BASE64
    }

    private static final int MOST_DEPTH = 8;
    private static final int MOST_PARTS = 1000;
    private static final Pattern LIST_FORM = Pattern.compile("[1-9]\\d*,[1-9]\\d*");

    private final Profile profile = new Profile();
    private final Map<String, Profiler> parts = new HashMap<>();
    private final TextMeaning textMeaning;
    private final int depth;
    private final AtomicInteger partsInColumn;
    private boolean onlyNumerals = true;
    private boolean onlyListForms = true;
    private boolean onlyCents = true;

    public Profiler(TextMeaning textMeaning) {
        this(textMeaning, 0, new AtomicInteger());
    }

    private Profiler(TextMeaning textMeaning, int depth, AtomicInteger partsInColumn) {
        this.textMeaning = textMeaning;
        this.depth = depth;
        this.partsInColumn = partsInColumn;
    }

    /** For a column whose file gives its type. Dates then come as ISO text, and binary values as base64. */
    public static Profiler declared(Type type) {
        ValueKind kind = switch (type.typeId()) {
            case BOOLEAN -> ValueKind.BOOLEAN;
            case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> ValueKind.NUMBER;
            case DATE, TIMESTAMP -> ValueKind.TIME;
            case BINARY -> ValueKind.BINARY;
            case LIST -> ValueKind.LIST;
            case STRUCT -> ValueKind.OBJECT;
            case MAP -> ValueKind.MAP;
            default -> ValueKind.TEXT;
        };
        Profiler profiler = new Profiler(
                switch (kind) {
                    case NUMBER -> TextMeaning.NUMBERS;
                    case BINARY -> TextMeaning.BASE64;
                    case TIME, BOOLEAN -> TextMeaning.ANYTHING;
                    case TEXT, LIST, OBJECT, MAP -> TextMeaning.TEXT;
                });
        profiler.profile.tally(kind);
        profiler.profile.declared = type.isPrimitiveType() ? type.toString() : kind.name();
        if (type instanceof Types.FloatType || type instanceof Types.DoubleType) {
            profiler.profile.traits.add(Observation.FLOATING);
        }
        if (type.isNestedType()) {
            type.asNestedType().fields().forEach(field -> profiler.adopt(field.name(), declared(field.type())));
        }
        return profiler;
    }

    /**
     * Ends a file, and decides how each column's ambiguous values are read: as the column's other values are written,
     * else as the table's definition pins, else as the other columns are written.
     *
     * @param stated by the upload's options. Unlike a definition's, they stay with this file and do not bind earlier ones
     *
     * @throws RefusedException if a column goes against what is pinned
     */
    public static void conclude(Map<String, Profiler> columns, Set<Convention> defined, Set<Convention> stated) {
        Set<Convention> pinned = new HashSet<>(stated);
        defined.stream().filter(it -> !stated.contains(it.rival())).forEach(pinned::add);
        Set<Convention> shown = EnumSet.noneOf(Convention.class);
        columns.values().stream()
                .filter(column -> column.profile.onlyKind() != null)
                .forEach(column -> shown.addAll(column.profile.shown));
        columns.forEach((name, column) -> column.conclude(name, shown, pinned, stated));
        List<Profiler> withCommas = columns.values().stream()
                .filter(column -> column.profile.has(Observation.LIST_LIKE))
                .toList();
        if (withCommas.stream().allMatch(Profiler::mayBeLists)) {
            withCommas.forEach(Profiler::leaveOpen);
        }
    }

    public Profile profile() {
        return profile;
    }

    /** An empty one for other rows of the same column. */
    public Profiler another() {
        return new Profiler(textMeaning);
    }

    public boolean isInASheet() {
        return textMeaning == TextMeaning.IN_A_SHEET;
    }

    /** Whether the column has lists or objects, which {@link #absorb} does not take. */
    public boolean isNested() {
        return profile.kinds.containsKey(ValueKind.LIST) || profile.kinds.containsKey(ValueKind.OBJECT);
    }

    /** Whether some number is known to have more digits than a double keeps. */
    public boolean isBeyondDouble() {
        return profile.withPoint.isBeyondDouble() && profile.withComma.isBeyondDouble();
    }

    /** Takes in what {@link #another} one has seen, as if its rows had been added after so many others. */
    public Profiler absorb(Profiler later, long rowsBefore) {
        boolean hadText = profile.kinds.containsKey(ValueKind.TEXT);
        later.profile.traits.stream()
                .filter(trait -> !hadText || !trait.isOfFirstText())
                .forEach(profile.traits::add);
        later.profile.kinds.forEach((kind, tally) -> count(kind, tally.count, rowsBefore + tally.firstRow));
        profile.shown.addAll(later.profile.shown);
        profile.withPoint.merge(later.profile.withPoint);
        profile.withComma.merge(later.profile.withComma);
        onlyNumerals &= later.onlyNumerals;
        onlyListForms &= later.onlyListForms;
        onlyCents &= later.onlyCents;
        return this;
    }

    /** @param row counted from 1 */
    public void add(@Nullable Object cell, long row) {
        count(observe(cell, row), 1, row);
    }

    /** Counts cells that show nothing but what one that was added has shown. */
    public void addMore(Object cell, long count) {
        count(observe(cell, 0), count, 0);
    }

    private void count(@Nullable ValueKind kind, long count, long firstRow) {
        if (kind != null) {
            Profile.KindCount tally = profile.tally(kind);
            tally.firstRow = tally.count == 0 ? firstRow : tally.firstRow;
            tally.count += count;
        }
    }

    private @Nullable ValueKind observe(@Nullable Object cell, long row) {
        return switch (cell) {
            case null -> null;
            case String text -> addString(text);
            case NumberCell literal -> addLiteral(literal.text());
            case List<?> list -> addList(list, row);
            case Map<?, ?> map -> profile.kinds.containsKey(ValueKind.MAP) ? addMap(map, row) : addObject(map, row);
            default -> ValueKind.BOOLEAN;
        };
    }

    private @Nullable ValueKind addString(String text) {
        return switch (textMeaning) {
            case TEXT -> ValueKind.TEXT;
            case BASE64 -> ValueKind.BINARY;
            case NUMBERS -> addLiteral(text);
            case DATES_OR_TEXT -> addDateOrText(text);
            case BETWEEN_COMMAS, BETWEEN_SEMICOLONS, ANYTHING, IN_A_SHEET -> text.isBlank() ? null : addAnything(text);
        };
    }

    private ValueKind addDateOrText(String text) {
        onlyNumerals = onlyNumerals && Numerals.read(text) != null;
        return addDate(text) ? ValueKind.TIME : ValueKind.TEXT;
    }

    private ValueKind addAnything(String text) {
        Interpretations<String> number = Numerals.read(text);
        if (number != null) {
            observe(number);
            observeForm(text);
            if (number.isAmbiguous() && text.contains(",")) {
                profile.traits.add(Observation.AMBIGUOUS_COMMA);
            }
            profile.withPoint.add(number.usualOrRival());
            profile.withComma.add(number.rivalOrUsual());
            return ValueKind.NUMBER;
        }
        String word = text.strip();
        if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
            return ValueKind.BOOLEAN;
        }
        if (addDate(word)) {
            return ValueKind.TIME;
        }
        if (word.length() < text.length()) {
            profile.traits.add(Observation.PADDED);
        }
        if (!profile.kinds.containsKey(ValueKind.TEXT)) {
            profile.traits.add(Observation.ofText(word));
        }
        return ValueKind.TEXT;
    }

    private ValueKind addLiteral(String digits) {
        profile.traits.add(Observation.LITERAL);
        profile.withPoint.add(digits);
        profile.withComma.add(digits);
        return ValueKind.NUMBER;
    }

    private boolean addDate(String text) {
        Interpretations<ParsedDate> meanings = ParsedDate.read(text);
        if (meanings == null) {
            return false;
        }
        observe(meanings);
        ParsedDate date = meanings.usualOrRival();
        if (date.timed()) {
            profile.traits.add(date.zoned() ? Observation.ZONED_TIME : Observation.LOCAL_TIME);
        }
        if (date.hasNanoseconds()) {
            profile.traits.add(Observation.TOO_FINE);
        }
        return true;
    }

    private void observe(Interpretations<?> meanings) {
        Convention shows = meanings.shows();
        if (shows != null) {
            profile.shown.add(shows);
        } else if (meanings.isAmbiguous()) {
            profile.traits.add(Observation.AMBIGUOUS);
        }
    }

    private void observeForm(String number) {
        int comma = number.indexOf(',');
        onlyCents = onlyCents && comma >= 0 && comma == number.length() - ",00".length();
        onlyListForms = onlyListForms && (comma < 0 || LIST_FORM.matcher(number).matches());
    }

    /** Whether {@code "1,2"} may be a list: no value is like {@code 0,5} or {@code -1,2}, and not all have cents. */
    private boolean mayBeLists() {
        return onlyListForms && !onlyCents && profile.settled == null;
    }

    /** The column is text until the definition or another file shows a decimal comma. */
    private void leaveOpen() {
        profile.shown.clear();
        profile.traits.add(Observation.AMBIGUOUS);
    }

    private ValueKind addList(List<?> list, long row) {
        list.forEach(element -> addPart(Profile.ELEMENT, element, row));
        return ValueKind.LIST;
    }

    private ValueKind addObject(Map<?, ?> object, long row) {
        object.forEach((name, value) -> addPart(String.valueOf(name), value, row));
        return ValueKind.OBJECT;
    }

    private ValueKind addMap(Map<?, ?> map, long row) {
        map.forEach((key, value) -> {
            addPart(Profile.KEY, key, row);
            addPart(Profile.VALUE, value, row);
        });
        return ValueKind.MAP;
    }

    private void addPart(String name, @Nullable Object cell, long row) {
        if (profile.has(Observation.SPRAWLING)) {
            return;
        }
        Profiler part = parts.get(name);
        if (part != null) {
            part.add(cell, row);
        } else if (depth < MOST_DEPTH
                && parts.size() < Profile.MOST_FIELDS
                && partsInColumn.incrementAndGet() <= MOST_PARTS) {
            adopt(name, new Profiler(textMeaning, depth + 1, partsInColumn)).add(cell, row);
        } else {
            profile.sprawl();
        }
    }

    private Profiler adopt(String name, Profiler part) {
        parts.put(name, part);
        profile.parts.put(name, part.profile);
        return part;
    }

    private void conclude(String name, Set<Convention> shownInFile, Set<Convention> pinned, Set<Convention> stated) {
        parts.values().forEach(part -> part.conclude(name, Set.of(), pinned, stated));
        ValueKind kind = profile.onlyKind();
        if (textMeaning == TextMeaning.DATES_OR_TEXT && kind == ValueKind.TEXT && onlyNumerals && !profile.isEmpty()) {
            profile.traits.add(Observation.TYPED_AS_TEXT);
        } else if (kind == ValueKind.NUMBER && isNoNumberAfterAll(shownInFile, pinned)) {
            profile.kinds.put(ValueKind.TEXT, profile.tally(ValueKind.NUMBER));
            profile.kinds.remove(ValueKind.NUMBER);
            profile.shown.clear();
            profile.traits.add(textMeaning == TextMeaning.IN_A_SHEET ? Observation.TYPED_AS_TEXT : Observation.WORDS);
        } else if (kind == ValueKind.NUMBER || kind == ValueKind.TIME) {
            Convention chosen = profile.question().orRivalIn(pinned);
            if (chosen != null && profile.shown.contains(chosen.rival())) {
                throw new RefusedException("column %s has values written %s, but %s says %s. Correct one of them."
                        .formatted(
                                name,
                                chosen.rival().words(),
                                stated.contains(chosen) ? "an option" : "the table's definition",
                                chosen.words()));
            }
            if (textMeaning == TextMeaning.BETWEEN_COMMAS
                    && chosen == null
                    && profile.shown.contains(Convention.DECIMAL_COMMA)) {
                profile.traits.add(Observation.LIST_LIKE);
            }
            if (chosen != null && stated.contains(chosen) && profile.has(Observation.AMBIGUOUS)) {
                profile.shown.add(chosen);
            }
            if (profile.has(Observation.AMBIGUOUS) && (chosen == null || !profile.shown.isEmpty())) {
                settle(shownInFile);
            }
        }
    }

    /** Digits that someone made a point of storing as text, or lists like {@code "1,2"} beside real decimals. */
    private boolean isNoNumberAfterAll(Set<Convention> shownInFile, Set<Convention> pinned) {
        if (textMeaning == TextMeaning.IN_A_SHEET) {
            return !profile.has(Observation.LITERAL);
        }
        return textMeaning == TextMeaning.BETWEEN_COMMAS
                && !pinned.contains(Convention.DECIMAL_COMMA)
                && profile.shown.contains(Convention.DECIMAL_COMMA)
                && shownInFile.contains(Convention.DECIMAL_POINT);
    }

    private void settle(Set<Convention> shownInFile) {
        Convention question = profile.question();
        Convention chosen = question.orRivalIn(shownInFile);
        if (!profile.shown.isEmpty()) {
            chosen = question.orRivalIn(profile.shown);
        } else if (isPlain(shownInFile)) {
            chosen = Convention.DECIMAL_POINT;
            profile.shown.add(chosen);
        }
        if (chosen != null) {
            profile.settled = chosen;
            profile.traits.remove(Observation.AMBIGUOUS);
            profile.withPoint = chosen == Convention.DECIMAL_COMMA ? profile.withComma : profile.withPoint;
            profile.withComma = profile.withPoint;
        }
    }

    /** Whether {@code 1.234} has a decimal point, as it does unless something in the file suggests decimal commas. */
    private boolean isPlain(Set<Convention> shownInFile) {
        return profile.question() == Convention.DECIMAL_POINT
                && textMeaning != TextMeaning.BETWEEN_SEMICOLONS
                && !profile.has(Observation.AMBIGUOUS_COMMA)
                && !shownInFile.contains(Convention.DECIMAL_COMMA);
    }
}
