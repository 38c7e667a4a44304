package dev.lakelet.aws;

import dev.lakelet.Parallel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BoundedInputStream;
import software.amazon.awssdk.utils.Md5Utils;

/** A file, cut into the parts in which it goes to S3. They are numbered from 0. */
record FileParts(Path file, long size) {
    private static final long LEAST_BYTES = 16L << 20;

    static FileParts of(Path file) {
        try {
            return new FileParts(file, Files.size(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isSingle() {
        return size <= LEAST_BYTES;
    }

    List<Integer> indexes() {
        return IntStream.range(0, (int) Math.ceilDiv(size, partBytes())).boxed().toList();
    }

    long length(int index) {
        return Math.min(partBytes(), size - index * partBytes());
    }

    InputStream open(int index) {
        try {
            return BoundedInputStream.builder()
                    .setInputStream(
                            Channels.newInputStream(FileChannel.open(file).position(index * partBytes())))
                    .setMaxCount(length(index))
                    .get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The ETag that S3 gives these parts under its own encryption: their MD5, or the MD5 of theirs with their count. */
    String etag() {
        if (isSingle()) {
            return HexFormat.of().formatHex(md5(0));
        }
        ByteArrayOutputStream digests = new ByteArrayOutputStream();
        Parallel.map(indexes(), this::md5).forEach(digests::writeBytes);
        return HexFormat.of().formatHex(Md5Utils.computeMD5Hash(digests.toByteArray())) + "-"
                + indexes().size();
    }

    private byte[] md5(int index) {
        try (InputStream part = open(index)) {
            return Md5Utils.computeMD5Hash(part);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long partBytes() {
        return Math.max(LEAST_BYTES, Math.ceilDiv(size, MultipartUpload.MAX_PARTS));
    }
}
