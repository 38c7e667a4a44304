package dev.lakelet.dumps.archive;

import dev.lakelet.dumps.input.ByteSource;
import dev.lakelet.dumps.input.Compression;
import dev.lakelet.dumps.input.ReadDeadline;
import dev.lakelet.dumps.input.UploadStreams;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** How one of pg_dump's archive formats holds the table of contents and the tables' data. */
public abstract sealed class Container implements Closeable permits CustomContainer, TarContainer, DirectoryContainer {
    /**
     * What a member's header said, so that a later function call need not go back to it.
     *
     * @param file the member's name, as the archive spells it
     * @param start the offset of its data
     * @param bytes of its data, or 0 where that is not known
     */
    public record MemberPlace(String file, long start, long bytes) {}

    /** @param data unpacked; it may be opened once */
    record ArchiveMember(String name, MemberPlace place, ByteSource data) {}

    final UploadStreams inputs;
    final ArchiveInput in;

    /** @param source the file that holds the table of contents */
    Container(UploadStreams inputs, ByteSource source) {
        this.inputs = inputs;
        in = new ArchiveInput(source);
    }

    /**
     * Passes whatever lies before the table of contents.
     *
     * @param from where an earlier function call stopped doing so
     * @return where to go on, if time ran out first
     */
    Optional<MemberPlace> seekContents(@Nullable MemberPlace from) throws IOException {
        return Optional.empty();
    }

    /** The table of contents, for the function call that has found it. */
    TableOfContents open() throws IOException {
        return new TableOfContents(in);
    }

    /** Called once the table of contents has been read, in this function call or an earlier one. */
    void start(Compression compression) {}

    /** Goes on at a member that an earlier function call came upon. */
    abstract ArchiveMember resume(MemberPlace place) throws IOException;

    /** The next member, which may be one that is not wanted; empty when there are no more to be found. */
    abstract Optional<ArchiveMember> next(SequencedSet<String> wanted) throws IOException;

    /**
     * Where the members lie that can be read without passing the others, with their packed sizes.
     *
     * @param offsets what the table of contents says of each member
     */
    Map<String, MemberPlace> places(Map<String, Long> offsets) {
        return Map.of();
    }

    /** The same archive for another thread, if it has {@link #places}. */
    Container another(ReadDeadline deadline) {
        throw new UnsupportedOperationException("this archive is read in order");
    }

    /** Passes the rest of the present member, and returns where it ended. */
    long endOfMember() throws IOException {
        return 0;
    }

    /** Passes the present member unread, given its {@linkplain #endOfMember end}. */
    void passMember(long end) throws IOException {}

    /** Reads what is left, so that a checksum at the end of the file is seen. */
    void finish() throws IOException {
        in.transferTo(OutputStream.nullOutputStream());
    }

    @Override
    public final void close() throws IOException {
        in.close();
    }
}
