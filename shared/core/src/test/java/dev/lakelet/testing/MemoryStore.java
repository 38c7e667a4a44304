package dev.lakelet.testing;

import dev.lakelet.storage.ObjectGoneException;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.ObjectWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** A bucket in memory. */
public final class MemoryStore implements ObjectStore {
    private record Stored(ObjectInfo info, Content content) {}

    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final String name;
    private final InstantSource clock;
    private long writes;
    private long reads;
    private volatile IntConsumer onRead = _ -> {};
    private volatile Consumer<String> onDelete = _ -> {};

    public MemoryStore(String name, InstantSource clock) {
        this.name = name;
        this.clock = clock;
    }

    @Override
    public String root() {
        return "memory://" + name + "/";
    }

    @Override
    public synchronized Optional<ObjectInfo> head(String key) {
        reads++;
        return Optional.ofNullable(objects.get(key)).map(Stored::info);
    }

    @Override
    public synchronized Optional<Content> get(String key) {
        reads++;
        return Optional.ofNullable(objects.get(key)).map(Stored::content);
    }

    @Override
    public InputStream read(String key, long start, long end, String etag) {
        byte[] bytes = get(key).filter(content -> etag == null || etag.equals(content.etag()))
                .orElseThrow(() -> new ObjectGoneException(root() + key))
                .bytes();
        int from = (int) Math.min(start, bytes.length);
        return new ByteArrayInputStream(bytes, from, (int) Math.min(end, bytes.length) - from) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                int read = super.read(target, offset, length);
                onRead.accept(Math.max(read, 0));
                return read;
            }
        };
    }

    /** How often an object has been read or asked about, whether or not it was there. */
    public synchronized long reads() {
        return reads;
    }

    /** Tells the listener the size of each block that is read from a stream. */
    public void onRead(IntConsumer listener) {
        onRead = listener;
    }

    public void onDelete(Consumer<String> listener) {
        onDelete = listener;
    }

    @Override
    public synchronized List<ObjectInfo> list(String prefix) {
        return objects.tailMap(prefix, true).values().stream()
                .map(Stored::info)
                .takeWhile(info -> info.key().startsWith(prefix))
                .toList();
    }

    @Override
    public synchronized void put(String key, byte[] bytes) {
        String etag = "etag" + ++writes;
        objects.put(
                key,
                new Stored(new ObjectInfo(key, bytes.length, etag, clock.instant()), new Content(bytes.clone(), etag)));
    }

    @Override
    public synchronized boolean putIfAbsent(String key, byte[] bytes) {
        if (objects.containsKey(key)) {
            return false;
        }
        put(key, bytes);
        return true;
    }

    @Override
    public synchronized boolean putIfMatch(String key, byte[] bytes, String etag) {
        if (head(key).filter(info -> info.etag().equals(etag)).isEmpty()) {
            return false;
        }
        put(key, bytes);
        return true;
    }

    @Override
    public ObjectWriter create(String key) {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        return new ObjectWriter() {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                buffer.write(bytes, offset, length);
            }

            @Override
            public void commit() {
                put(key, buffer.toByteArray());
            }
        };
    }

    @Override
    public ObjectInfo upload(String key, Path file, LongConsumer progress) {
        try {
            put(key, Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ObjectInfo info = head(key).orElseThrow();
        progress.accept(info.size());
        return info;
    }

    @Override
    public boolean holds(ObjectInfo object, Path file) {
        try {
            return Arrays.equals(
                    read(object.key(), 0, Long.MAX_VALUE, object.etag()).readAllBytes(), Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void delete(Collection<String> keys) {
        keys.forEach(objects::remove);
        keys.forEach(onDelete);
    }
}
