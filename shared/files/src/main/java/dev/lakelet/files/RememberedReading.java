package dev.lakelet.files;

import dev.lakelet.Json;
import dev.lakelet.tables.Fact;
import dev.lakelet.tables.LakeTable;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options of a table's uploads that hold for its later files. They are recorded with each version, so a failed load
 * leaves none behind and a rollback restores them. The later word counts: an option outranks the definition until that
 * says something new for its key.
 *
 * @param defined what the definition said when the options were given
 * @param passedOver the kind of line that {@code --data-from} passed over in the file that it was given for, if any
 */
record RememberedReading(
        ReadingKeys given, ReadingKeys defined, @Nullable String passedOver) {
    static final Fact<RememberedReading> FACT =
            new Fact<>("reading", text -> Json.read(text, RememberedReading.class), Json::text);
    static final RememberedReading NONE = new RememberedReading(ReadingKeys.NONE, ReadingKeys.NONE, null);

    static RememberedReading of(Optional<LakeTable> table) {
        return table.flatMap(it -> it.find(FACT)).orElse(NONE);
    }

    /** Those that still hold under this definition. */
    ReadingKeys under(ReadingKeys definition) {
        return given.only(name -> !definition.values().containsKey(name)
                || Objects.equals(
                        definition.values().get(name), defined.values().get(name)));
    }

    RememberedReading after(ReadingKeys upload, ReadingKeys definition, @Nullable String passedNow) {
        ReadingKeys kept = upload.over(under(definition)).lasting();
        return new RememberedReading(
                kept,
                definition.only(kept.values()::containsKey),
                upload.values().containsKey("data_from") ? passedNow : passedOver);
    }

    /** Whether an earlier file's option has passed over other lines of this one than it was given for. */
    boolean passesOther(ReadingKeys upload, ReadingKeys definition, @Nullable String passedNow) {
        return !Objects.equals(passedNow, passedOver)
                && recalled(upload, definition).values().containsKey("data_from");
    }

    /** Whether an earlier file's option says where this one's column names are. */
    boolean findsNames(ReadingKeys upload, ReadingKeys definition) {
        return !recalled(upload, definition)
                .only(Set.of("header", "separator")::contains)
                .isEmpty();
    }

    private ReadingKeys recalled(ReadingKeys upload, ReadingKeys definition) {
        return under(definition).only(name -> !upload.values().containsKey(name));
    }

    /** For whoever sent a file with these options, and may not know of the others. */
    Optional<String> reminder(ReadingKeys upload, ReadingKeys definition) {
        return Optional.of(recalled(upload, definition))
                .filter(recalled -> !recalled.isEmpty())
                .map(
                        "It was read with %s, which the table remembers from an earlier file. The value `auto` takes an option back."
                                ::formatted);
    }
}
