package dev.lakelet.local;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/**
 * Loads one row into a lake that is then thrown away. A process's first load spends a fifth of a second on starting its
 * libraries, and this lets an idle core do so while the other copies a big dump.
 */
final class LoadRehearsal {
    private static final String DUMP = """
            --
            -- PostgreSQL database dump
            --

            CREATE TABLE public.t (id bigint, note text);
            COPY public.t (id, note) FROM stdin;
            1\ta
            \\.

            --
            -- PostgreSQL database dump complete
            --
            """;

    private LoadRehearsal() {}

    static void in(Path folder) {
        try (LocalLake scratch = LocalLake.open(folder)) {
            load(scratch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    /** Returns the run's id, once it has ended. */
    static String load(LocalLake lake) throws IOException {
        InputStream dump = new ByteArrayInputStream(DUMP.getBytes(StandardCharsets.UTF_8));
        String run = lake.lake().dumpUploads().sendDump(dump, "rehearsal", "rehearsal", false, _ -> {});
        lake.services().awaitIdle();
        return run;
    }
}
