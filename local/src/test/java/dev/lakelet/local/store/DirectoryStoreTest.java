package dev.lakelet.local.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.Parallel;
import dev.lakelet.RefusedException;
import dev.lakelet.storage.ObjectGoneException;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.ObjectWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectoryStoreTest {
    private static final int INCREMENTS = 100;

    private LakeFolder folder;
    private Scratch scratch;
    private DirectoryStore store;

    /** The rival process of one test. */
    public static void main(String[] arguments) {
        LakeFolder folder = LakeFolder.create(Path.of(arguments[0]));
        increment(new DirectoryStore(folder, "state", new Scratch(folder), InstantSource.system()));
    }

    @BeforeEach
    void open(@TempDir Path directory) {
        folder = LakeFolder.create(directory.resolve("lake"));
        scratch = new Scratch(folder);
        store = new DirectoryStore(
                folder, "state", scratch, InstantSource.fixed(Instant.parse("2026-01-01T00:00:00Z")));
    }

    @AfterEach
    void close() {
        scratch.close();
    }

    @Test
    void anObjectAppearsWholeOrNotAtAll() throws IOException {
        try (ObjectWriter kept = store.create("a/kept");
                ObjectWriter dropped = store.create("a/dropped")) {
            kept.write("abc".getBytes(UTF_8));
            dropped.write(1);
            assertThat(store.list("")).isEmpty();
            kept.commit();
        }
        assertThat(store.list("")).extracting(ObjectInfo::key).containsExactly("a/kept");
        assertThat(scratch.newPath().getParent().toFile().list()).containsExactly("alive");
    }

    @Test
    void aWriteOfTheSameSizeAtTheSameInstantChangesTheEtag() {
        assertThat(store.putIfAbsent("key", new byte[] {1})).isTrue();
        String first = store.head("key").orElseThrow().etag();

        assertThat(store.putIfAbsent("key", new byte[] {2})).isFalse();
        assertThat(store.putIfMatch("key", new byte[] {3}, first)).isTrue();
        assertThat(store.putIfMatch("key", new byte[] {4}, first)).isFalse();
        assertThat(store.putIfMatch("other", new byte[] {5}, first)).isFalse();

        assertThat(store.get("key").orElseThrow().bytes()).containsExactly(3);
        assertThatThrownBy(() -> store.read("key", 0, 1, first))
                .isInstanceOf(ObjectGoneException.class)
                .hasMessageContaining("local:///state/key");
    }

    @Test
    void readsRangesOfAnUploadThatLaterChangesToItsFileDoNotTouch() throws IOException {
        Path file = Files.writeString(folder.root().resolveSibling("file"), "0123456789");
        ObjectInfo object = store.upload("up/file", file, _ -> {});
        Files.writeString(file, "changed");

        try (InputStream middle = store.read("up/file", 2, 5, object.etag());
                InputStream tail = store.read("up/file", 8, 100, null)) {
            assertThat(middle).hasContent("234");
            assertThat(tail).hasContent("89");
        }
    }

    @Test
    void anObjectIsToldFromAFileThatDiffersInOneByteAnywhere() throws IOException {
        byte[] bytes = new byte[(16 << 20) + 5];
        Path file = Files.write(folder.root().resolveSibling("file"), bytes);
        ObjectInfo object = store.upload("up/file", file, _ -> {});
        assertThat(store.holds(object, file)).isTrue();

        for (int at : new int[] {0, 128 << 10, (16 << 20) - 1, 16 << 20, bytes.length - 1}) {
            byte[] other = bytes.clone();
            other[at]++;
            assertThat(store.holds(object, Files.write(file, other)))
                    .as("byte %d", at)
                    .isFalse();
        }
        assertThat(store.holds(object, Files.write(file, new byte[bytes.length + 1])))
                .isFalse();
        store.upload("up/file", file, _ -> {});
        assertThat(store.holds(object, file)).as("once replaced").isFalse();
        store.delete(List.of("up/file"));
        assertThat(store.holds(object, file)).as("once gone").isFalse();
    }

    @Test
    void listsByPrefixInKeyOrderAndLeavesNoEmptyFolders() {
        List.of("w/ab/2", "w/a/1", "w/a.json", "w/b/1", "x").forEach(key -> store.put(key, new byte[0]));

        assertThat(store.list("w/a")).extracting(ObjectInfo::key).containsExactly("w/a.json", "w/a/1", "w/ab/2");
        assertThat(store.list("nothing/here/")).isEmpty();
        assertThat(store.head("w/a")).isEmpty();
        assertThat(store.head("x/below")).isEmpty();

        store.deleteAll("w/");
        assertThat(folder.bucket("state").resolve("w")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside", "a/../../outside", "/absolute", "a//b", "a/./b", "", "a/", "nul\0"})
    void aKeyCannotLeaveItsBucket(String key) {
        assertThatThrownBy(() -> store.put(key, new byte[0]))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("cannot name an object");
    }

    @Test
    void noIncrementIsLostAmongThreadsAndProcesses() throws IOException, InterruptedException {
        store.put("counter", "0".getBytes(UTF_8));
        Process rival = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        folder.root().toString())
                .start();
        Awaitility.await()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofMinutes(1))
                .until(() -> store.get("counter").orElseThrow().bytes()[0] != '0');

        Parallel.forEach(List.of(1, 2, 3), _ -> increment(store));

        assertThat(rival.waitFor()).isZero();
        assertThat(store.get("counter").orElseThrow().bytes()).asString(UTF_8).isEqualTo("" + 4 * INCREMENTS);
        assertThat(scratch.abandoned()).as("the rival, which did not clean up").hasSize(1);
    }

    private static void increment(ObjectStore store) {
        for (int done = 0; done < INCREMENTS; ) {
            ObjectStore.Content seen = store.get("counter").orElseThrow();
            int next = Integer.parseInt(new String(seen.bytes(), UTF_8)) + 1;
            done += store.putIfMatch("counter", Integer.toString(next).getBytes(UTF_8), seen.etag()) ? 1 : 0;
        }
    }
}
