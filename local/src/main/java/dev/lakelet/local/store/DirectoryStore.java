package dev.lakelet.local.store;

import static java.nio.channels.FileChannel.MapMode.READ_ONLY;

import dev.lakelet.RefusedException;
import dev.lakelet.runs.Workspace;
import dev.lakelet.storage.ObjectGoneException;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.ObjectWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A bucket in a folder, with a plain file for each object. A write goes to a scratch file, which is renamed into place
 * under a lock that all threads and processes share. The ETag is the file's size and modification time, and each write
 * moves that time forward.
 */
public final class DirectoryStore implements ObjectStore {
    private static final int MAX_KEY_BYTES = 1024;
    private static final int MAX_NAME_BYTES = 255;
    private static final long COPY_STEP = 16L << 20;

    private final String bucket;
    private final Path folder;
    private final Scratch scratch;
    private final FolderLock lock;
    private final InstantSource clock;
    private final UploadGrants grants;

    public DirectoryStore(LakeFolder lake, String bucket, Scratch scratch, InstantSource clock) {
        this.bucket = bucket;
        this.folder = lake.bucket(bucket);
        this.scratch = scratch;
        this.lock = new FolderLock(lake.own("locks").resolve(bucket));
        this.clock = clock;
        this.grants = new UploadGrants(clock);
    }

    @Override
    public String root() {
        return "local:///" + bucket + "/";
    }

    /** Where the object is, or would be. */
    public Path path(String key) {
        boolean legal = bytes(key) <= MAX_KEY_BYTES && key.indexOf('\0') < 0;
        for (String name : key.split("/", -1)) {
            legal &= !name.isEmpty() && !name.equals(".") && !name.equals("..") && bytes(name) <= MAX_NAME_BYTES;
        }
        if (!legal) {
            throw new RefusedException(
                    ("\"%s\" cannot name an object in a lake's folder. Each part between slashes must"
                                    + " have 1 to %d bytes and be neither . nor .., and the whole at most %d bytes.")
                            .formatted(key, MAX_NAME_BYTES, MAX_KEY_BYTES));
        }
        return folder.resolve(key);
    }

