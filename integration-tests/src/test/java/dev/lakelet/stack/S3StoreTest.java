package dev.lakelet.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.Parallel;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectGoneException;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.ObjectWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

class S3StoreTest {
    private static final byte[] DIGITS = "0123456789".getBytes(UTF_8);

    private final EmulatedStack stack = EmulatedStack.shared();
    private final ObjectStore store = stack.lake(Iam.ADMINISTRATOR).state();

    @AfterEach
    void tidy() {
        stack.gateway.interfere(Gateway.Interference.NONE);
        store.deleteAll("store/");
    }

    @Test
    void keysWithAnyCharacterAreWrittenListedAndDeleted() {
        List<String> keys = List.of("store/a b+c%.sql", "store/ação & <x>.csv");
        keys.forEach(key -> store.put(key, DIGITS));

        assertThat(store.list("store/a")).extracting(ObjectInfo::key).isEqualTo(keys);
        assertThat(store.list("store/a").getFirst().etag())
                .isEqualTo(store.get(keys.getFirst()).orElseThrow().etag())
                .doesNotContain("\"");
        store.delete(keys);
        assertThat(store.head(keys.getLast())).isEmpty();
        assertThat(store.get(keys.getFirst())).isEmpty();
    }

    @Test
    void exactlyOneOfManyConditionalWritersWins() {
        List<Integer> writers = IntStream.range(0, 8).boxed().toList();

        assertThat(Parallel.map(writers, _ -> store.putIfAbsent("store/lock", DIGITS)))
                .containsOnlyOnce(true);
        String etag = store.get("store/lock").orElseThrow().etag();
        assertThat(Parallel.map(writers, writer -> store.putIfMatch("store/lock", new byte[writer], etag)))
                .containsOnlyOnce(true);
        assertThat(store.putIfMatch("store/gone", DIGITS, etag)).isFalse();
    }

    @Test
    void aConditionalWriteThatMeetsAnotherIsAskedAgain() {
        failFirst(2, new ServiceError(409, "ConditionalRequestConflict", "A conflicting operation is in progress"));

        assertThat(store.putIfAbsent("store/lock", DIGITS)).isTrue();
    }

    @Test
    void throttlingIsRetried() {
        failFirst(3, new ServiceError(503, "SlowDown", "Please reduce your request rate"));

        store.put("store/slow", DIGITS);

        assertThat(store.get("store/slow").orElseThrow().bytes()).isEqualTo(DIGITS);
    }

    @Test
    void aRangeEndsWithTheObjectAndIsPinnedToItsEtag() throws IOException {
        store.put("store/digits", DIGITS);
        String etag = store.head("store/digits").orElseThrow().etag();

        assertThat(text(2, 5, etag)).isEqualTo("234");
        assertThat(text(8, 100, null)).isEqualTo("89");
        assertThat(text(7, Long.MAX_VALUE, etag)).isEqualTo("789");
        assertThat(text(4, 4, etag)).isEmpty();
        assertThat(text(10, 20, etag)).isEmpty();
        store.put("store/digits", new byte[10]);
        assertThatThrownBy(() -> text(0, 5, etag)).isInstanceOf(ObjectGoneException.class);
        assertThatThrownBy(() -> store.read("store/none", 0, 5, null)).isInstanceOf(ObjectGoneException.class);
    }

    @Test
    void aReadGoesOnWhereItsConnectionBroke() throws IOException {
        store.put("store/digits", DIGITS);
        stack.gateway.interfere((request, service) -> {
            Reply reply = service.serve(request);
            return new Reply(
                    reply.status(), reply.headers(), Arrays.copyOf(reply.body(), Math.min(2, reply.body().length)));
        });

        assertThat(text(1, 10, null)).isEqualTo("123456789");
    }

    @Test
    void aBigStreamAppearsWholeAtItsCommitOrNotAtAll() throws IOException {
        byte[] bytes = noise(9 << 20);
        try (ObjectWriter kept = store.create("store/kept");
                ObjectWriter abandoned = store.create("store/abandoned")) {
            kept.write(bytes);
            abandoned.write(bytes);
            assertThat(store.list("store/")).isEmpty();
            kept.commit();
        }

        assertThat(store.list("store/")).extracting(ObjectInfo::key).containsExactly("store/kept");
        assertThat(Arrays.mismatch(store.get("store/kept").orElseThrow().bytes(), bytes))
                .isEqualTo(-1);
        assertThat(unfinishedUploads()).isEmpty();
    }

    @Test
    void aBigFileGoesUpInPartsAndAFailedPartIsSentAgain(@TempDir Path folder) throws IOException {
        byte[] bytes = noise(17 << 20);
        List<Long> progress = new ArrayList<>();
        failFirst(1, new ServiceError(500, "InternalError", "Please try again"));

        ObjectInfo object = store.upload("store/big", Files.write(folder.resolve("big"), bytes), progress::add);

        assertThat(object.etag()).endsWith("-2");
        assertThat(progress).isSorted().hasSize(2).endsWith((long) bytes.length);
        assertThat(Arrays.mismatch(store.get("store/big").orElseThrow().bytes(), bytes))
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000, 17 << 20})
    void anObjectIsToldFromAFileThatDiffersInItsLastByte(int size, @TempDir Path folder) throws IOException {
        byte[] bytes = noise(size + 1);
        Path file = Files.write(folder.resolve("file"), bytes);
        ObjectInfo object = store.upload("store/file", file, _ -> {});

        assertThat(store.holds(object, file)).isTrue();
        bytes[size]++;
        assertThat(store.holds(object, Files.write(file, bytes))).isFalse();
    }

    private void failFirst(int puts, ServiceError error) {
        AtomicInteger left = new AtomicInteger(puts);
        stack.gateway.interfere((request, service) -> {
            if (request.method().equals("PUT") && left.getAndDecrement() > 0) {
                throw error;
            }
            return service.serve(request);
        });
    }

    private String text(long start, long end, String etag) throws IOException {
        try (InputStream range = store.read("store/digits", start, end, etag)) {
            return new String(range.readAllBytes(), UTF_8);
        }
    }

    private List<MultipartUpload> unfinishedUploads() {
        return stack.clients(Iam.ADMINISTRATOR)
                .s3()
                .listMultipartUploads(request -> request.bucket(stack.names.bucket(Bucket.STATE)))
                .uploads();
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
