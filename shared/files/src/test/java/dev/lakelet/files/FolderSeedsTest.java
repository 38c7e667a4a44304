package dev.lakelet.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakelet.definitions.DefinitionFolder;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderSeedsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"name,weight\n,kg\nA,2\n", "name,weight\n,kg\nA,2\nB,3\n", "name,depth\ntext,metres\nA,2\nB,3\n"
            })
    void asksAboutALineOfUnitsAsAnUploadDoes(String csv) {
        FileLake lake = new FileLake();
        FileLoader loader = lake.lake.dryRuns().loader();

        FolderSeeds seeds = new FolderSeeds(
                lake.uploads,
                loader,
                loader.definitions(),
                Map.of("raw_s/t.csv", DefinitionFolder.seedContent(csv.getBytes(UTF_8))));

        assertThat(seeds.problems()).singleElement().asString().contains("a line of units", "`data_from`");
        assertThat(seeds.changed()).isEmpty();
    }
}
