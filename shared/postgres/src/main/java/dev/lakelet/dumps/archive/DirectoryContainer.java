package dev.lakelet.dumps.archive;

import dev.lakelet.dumps.input.Compression;
import dev.lakelet.dumps.input.ReadDeadline;
import dev.lakelet.dumps.input.StreamLayer;
import dev.lakelet.dumps.input.UploadStreams;
import dev.lakelet.storage.ObjectInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;

/** {@code pg_dump -Fd}: toc.dat, and beside it a file for each table. */
public final class DirectoryContainer extends Container {
    private final ObjectInfo toc;
    private final Map<String, ObjectInfo> files;

    /** @param files by the names that the table of contents has for them */
    public DirectoryContainer(UploadStreams inputs, ObjectInfo toc, Map<String, ObjectInfo> files) {
        super(inputs, inputs.object(toc));
        this.toc = toc;
        this.files = files;
    }

    @Override
    Map<String, MemberPlace> places(Map<String, Long> offsets) {
        Map<String, MemberPlace> places = new HashMap<>();
        files.forEach((name, file) -> places.put(name, new MemberPlace(name, 0, file.size())));
        return places;
    }

    @Override
    Container another(ReadDeadline deadline) {
        return new DirectoryContainer(inputs.another(deadline), toc, files);
    }

    @Override
    ArchiveMember resume(MemberPlace place) {
        ObjectInfo object = Objects.requireNonNull(files.get(place.file()));
        Compression compression =
                ArchiveFile.named(ArchiveFile.baseName(object.key())).compression();
        return new ArchiveMember(
                place.file(),
                place,
                inputs.unpack(StreamLayer.MEMBER, object.key(), compression, inputs.object(object)));
    }

    @Override
    Optional<ArchiveMember> next(SequencedSet<String> wanted) {
        return wanted.stream().findFirst().filter(files::containsKey).map(name -> resume(new MemberPlace(name, 0, 0)));
    }

    @Override
    void finish() {
        // Each file has been read to its end.
    }
}
