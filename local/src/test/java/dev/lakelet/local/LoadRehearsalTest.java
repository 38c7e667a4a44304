package dev.lakelet.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.runs.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadRehearsalTest {
    @TempDir
    private Path folder;

    @Test
    void itsLoadGoesThroughEveryStep() throws IOException {
        try (LocalLake lake = LocalLake.open(folder)) {
            String run = LoadRehearsal.load(lake);

            assertThat(lake.lake().runs().get(run).status()).isEqualTo(Run.Status.SUCCEEDED);
        }
    }

    @Test
    void itLeavesNothingInTheLake() throws IOException {
        try (LocalLake lake = LocalLake.open(folder)) {
            lake.rehearseLoad();
        }

        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files)
                    .noneMatch(file -> file.toString().contains("rehearsal")
                            || file.toString().contains("processes/"));
        }
    }
}
