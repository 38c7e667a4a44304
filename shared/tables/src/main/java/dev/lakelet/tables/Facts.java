package dev.lakelet.tables;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What Lakelet records with each version, and what a rollback restores with the rows.
 *
 * @param origin null unless the table is a copy of one outside the lake
 * @param primaryKey by the columns' names in the lake
 * @param fingerprint equal for two inputs that give the same version, where the writer can tell
 * @param extra what only one writer needs, read and written as {@link Fact}s; keep it small
 */
public record Facts(
        Writer writer,
        @Nullable Origin origin,
        @Nullable String comment,
        List<String> primaryKey,
        @Nullable String fingerprint,
        Map<String, String> extra) {

    /** When a live source was as the version has it. A version that lacks some of its years has none. */
    public static final Fact<Instant> AS_OF = new Fact<>("pull.as-of", Instant::parse, Instant::toString);

    /** What its user is asked, while the table's latest rows cannot be kept for lack of a key. */
    public static final Fact<String> MISSING_KEY = Fact.text("missing-key");

    public <T> Optional<T> find(Fact<T> fact) {
        return Optional.ofNullable(extra.get(fact.name())).map(fact.parse());
    }

    public <T> Facts with(Fact<T> fact, T value) {
        Map<String, String> more = new TreeMap<>(extra);
        more.put(fact.name(), fact.spell().apply(value));
        return new Facts(writer, origin, comment, primaryKey, fingerprint, more);
    }

    /** With the fact if there is a value, and otherwise without. */
    public <T> Facts withOnly(Fact<T> fact, Optional<T> value) {
        Map<String, String> rest = new TreeMap<>(extra);
        rest.remove(fact.name());
        Facts without = new Facts(writer, origin, comment, primaryKey, fingerprint, rest);
        return value.map(it -> without.with(fact, it)).orElse(without);
    }

    /** With the facts of the same version from before, but for those whose names have the prefix. */
    public Facts over(Facts earlier, String prefix) {
        Map<String, String> all = new TreeMap<>(earlier.extra);
        all.keySet().removeIf(name -> name.startsWith(prefix));
        all.putAll(extra);
        return new Facts(writer, origin, comment, primaryKey, fingerprint, all);
    }

    /** For a version that is no longer what its input gave, and so has no fingerprint. */
    public Facts altered(List<String> key) {
        return new Facts(writer, origin, comment, key, null, extra);
    }

    public enum Writer {
        DUMP,
        PULL,
        FILES,
        STITCH,
        TRANSFORMATION
    }
}
