package dev.lakelet.dumps.input;

import dev.lakelet.runs.Workspace;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Opens uploads for one function call, and refuses one that unpacks to far more than its size. */
public final class UploadStreams {
    @FunctionalInterface
    private interface Opener {
        InputStream open() throws IOException;
    }

    /** Opens a stream at the place where a tracker starts. */
    @FunctionalInterface
    public interface Decoder {
        InputStream open(LandmarkTracker tracker) throws IOException;
    }

    private final ObjectStore store;
    private final ReadDeadline deadline;
    private final Landmarks landmarks;
    private final @Nullable Workspace work;
    private long fetched;
    private long unpacked;

    public UploadStreams(ObjectStore store, ReadDeadline deadline, Landmarks landmarks, @Nullable Workspace work) {
        this.store = store;
        this.deadline = deadline;
        this.landmarks = landmarks;
        this.work = work;
    }

    /** Leaves no landmarks, for reading that ends within this function call. */
    public static UploadStreams unmarked(ObjectStore store, InstantSource clock) {
        return new UploadStreams(store, ReadDeadline.unhurried(clock), new Landmarks(), null);
    }

    /** For another thread, whose reading ends within this function call. */
    public UploadStreams another(ReadDeadline pace) {
        return new UploadStreams(store, pace, new Landmarks(), null);
    }

    /** The store's failures are thrown unchecked, so that they are retried and never blamed on the dump. */
    public ByteSource object(ObjectInfo object) {
        return offset -> new Fetched(object, offset);
    }

    /** @param name tells this stream from others in the same layer */
    public ByteSource unpack(StreamLayer layer, String name, Compression compression, ByteSource packed) {
        if (compression == Compression.NONE) {
            return packed;
        }
        return resumable(layer, name, tracker -> {
            InputStream in = packed.open(tracker.packedOffset());
            return closingOnFailure(in, () -> new Unpacked(compression.unpack(in, tracker)));
        });
    }

    /** @param charset one of the two byte orders of UTF-16 */
    public ByteSource toUtf8(String name, Charset charset, ByteSource wide) {
        return resumable(
                StreamLayer.UTF_16,
                name,
                tracker -> new Utf16Input(wide.open(tracker.packedOffset()), charset, tracker));
    }

    /** Reaches an offset from the last landmark before it, so that a stream which has landmarks can be of any size. */
    public ByteSource resumable(StreamLayer layer, String name, Decoder decoder) {
        return offset -> {
            LandmarkTracker tracker = work == null
                    ? LandmarkTracker.unmarked()
                    : new LandmarkTracker(
                            landmarks.before(layer, name, offset).orElse(null),
                            deadline.stride(),
                            landmark -> landmarks.add(layer, name, landmark),
                            work);
            InputStream in = decoder.open(tracker);
            return closingOnFailure(in, () -> drop(in, offset - tracker.offset()));
        };
    }

    private InputStream drop(InputStream in, long count) throws IOException {
        byte[] dropped = new byte[(int) Math.min(count, DumpLimits.MIB)];
        for (long left = count; left > 0; left -= dropped.length) {
            int length = (int) Math.min(left, dropped.length);
            if (in.readNBytes(dropped, 0, length) < length) {
                throw new EOFException();
            }
            deadline.checkCatchingUp();
        }
        return in;
    }

    private static InputStream closingOnFailure(InputStream in, Opener rest) throws IOException {
        try {
            return rest.open();
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    private final class Fetched extends BlockInput {
        private final ObjectInfo object;
        private long position;
        private @Nullable InputStream in;

        Fetched(ObjectInfo object, long position) {
            this.object = object;
            this.position = position;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) {
            if (position >= object.size()) {
                return -1;
            }
            try {
                if (in == null) {
                    in = store.read(object.key(), position, object.size(), object.etag());
                }
                int count = in.read(bytes, offset, length);
                fetched += Math.max(count, 0);
                position += Math.max(count, 0);
                return count;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public long skip(long count) throws IOException {
            if (count <= LineReader.SHORT_GAP) {
                return super.skip(count);
            }
            close();
            long skipped = Math.clamp(object.size() - position, 0, count);
            position += skipped;
            return skipped;
        }

        @Override
        public void close() {
            try {
                if (in != null) {
                    in.close();
                    in = null;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final class Unpacked extends BlockInput {
        private final InputStream in;

        Unpacked(InputStream in) {
            this.in = in;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            unpacked += Math.max(count, 0);
            if (unpacked > DumpLimits.FREELY_UNPACKED_BYTES + fetched * DumpLimits.COMPRESSION_RATIO) {
                throw new BadDumpException("the file unpacks to more than the limit of " + DumpLimits.COMPRESSION_RATIO
                        + " times its size. If that is right, send it uncompressed.");
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
