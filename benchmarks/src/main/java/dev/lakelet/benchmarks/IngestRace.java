package dev.lakelet.benchmarks;

import dev.lakelet.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Races {@code lakelet ingest}, as a whole command, against other ways to get a dump's rows into files. It runs from the
 * root of a checkout. Arguments: the scale (20), how many rounds to take the median of (3), and a folder in which to
 * keep the dumps between races.
 */
public final class IngestRace {
    private static final Path HERE = Path.of("benchmarks", "ingest");
    private static final int SMALL_TABLES = 800;
    private static final double MB = 1e6;

    private enum Form {
        PLAIN(".sql", "-Fp"),
        CUSTOM(".dump", "-Fc"),
        GZIP(".sql.gz", "-Z6");

        final String ending;
        final String option;

        Form(String ending, String option) {
            this.ending = ending;
            this.option = option;
        }

        Path beside(Path plain) {
            return plain.resolveSibling(PathUtils.getBaseName(plain) + ending);
        }
    }

    private final TestPostgres postgres;
    private final Path data;
    private final Path scratch;
    private final int rounds;

    private IngestRace(TestPostgres postgres, Path data, int rounds) throws IOException {
        this.postgres = postgres;
        this.data = Files.createDirectories(data);
        this.scratch = Files.createTempDirectory(data, "scratch");
        this.rounds = rounds;
    }

    public static void main(String[] arguments) throws Exception {
        double scale = arguments.length > 0 ? Double.parseDouble(arguments[0]) : 20;
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3;
        Path data = Path.of(arguments.length > 2 ? arguments[2] : "benchmarks/target/dumps");
        try (TestPostgres postgres = TestPostgres.start()) {
            IngestRace race = new IngestRace(postgres, data.toAbsolutePath(), rounds);
            try {
                race.run(scale);
            } finally {
                PathUtils.deleteDirectory(race.scratch);
            }
        }
    }

    private void run(double scale) throws Exception {
        Path big = dump("scale-" + scale, "big-tables.sql", "scale=" + scale, Form.values());
        Path tenth = dump("scale-" + scale / 10, "big-tables.sql", "scale=" + scale / 10, Form.PLAIN);
        Path small = dump("small-tables", "small-tables.sql", "tables=" + SMALL_TABLES, Form.PLAIN);
        // The first command in a checkout builds it.
        ingest(tenth, fresh("lake"));
        print(
                "%s, %d cores, median of %d",
                System.getProperty("os.arch"), Runtime.getRuntime().availableProcessors(), rounds);
        raceSmallTables(small);
        Measured lakelet = raceDuckDb(big, tenth);
        raceSlowPeers(big, lakelet);
    }

