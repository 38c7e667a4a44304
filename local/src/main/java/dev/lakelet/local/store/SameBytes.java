package dev.lakelet.local.store;

import static java.nio.channels.FileChannel.MapMode.READ_ONLY;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.LongStream;

/** Compares two big files on every core, which {@code Files.mismatch} does on one, 8 KiB at a time. */
final class SameBytes {
    private static final long RANGE = 16L << 20;

    private SameBytes() {}

    static boolean in(Path first, Path second) {
        try (FileChannel one = FileChannel.open(first);
                FileChannel other = FileChannel.open(second)) {
            long size = one.size();
            return size == other.size()
                    && LongStream.range(0, Math.ceilDiv(size, RANGE))
                            .parallel()
                            .allMatch(
                                    range -> inRange(one, other, range * RANGE, Math.min(RANGE, size - range * RANGE)));
        } catch (NoSuchFileException _) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean inRange(FileChannel one, FileChannel other, long start, long length) {
        try (Arena arena = Arena.ofConfined()) {
            return one.map(READ_ONLY, start, length, arena).mismatch(other.map(READ_ONLY, start, length, arena)) < 0;
        } catch (InternalError _) {
            // How Java reports a mapped file that was cut short meanwhile.
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
