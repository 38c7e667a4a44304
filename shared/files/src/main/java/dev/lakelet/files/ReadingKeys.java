package dev.lakelet.files;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Maps;
import dev.lakelet.Json;
import dev.lakelet.RefusedException;
import dev.lakelet.definitions.Yaml;
import dev.lakelet.files.formats.Labels;
import dev.lakelet.files.formats.ReadOptions;
import dev.lakelet.files.values.Convention;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;

/**
 * What someone has said of how to read files, by the keys of a definition. The options of an upload are the same keys.
 *
 * @param values as they were written; only {@code nulls} and the labels of totals may have several
 */
public record ReadingKeys(@JsonValue Map<String, List<String>> values) {
    public static final ReadingKeys NONE = new ReadingKeys(Map.of());

    /** In a definition's spelling. */
    public static final List<String> NAMES = List.of(
            "header",
            "data_from",
            "data_to",
            "totals",
            "not_totals",
            "separator",
            "quote",
            "encoding",
            "decimal",
            "date_order",
            "nulls",
            "trim");

    /** Before a column's name, the key that pins its type. A definition has {@code types} for this. */
    public static final String TYPE_OF = "type of ";

    /** As an option's value, it takes back what an earlier upload said. */
    private static final List<String> AUTO = List.of("auto");

    private static final int MOST_LABELS = 100;

    private enum Mark {
        POINT,
        COMMA
    }