    private void raceSmallTables(Path dump) throws Exception {
        List<Measured> loads = new ArrayList<>();
        List<Measured> restores = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            // Not one folder made anew: ext4 is slow to make files just after thousands were deleted.
            loads.add(ingest(dump, fresh("small-" + round)));
            TestPostgres.Database database = postgres.newDatabase();
            restores.add(Measured.work(() -> database.psql("-f", dump.toString())));
        }
        double load = Measured.median(loads).seconds();
        double restore = Measured.median(restores).seconds();
        print("%n%d tables of 100 rows", SMALL_TABLES);
        print("  lakelet ingest            %6.1f s", load);
        print("  psql restore              %6.1f s   Lakelet takes %.2f times as long", restore, load / restore);
    }

    private Measured raceDuckDb(Path dump, Path tenth) throws Exception {
        List<Measured> firsts = new ArrayList<>();
        List<Measured> repeats = new ArrayList<>();
        List<Measured> resends = new ArrayList<>();
        List<Measured> tenths = new ArrayList<>();
        List<DuckDbProcess> ducks = new ArrayList<>();
        Map<Form, List<Measured>> packed = new EnumMap<>(Form.class);
        Path lake = scratch.resolve("lake");
        try (DuckDbPeer duckDb = new DuckDbPeer(dump, fresh("peer"))) {
            for (int round = 0; round < rounds; round++) {
                tenths.add(ingest(tenth, fresh("lake")));
                ducks.add(duckDb.convert());
                for (Form form : List.of(Form.CUSTOM, Form.GZIP)) {
                    packed.computeIfAbsent(form, _ -> new ArrayList<>()).add(ingest(form.beside(dump), fresh("lake")));
                    if (round == 0) {
                        duckDb.requireSameAs(lake.resolve("raw/raw_bench"));
                    }
                }
                firsts.add(ingest(dump, fresh("lake")));
                repeats.add(ingest(dump, lake));
                // Two dumps differ in their \restrict line at least, so a new one finds no earlier upload to stand for
                // it.
                PathUtils.deleteDirectory(lake.resolve("transient/postgres"));
                resends.add(ingest(dump, lake));
            }
            long rows = duckDb.requireSameAs(lake.resolve("raw/raw_bench"));
            Measured first = Measured.median(firsts);
            DuckDbProcess duck = DuckDbProcess.median(ducks);
            double repeat = Measured.median(repeats).seconds();
            double resend = Measured.median(resends).seconds();
            double bytes = parquetBytes(lake.resolve("raw"));
            double tenthPeak = (double) Measured.median(tenths).peakBytes();
            print("%n%.0f MB, %,d rows", Files.size(dump) / MB, rows);
            print(
                    "  lakelet ingest            %6.1f s   %.1f CPU seconds, %,.0f rows for each",
                    first.seconds(), first.cpuSeconds(), rows / first.cpuSeconds());
            print("  the same dump again       %6.1f s   %.2f of the first load", repeat, repeat / first.seconds());
            print("  a new dump, the same rows %6.1f s   %.2f of the first load", resend, resend / first.seconds());
            print(
                    "  peak memory               %6.0f MB  %.2f times that for a tenth of the rows",
                    first.peakBytes() / MB, first.peakBytes() / tenthPeak);
            print(
                    "  Parquet                   %6.0f MB  %.2f times DuckDB's %.0f MB",
                    bytes / MB, bytes / duckDb.bytes(), duckDb.bytes() / MB);
            print("  DuckDB read_csv           %s", duck.describe());
            print("  lakelet ingest of %-7s %6.2f s   %s", Form.PLAIN.ending, first.seconds(), duck.against(first));
            packed.forEach((form, loads) -> {
                Measured load = Measured.median(loads);
                print(
                        "  lakelet ingest of %-7s %6.2f s   %s; %.1f CPU seconds, %.0f MB of memory",
                        form.ending, load.seconds(), duck.against(load), load.cpuSeconds(), load.peakBytes() / MB);
            });
            return first;
        }
    }

    /** These take long enough for one round to do. */
    private void raceSlowPeers(Path dump, Measured lakelet) throws Exception {
        String script = HERE.resolve("to_json_lines.py").toString();
        double python = Measured.command(
                        "python3", script, dump.toString(), fresh("peer").toString())
                .seconds();
        print(
                "  Python to JSON lines      %6.1f s   Lakelet is %.1f times as fast",
                python, python / lakelet.seconds());
        TestPostgres.Database database = postgres.newDatabase();
        Path exports = fresh("peer");
        double restore = Measured.work(() -> {
                    database.psql("-f", dump.toString());
                    for (String table : DuckDbPeer.TABLES.keySet()) {
                        database.psql(
                                "-c",
                                "COPY " + table + " TO STDOUT CSV",
                                "-o",
                                exports.resolve(table).toString());
                    }
                })
                .seconds();
        print(
                "  psql restore, then export %6.1f s   Lakelet is %.1f times as fast",
                restore, restore / lakelet.seconds());
    }

    private static Measured ingest(Path dump, Path lake) throws IOException, InterruptedException {
        return Measured.command("./lakelet", "--lake", lake.toString(), "ingest", dump.toString(), "--source", "bench");
    }

    /** Returns the plain form. */
    private Path dump(String name, String script, String variable, Form... forms) throws IOException {
        Path dump = data.resolve(name + Form.PLAIN.ending);
        if (!Stream.of(forms).map(form -> form.beside(dump)).allMatch(Files::exists)) {
            System.err.println("Making " + dump);
            TestPostgres.Database database = postgres.newDatabase();
            database.psql("-v", variable, "-f", HERE.resolve(script).toString());
            for (Form form : forms) {
                Path draft = scratch.resolve("draft");
                database.dump("--no-owner", form.option, "--file=" + draft);
                Files.move(draft, form.beside(dump), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        return dump;
    }

    private Path fresh(String name) throws IOException {
        Path folder = scratch.resolve(name);
        if (Files.exists(folder)) {
            PathUtils.deleteDirectory(folder);
        }
        return Files.createDirectories(folder);
    }

    private static double parquetBytes(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".parquet"))
                    .mapToDouble(file -> (double) file.toFile().length())
                    .sum();
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be this module's only use of Error Prone's jar
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