    @Override
    public Optional<ObjectInfo> head(String key) {
        Path path = path(key);
        Path parent = path.resolveSibling("");
        // Asking first spares an absent object an exception. A folder that may not be searched must still raise one.
        if (!Files.exists(path) && (Files.isExecutable(parent) || !Files.isDirectory(parent))) {
            return Optional.empty();
        }
        try {
            return info(key, Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Optional<Content> get(String key) {
        for (Optional<ObjectInfo> found = head(key); found.isPresent(); found = head(key)) {
            String etag = found.get().etag();
            try (InputStream input = read(key, 0, Long.MAX_VALUE, etag)) {
                return Optional.of(new Content(input.readAllBytes(), etag));
            } catch (ObjectGoneException _) {
                // Replaced between the two looks, so look again.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return Optional.empty();
    }

    @Override
    public InputStream read(String key, long start, long end, @Nullable String etag) {
        try {
            FileChannel file = FileChannel.open(path(key));
            // Checked after opening: an ETag never comes back, so one that matches now is the open file's.
            if (head(key)
                    .filter(info -> etag == null || info.etag().equals(etag))
                    .isEmpty()) {
                file.close();
                throw new ObjectGoneException(root() + key);
            }
            return BoundedInputStream.builder()
                    .setInputStream(Channels.newInputStream(file.position(start)))
                    .setMaxCount(Math.max(0, end - start))
                    .get();
        } catch (NoSuchFileException _) {
            throw new ObjectGoneException(root() + key);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<ObjectInfo> list(String prefix) {
        int slash = prefix.lastIndexOf('/');
        List<ObjectInfo> objects = new ArrayList<>();
        Path top = slash < 0 ? folder : path(prefix.substring(0, slash));
        try {
            Files.walkFileTree(top, new Listing(prefix, objects));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        objects.sort(Comparator.comparing(ObjectInfo::key));
        return objects;
    }

    @Override
    public void put(String key, byte[] bytes) {
        write(key, bytes, _ -> true);
    }

    @Override
    public boolean putIfAbsent(String key, byte[] bytes) {
        return write(key, bytes, Optional::isEmpty);
    }

    @Override
    public boolean putIfMatch(String key, byte[] bytes, String etag) {
        return write(
                key,
                bytes,
                current -> current.filter(info -> info.etag().equals(etag)).isPresent());
    }

    @Override
    public ObjectWriter create(String key) {
        return new Draft(key);
    }

    @Override
    public ObjectInfo upload(String key, Path file, LongConsumer progress) {
        try (FileChannel source = FileChannel.open(file);
                Draft draft = new Draft(key)) {
            long done = 0;
            for (long step; (step = copy(source, done, draft.file)) > 0; ) {
                done += step;
                progress.accept(done);
            }
            return draft.commitIf(_ -> true).orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean holds(ObjectInfo object, Path file) {
        return SameBytes.in(path(object.key()), file) && head(object.key()).equals(Optional.of(object));
    }

    @Override
    public String presignPut(String key, long size, Duration validFor) {
        return grants.issue(key, size, validFor);
    }

    public UploadGrants grants() {
        return grants;
    }

    @Override
    public void delete(Collection<String> keys) {
        for (String key : keys) {
            lock.holding(() -> {
                if (head(key).isPresent()) {
                    Files.delete(path(key));
                    removeEmptyFolders(key);
                }
                return key;
            });
        }
    }

    /** The top level stays, since the SQL engine makes folders there without taking the lock. */
    private void removeEmptyFolders(String key) {
        String parent = key;
        do {
            parent = parent.substring(0, Math.max(0, parent.lastIndexOf('/')));
        } while (parent.contains("/") && path(parent).toFile().delete());
    }

    private boolean write(String key, byte[] bytes, Predicate<Optional<ObjectInfo>> condition) {
        try (Draft draft = new Draft(key)) {
            draft.write(bytes);
            return draft.commitIf(condition).isPresent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writing from a mapping takes a third less time than {@code transferTo}, but not every file system can map. */
    private static long copy(FileChannel source, long start, FileChannel target) throws IOException {
        long length = Math.clamp(source.size() - start, 0, COPY_STEP);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mapped;
            try {
                mapped = source.map(READ_ONLY, start, length, arena);
            } catch (IOException _) {
                return source.transferTo(start, length, target);
            }
            return target.write(mapped.asByteBuffer());
        }
    }

    /** {@code Files.createDirectories} finds out by exceptions what is there, which is slow with the lock held. */
    private static void makeFolder(Path folder) throws IOException {
        if (!folder.toFile().mkdirs() && !Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
    }

    private static Optional<ObjectInfo> info(String key, BasicFileAttributes file) {
        if (!file.isRegularFile()) {
            return Optional.empty();
        }
        Instant modified = file.lastModifiedTime().toInstant();
        String etag =
                Long.toHexString(ChronoUnit.MICROS.between(Instant.EPOCH, modified.truncatedTo(ChronoUnit.MICROS)))
                        + "-" + Long.toHexString(file.size());
        return Optional.of(new ObjectInfo(key, file.size(), etag, modified));
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    /** An object on its way in. */
    private final class Draft extends ObjectWriter {
        private final String key;
        private final Path target;
        private final Path path;
        private final FileChannel file;
        private boolean moved;

        Draft(String key) {
            this.key = key;
            this.target = path(key);
            this.path = scratch.newPath();
            this.file = Scratch.create(path);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Channels.newOutputStream(file).write(bytes, offset, length);
        }

        @Override
        public void commit() throws IOException {
            commitIf(_ -> true);
        }

        Optional<ObjectInfo> commitIf(Predicate<Optional<ObjectInfo>> condition) throws IOException {
            if (outlivesPowerLoss()) {
                file.force(false);
            }
            file.close();
            return lock.holding(() -> {
                Optional<ObjectInfo> current = head(key);
                if (!condition.test(current)) {
                    return Optional.empty();
                }
                stampAfter(current.map(ObjectInfo::modified).orElse(Instant.EPOCH));
                makeFolder(target.resolveSibling(""));
                Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
                moved = true;
                return head(key);
            });
        }

        @Override
        public void close() throws IOException {
            file.close();
            if (!moved) {
                Files.deleteIfExists(path);
            }
        }

        /** Uploads and a run's scratch objects are big, and a power loss fails their run in any case. */
        private boolean outlivesPowerLoss() {
            return !bucket.equals("transient") && !key.startsWith(Workspace.FOLDER);
        }

        /** Some file systems round times to whole seconds, hence the growing step. */
        private void stampAfter(Instant previous) throws IOException {
            Instant stamp = clock.instant().truncatedTo(ChronoUnit.MICROS);
            for (long micros = 1; ; micros *= 10) {
                Files.setLastModifiedTime(path, FileTime.from(stamp));
                if (Files.getLastModifiedTime(path).toInstant().isAfter(previous)) {
                    return;
                }
                stamp = previous.plus(micros, ChronoUnit.MICROS);
            }
        }
    }

    private final class Listing extends SimpleFileVisitor<Path> {
        private final String prefix;
        private final List<ObjectInfo> objects;

        Listing(String prefix, List<ObjectInfo> objects) {
            this.prefix = prefix;
            this.objects = objects;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
            String key = folder.relativize(path).toString();
            return key.startsWith(prefix) || prefix.startsWith(key)
                    ? FileVisitResult.CONTINUE
                    : FileVisitResult.SKIP_SUBTREE;
        }

        @Override
        public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
            String key = folder.relativize(path).toString();
            if (key.startsWith(prefix)) {
                info(key, attributes).ifPresent(objects::add);
            }
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
            if (failure instanceof NoSuchFileException) {
                return FileVisitResult.CONTINUE;
            }
            throw failure;
        }
    }
}
