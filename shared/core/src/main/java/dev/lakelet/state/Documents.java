package dev.lakelet.state;

import com.fasterxml.jackson.databind.JavaType;
import dev.lakelet.BusyException;
import dev.lakelet.Json;
import dev.lakelet.Parallel;
import dev.lakelet.RefusedException;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small JSON objects of one kind in one folder, each with a format version, changed by conditional writes. */
public final class Documents<T> {
    private static final int FORMAT = 1;
    private static final int ATTEMPTS = 30;
    private static final String SUFFIX = ".json";

    /** {@code write} tells a writer whose answer was lost that the stored document is its own. */
    private record Envelope<V>(int format, String write, V value) {}

    /** An envelope without its value, which in another format might not be readable. */
    private record Format(int format) {}

    public record Revised<V>(String revision, V value) {}

    /** The document that was parsed or updated last, to be kept for longer than the {@link Documents} that read it. */
    public static final class LastRead<V> {
        private byte[] bytes = {};
        private @Nullable Envelope<V> envelope;

        private synchronized Envelope<V> of(byte[] stored, Supplier<Envelope<V>> parse) {
            if (envelope == null || !Arrays.equals(bytes, stored)) {
                envelope = parse.get();
                bytes = stored;
            }
            return envelope;
        }

        private synchronized void wrote(byte[] stored, Envelope<V> written) {
            bytes = stored;
            envelope = written;
        }
    }

    private final ObjectStore store;
    private final String folder;
    private final JavaType envelopeType;
    private final @Nullable LastRead<T> lastRead;

    public Documents(ObjectStore store, String folder, Class<T> type) {
        this(store, folder, Json.MAPPER.constructType(type));
    }

    /** For a generic {@code T}. */
    public Documents(ObjectStore store, String folder, JavaType type) {
        this(store, folder + "/", Json.MAPPER.getTypeFactory().constructParametricType(Envelope.class, type), null);
    }

    private Documents(ObjectStore store, String folder, JavaType envelopeType, @Nullable LastRead<T> lastRead) {
        this.store = store;
        this.folder = folder;
        this.envelopeType = envelopeType;
        this.lastRead = lastRead;
    }

    /** The same documents, which are fetched as often, but not parsed twice in a row. No reader may change a value. */
    public Documents<T> sharing(LastRead<T> last) {
        return new Documents<>(store, folder, envelopeType, last);
    }

    public Optional<T> find(String name) {
        return store.get(key(name)).map(content -> open(name, content).value());
    }

    /** The same, with its {@linkplain #revision revision}. */
    public Optional<Revised<T>> findRevised(String name) {
        return store.get(key(name))
                .map(content ->
                        new Revised<>(content.etag(), open(name, content).value()));
    }

    /** Changes with every write of the document, and is had without reading it. */
    public Optional<String> revision(String name) {
        return store.head(key(name)).map(ObjectInfo::etag);
    }

    /** The names that start with the prefix, in order. */
    public List<String> names(String prefix) {
        return namesWrittenSince(prefix, Instant.MIN);
    }

    public List<String> namesWrittenSince(String prefix, Instant since) {
        return list(prefix)
                .filter(object -> !object.modified().isBefore(since))
                .map(this::nameOf)
                .toList();
    }

    /** The revision of each document whose name starts with the prefix, from one listing. */
    public NavigableMap<String, String> revisions(String prefix) {
        NavigableMap<String, String> revisions = new TreeMap<>();
        list(prefix).forEach(object -> revisions.put(nameOf(object), object.etag()));
        return revisions;
    }

    /** Those of the named documents that exist, in the names' order. */
    public List<T> findAll(List<String> names) {
        return Parallel.flatMap(names, name -> find(name).stream());
    }

    public List<T> all() {
        return findAll(names(""));
    }

    /** Writes without a condition, for documents that have a single writer. */
    public void put(String name, T value) {
        store.put(key(name), envelope(UUID.randomUUID().toString(), value));
    }

    /**
     * Replaces the document with what {@code change} makes of it, and returns that. After a lost race {@code change}
     * is called again, possibly on a value that already holds its effect, so it must be safe to repeat. It may throw to
     * leave the document alone. An equal value is not written.
     */
    public T update(String name, Function<Optional<T>, T> change) {
        String write = UUID.randomUUID().toString();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<ObjectStore.Content> stored = store.get(key(name));
            Optional<Envelope<T>> opened = stored.map(content -> open(name, content));
            Optional<T> current = opened.map(Envelope::value);
            if (opened.filter(it -> write.equals(it.write())).isPresent()) {
                return current.orElseThrow();
            }
            T next = change.apply(current);
            if (current.equals(Optional.of(next))) {
                return next;
            }
            byte[] bytes = envelope(write, next);
            if (stored.isPresent()
                    ? store.putIfMatch(key(name), bytes, stored.get().etag())
                    : store.putIfAbsent(key(name), bytes)) {
                if (lastRead != null) {
                    lastRead.wrote(bytes, new Envelope<>(FORMAT, write, next));
                }
                return next;
            }
            LockSupport.parkNanos(
                    TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextInt(1 + 10 * attempt)));
        }
        throw new BusyException("Too many writers are changing " + key(name) + " at once");
    }

    public void delete(List<String> names) {
        store.delete(names.stream().map(this::key).toList());
    }

    private Stream<ObjectInfo> list(String prefix) {
        return store.list(folder + prefix).stream()
                .filter(object -> object.key().endsWith(SUFFIX));
    }

    private String nameOf(ObjectInfo object) {
        return object.key().substring(folder.length(), object.key().length() - SUFFIX.length());
    }

    private String key(String name) {
        return folder + name + SUFFIX;
    }

    private byte[] envelope(String write, T value) {
        return Json.bytes(new Envelope<>(FORMAT, write, value));
    }

    private Envelope<T> open(String name, ObjectStore.Content content) {
        return lastRead == null ? parse(name, content) : lastRead.of(content.bytes(), () -> parse(name, content));
    }

    private Envelope<T> parse(String name, ObjectStore.Content content) {
        try {
            Envelope<T> envelope = Json.read(content.bytes(), envelopeType);
            requireKnown(name, envelope.format());
            return envelope;
        } catch (UncheckedIOException e) {
            requireKnown(name, Json.read(content.bytes(), Format.class).format());
            throw e;
        }
    }

    private void requireKnown(String name, int format) {
        if (format > FORMAT) {
            throw new RefusedException("%s has format %d, and this Lakelet reads up to format %d. Upgrade Lakelet."
                    .formatted(key(name), format, FORMAT));
        }
    }
}
