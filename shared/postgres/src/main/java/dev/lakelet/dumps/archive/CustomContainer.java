package dev.lakelet.dumps.archive;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.lakelet.dumps.input.BadDumpException;
import dev.lakelet.dumps.input.BlockInput;
import dev.lakelet.dumps.input.ByteSource;
import dev.lakelet.dumps.input.Compression;
import dev.lakelet.dumps.input.LandmarkTracker;
import dev.lakelet.dumps.input.ReadDeadline;
import dev.lakelet.dumps.input.StreamLayer;
import dev.lakelet.dumps.input.UploadStreams;
import dev.lakelet.storage.ObjectInfo;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** {@code pg_dump -Fc}: the table of contents, then a numbered block for each table, packed and cut into chunks. */
public final class CustomContainer extends Container {
    private static final int TABLE_BLOCK = 1;
    private static final int LARGE_OBJECTS_BLOCK = 3;
    /** One block may hold all large objects, so each counts as a member, named by this and the block's number. */
    private static final String LARGE_OBJECT = "a large object of ";

    private static final int BLOCK_HEADER_BYTES = 2 + ArchiveInput.INTEGER_BYTES;

    private final @Nullable ObjectInfo file;
    private InputStream block = InputStream.nullInputStream();
    private String current = "";
    private Compression compression = Compression.NONE;

    /** @param file the upload, unless the archive has been packed again as a whole */
    public CustomContainer(UploadStreams inputs, ByteSource source, @Nullable ObjectInfo file) {
        super(inputs, source);
        this.file = file;
    }

    /** No two overlap, so whatever a damaged table of contents says, no byte is unpacked for more than one table. */
    @Override
    Map<String, MemberPlace> places(Map<String, Long> offsets) {
        if (file == null) {
            return Map.of();
        }
        NavigableSet<Long> borders = new TreeSet<>(offsets.values());
        borders.add(file.size());
        Multiset<Long> claims = HashMultiset.create(offsets.values());
        Map<String, MemberPlace> places = new HashMap<>();
        offsets.forEach((name, offset) -> {
            Long end = borders.higher(offset);
            if (offset > 0 && end != null && claims.count(offset) == 1) {
                long start = offset + BLOCK_HEADER_BYTES;
                places.put(name, new MemberPlace(name, start, end - start));
            }
        });
        return places;
    }

    @Override
    Container another(ReadDeadline deadline) {
        UploadStreams own = inputs.another(deadline);
        return new CustomContainer(own, own.object(Objects.requireNonNull(file)), file);
    }

    @Override
    long endOfMember() throws IOException {
        block.transferTo(OutputStream.nullOutputStream());
        return in.offset();
    }

    @Override
    void passMember(long end) throws IOException {
        block = InputStream.nullInputStream();
        in.seek(end);
    }

    @Override
    void start(Compression packing) {
        compression = packing;
    }

    @Override
    ArchiveMember resume(MemberPlace place) throws IOException {
        in.seek(place.start());
        if (place.bytes() > 0) {
            in.limit(place.start() + place.bytes());
        }
        return member(place.file());
    }

    @Override
    Optional<ArchiveMember> next(SequencedSet<String> wanted) throws IOException {
        long position = endOfMember();
        if (current.startsWith(LARGE_OBJECT)) {
            return Optional.of(largeObject(current.substring(LARGE_OBJECT.length())));
        }

        int kind = wanted.isEmpty() ? -1 : in.read();
        if (kind < 0) {
            return Optional.empty();
        }
        String number = Integer.toString(in.readInteger());
        if (kind == LARGE_OBJECTS_BLOCK) {
            return Optional.of(largeObject(number));
        } else if (kind == TABLE_BLOCK && wanted.contains(number)) {
            return Optional.of(member(number));
        }
        throw BadDumpException.damaged("no block that the archive lists starts at byte " + position);
    }

    /** The list ends with a zero, which reads as a member without chunks and stands for the block as a whole. */
    private ArchiveMember largeObject(String number) throws IOException {
        if (in.peekZero()) {
            return member(number);
        }
        in.readInteger();
        return member(LARGE_OBJECT + number);
    }

    private ArchiveMember member(String name) {
        long start = in.offset();
        current = name;
        block = new ChunkedData(LandmarkTracker.unmarked());
        ByteSource packed = inputs.resumable(StreamLayer.CHUNKS, name, tracker -> {
            in.seek(Math.max(start, tracker.packedOffset()));
            block = new ChunkedData(tracker);
            return block;
        });
        return new ArchiveMember(
                name, new MemberPlace(name, start, 0), inputs.unpack(StreamLayer.MEMBER, name, compression, packed));
    }

    /** Each chunk has its length before it, and an empty one is the last. */
    private final class ChunkedData extends BlockInput {
        private final LandmarkTracker tracker;
        private long passed;
        private int left;
        private boolean ended;

        ChunkedData(LandmarkTracker tracker) {
            this.tracker = tracker;
            passed = tracker.offset();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int total = 0;
            while (total < length && hasMore()) {
                int count = in.readSome(bytes, offset + total, Math.min(length - total, left));
                left -= count;
                total += count;
                passed += count;
            }
            return total == 0 && ended ? -1 : total;
        }

        private boolean hasMore() throws IOException {
            if (left == 0 && !ended) {
                if (tracker.isDue(passed)) {
                    tracker.mark(in.offset(), passed);
                }
                left = in.readInteger();
                ended = left == 0;
            }
            if (left < 0) {
                throw BadDumpException.damaged("a length in the archive is negative");
            }
            return !ended;
        }
    }
}