    private enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ReadingKeys {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    /** @throws RefusedException if a value is not one that its key takes */
    public static ReadingKeys ofUpload(Map<String, List<String>> values) {
        ReadingKeys keys = new ReadingKeys(values);
        keys.withoutAuto().options();
        keys.withoutAuto().conventions();
        keys.withoutAuto().types();
        return keys;
    }

    static ReadingKeys ofDefinition(Yaml content) {
        options(content);
        conventions(content);
        Map<String, List<String>> values = new TreeMap<>();
        NAMES.forEach(name -> content.find(name).ifPresent(value -> values.put(name, value.texts())));
        return new ReadingKeys(values);
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    /** These, and the other's where these say nothing. */
    ReadingKeys over(ReadingKeys other) {
        Map<String, List<String>> both = new TreeMap<>(other.values);
        both.putAll(values);
        return new ReadingKeys(both);
    }

    ReadingKeys only(Predicate<String> name) {
        return new ReadingKeys(Maps.filterKeys(values, name::test));
    }

    ReadingKeys withoutAuto() {
        return only(name -> !AUTO.equals(values.get(name)));
    }

    /** For another worksheet than the one whose lines were given. */
    ReadingKeys withoutLines() {
        return only(name -> !name.equals("header") && !name.startsWith("data_"));
    }

    /** Those that give a line, each as an option and its value. */
    List<String> lines() {
        ReadingKeys stated = withoutAuto();
        return stated.values.keySet().stream()
                .filter(name -> !withoutLines().values.containsKey(name))
                .map(name -> stated.only(name::equals).toString())
                .toList();
    }

    boolean endsData() {
        return withoutAuto().values.containsKey("data_to");
    }

    /** Where the data ends differs from file to file. */
    ReadingKeys lasting() {
        return withoutAuto().only(name -> !name.equals("data_to"));
    }

    ReadOptions options() {
        return parsed(ReadingKeys::options);
    }

    Set<Convention> conventions() {
        return parsed(ReadingKeys::conventions);
    }

    /** By column, as the sender spells it. */
    Map<String, Type> types() {
        return parsed(content -> {
            Map<String, Type> types = new TreeMap<>();
            typeKeys()
                    .forEach(key ->
                            types.put(key.substring(TYPE_OF.length()), FileDefinitionKind.type(content.get(key))));
            return types;
        });
    }

    /** As options of the command line. */
    @Override
    public String toString() {
        return Stream.concat(NAMES.stream(), typeKeys())
                .flatMap(name -> values.getOrDefault(name, List.of()).stream().map(value -> option(name, value)))
                .collect(Collectors.joining(" "));
    }

    private Stream<String> typeKeys() {
        return values.keySet().stream().filter(key -> key.startsWith(TYPE_OF));
    }

    private static String option(String key, String value) {
        boolean pins = key.startsWith(TYPE_OF);
        String text = pins ? key.substring(TYPE_OF.length()) + "=" + value : value;
        return "--" + (pins ? "type" : key.replace('_', '-')) + " "
                + (text.matches("[\\w=-]+") ? text : Json.text(text));
    }

    /** One parser serves definitions and options. It names a line, which options do not have. */
    private <T> T parsed(Function<Yaml, T> parser) {
        try {
            return parser.apply(Yaml.parse(
                    Json.text(Maps.transformValues(values, it -> it.size() == 1 ? it.getFirst() : it))));
        } catch (RefusedException e) {
            throw new RefusedException(
                    this + ": " + String.valueOf(e.getMessage()).replaceFirst("^line 1: ", ""), e);
        }
    }

    private static ReadOptions options(Yaml content) {
        Long header = content.find("header")
                .map(line -> line.text().equals("none") ? ReadOptions.NO_HEADER : line.number())
                .orElse(null);
        long above = Objects.requireNonNullElse(header, 0L);
        Long from =
                content.find("data_from").map(line -> lineAfter(above, line)).orElse(null);
        Long to = content.find("data_to")
                .map(line -> lineAfter(from == null ? above : from - 1, line))
                .orElse(null);
        return new ReadOptions(
                content.find("encoding").map(ReadingKeys::encoding).orElse(ReadOptions.DEFAULTS.encoding()),
                content.find("separator").map(ReadingKeys::separator).orElse(null),
                content.find("quote")
                        .map(quote -> quote.choice(ReadOptions.Quote.class))
                        .orElse(null),
                header,
                from,
                to,
                Set.copyOf(content.find("nulls").map(Yaml::texts).orElse(List.of())),
                content.find("trim").map(Yaml::flag).orElse(false),
                content.find("totals").map(ReadingKeys::labels).orElse(Labels.NONE),
                content.find("not_totals").map(ReadingKeys::labels).orElse(Labels.NONE),
                false);
    }

    private static Labels labels(Yaml texts) {
        if (texts.texts().size() > MOST_LABELS) {
            throw texts.refusal("Give at most " + MOST_LABELS + " labels.");
        }
        return new Labels(texts.texts().stream()
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .toList());
    }

    private static long lineAfter(long above, Yaml line) {
        if (line.number() <= above) {
            throw line.refusal(
                    "Line %d is too early. Lines count from 1, and the header comes first, then the first row, then the last."
                            .formatted(line.number()));
        }
        return line.number();
    }

    private static Set<Convention> conventions(Yaml content) {
        Set<Convention> conventions = EnumSet.noneOf(Convention.class);
        content.find("decimal")
                .map(mark ->
                        mark.choice(Mark.class) == Mark.POINT ? Convention.DECIMAL_POINT : Convention.DECIMAL_COMMA)
                .ifPresent(conventions::add);
        content.find("date_order")
                .map(order -> order.choice(DateOrder.class) == DateOrder.DAY_FIRST
                        ? Convention.DAY_FIRST
                        : Convention.MONTH_FIRST)
                .ifPresent(conventions::add);
        return conventions;
    }

    private static String encoding(Yaml name) {
        try {
            return Charset.forName(name.text()).name();
        } catch (IllegalArgumentException _) {
            throw name.refusal("\"" + name.text() + "\" is no encoding. Write one like windows-1252 or shift_jis.");
        }
    }

    private static Character separator(Yaml value) {
        String text = Set.of("tab", "\\t").contains(value.text()) ? "\t" : value.text();
        if (!text.matches("[^\"\r\n]") || text.length() > 1) {
            throw value.refusal("The separator must be one character in quotes, such as \";\", or the word tab.");
        }
        return text.charAt(0);
    }
}
