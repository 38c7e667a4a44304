package dev.lakelet.dumps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.RefusedException;
import dev.lakelet.dumps.catalog.Dump;
import dev.lakelet.testing.TestPostgres;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An archive whose bigger tables are unpacked at once must read as it does in order. */
class SideBySideTest {
    private static final int CHUNK = 100_000;

    @TempDir
    private static Path folder;

    private static TestPostgres.Database database;
    private static Map<String, Reading.Table> expected;
    private static byte[] custom;

    @BeforeAll
    static void dump() throws IOException {
        database = TestPostgres.shared().newDatabase().execute("""
                CREATE TABLE a AS SELECT n, md5('a' || n) AS t FROM generate_series(1, 90000) n;
                CREATE TABLE b AS SELECT 1 AS n;
                CREATE TABLE c AS SELECT n, md5('c' || n) || E'\\n\\\\.' AS t FROM generate_series(1, 700) n;
                CREATE TABLE d (n integer);
                CREATE TABLE e AS SELECT n, md5('e' || n) AS t FROM generate_series(1, 6000) n;
                SELECT lo_from_bytea(0, 'large')""");
        expected = Reading.tables(database.dump());
        custom = toFile("-Fc");
    }

    @Test
    void theBiggerTablesOfACustomArchiveEachGetTheirOwnPiece() throws IOException {
        for (byte[] archive : List.of(custom, toFile("-Fc", "-Z0"))) {
            Reading reading = new Reading(CHUNK, CHUNK);
            Dump dump = reading.read(archive);

            assertThat(reading.tables(dump)).isEqualTo(expected);
            assertThat(pieces(dump)).isEqualTo(4);
            assertThat(reading.mostBytesInACall()).isLessThan(archive.length * 3L / 2);
        }
    }

    @Test
    void soDoThoseOfADirectory() throws IOException {
        Path directory = folder.resolve("directory");
        database.dump("-Fd", "--file=" + directory);
        Reading reading = new Reading(CHUNK, CHUNK);

        Dump dump = reading.readFolder(Reading.files(directory));

        assertThat(reading.tables(dump)).isEqualTo(expected);
        assertThat(pieces(dump)).isEqualTo(4);
    }

    @Test
    void anArchiveThatCanOnlyBeReadInOrderGivesTheSameRowsAndFingerprints() throws IOException {
        List<String> hashes = hashes(new Reading(CHUNK, CHUNK).read(custom));

        for (byte[] archive : List.of(database.dump("-Fc"), Packing.GZIP.pack(custom), toFile("-Fc", "--inserts"))) {
            Reading reading = new Reading(CHUNK, CHUNK);
            Dump dump = reading.read(archive);

            assertThat(reading.tables(dump)).isEqualTo(expected);
            assertThat(pieces(dump)).isEqualTo(1);
            assertThat(hashes(dump)).isEqualTo(hashes);
        }
    }

    @Test
    void aTableThatOutlastsItsCallIsReadInOrderAndTheOthersAreKept() {
        Reading reading = new Reading(CHUNK, CHUNK).hurried();

        assertThat(reading.tables(reading.read(custom))).isEqualTo(expected);
        assertThat(reading.openings()).isGreaterThan(6);
    }

    @Test
    void damageIsNamedWithItsTable() {
        byte[] flipped = custom.clone();
        flipped[custom.length - 20_000] ^= 1;

        for (byte[] archive : List.of(flipped, Arrays.copyOf(custom, custom.length - 20_000))) {
            assertThatThrownBy(() -> new Reading(CHUNK, CHUNK).read(archive))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("table public.e");
        }
    }

    @Test
    void offsetsThatLeadToOtherTablesAreNotFollowed() {
        ByteBuffer archive = ByteBuffer.wrap(custom.clone()).order(ByteOrder.LITTLE_ENDIAN);
        int[] offsets = placesOfOffsets(archive);
        long first = archive.getLong(offsets[0]);
        archive.putLong(offsets[0], archive.getLong(offsets[4])).putLong(offsets[4], first);
        Reading reading = new Reading(CHUNK, CHUNK);

        assertThat(reading.tables(reading.read(archive.array()))).isEqualTo(expected);
    }

    @Test
    void dataThatManyTablesClaimIsNotUnpackedForEach() {
        ByteBuffer archive = ByteBuffer.wrap(custom.clone()).order(ByteOrder.LITTLE_ENDIAN);
        int[] offsets = placesOfOffsets(archive);
        long biggest = archive.getLong(offsets[0]);
        Arrays.stream(offsets).forEach(at -> archive.putLong(at, biggest));
        Reading reading = new Reading(CHUNK, CHUNK);

        assertThat(reading.tables(reading.read(archive.array()))).isEqualTo(expected);
        assertThat(reading.mostBytesInACall()).isLessThan(custom.length * 3L / 2);
    }

    @Test
    void aTableIsNotUnpackedBeyondWhereTheNextIsSaidToStart() {
        ByteBuffer archive = ByteBuffer.wrap(custom.clone()).order(ByteOrder.LITTLE_ENDIAN);
        int[] offsets = placesOfOffsets(archive);
        archive.putLong(offsets[1], archive.getLong(offsets[0]) + CHUNK);
        Reading reading = new Reading(CHUNK, CHUNK);

        Dump dump = reading.read(archive.array());

        assertThat(reading.tables(dump)).isEqualTo(expected);
        String readInOrder = dump.tables().get(1).extents().getFirst().key();
        assertThat(dump.tables().getFirst().extents())
                .extracting(Dump.Extent::key)
                .containsOnly(readInOrder);
    }

    /** Where the table of contents holds each table's offset. */
    private static int[] placesOfOffsets(ByteBuffer archive) {
        int[] places = IntStream.range(1, 5000)
                .filter(at -> archive.get(at - 1) == 2 && startsATable(archive, archive.getLong(at)))
                .toArray();
        assertThat(places).hasSize(5);
        return places;
    }

    private static boolean startsATable(ByteBuffer archive, long offset) {
        return offset > 100 && offset < archive.capacity() && archive.getShort((int) offset) == 1;
    }

    /** Only an archive that was written to a file says where its tables are. */
    private static byte[] toFile(String... options) throws IOException {
        Path file = folder.resolve("archive");
        String[] all = Arrays.copyOf(options, options.length + 1);
        all[options.length] = "--file=" + file;
        database.dump(all);
        return Files.readAllBytes(file);
    }

    private static long pieces(Dump dump) {
        return dump.tables().stream()
                .flatMap(table -> table.extents().stream())
                .map(Dump.Extent::key)
                .distinct()
                .count();
    }

    private static List<String> hashes(Dump dump) {
        return dump.tables().stream().map(Dump.Table::dataHash).toList();
    }
}
