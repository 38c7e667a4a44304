package dev.lakelet.benchmarks;

import dev.lakelet.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Races {@code lakelet ingest} of a CSV file and of JSON lines, as a whole command, against DuckDB turning the same file
 * into zstd Parquet. Neither is told the types. It runs from the root of a checkout. Arguments: the scale (9), how many
 * rounds to take the median of (3), and a folder in which to keep the files between races.
 */
public final class FileRace {
    private static final double MB = 1e6;
    private static final int ROWS_IN_A_SCALE = 400_000;

    /** @param share how many of the table's rows give a file of the same size in any format */
    private record Format(String extension, String reader, String export, double share) {}

    private static final List<Format> FORMATS = List.of(
            new Format(
                    "csv",
                    "read_csv",
                    "COPY (SELECT * FROM payments WHERE id <= %d) TO STDOUT (FORMAT csv, HEADER)",
                    1),
            new Format(
                    "jsonl",
                    "read_json",
                    "COPY (SELECT row_to_json(p) FROM payments p WHERE id <= %d) TO STDOUT",
                    0.46));

    private final Path scratch;
    private final int rounds;

    private FileRace(Path scratch, int rounds) {
        this.scratch = scratch;
        this.rounds = rounds;
    }

    public static void main(String[] arguments) throws Exception {
        double scale = arguments.length > 0 ? Double.parseDouble(arguments[0]) : 9;
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3;
        Path data = Files.createDirectories(Path.of(arguments.length > 2 ? arguments[2] : "benchmarks/target/files"))
                .toAbsolutePath();
        if (!Files.exists(file(data, scale / 10, FORMATS.getLast()))) {
            export(data, scale);
        }
        FileRace race = new FileRace(Files.createTempDirectory(data, "scratch"), rounds);
        try {
            // The first command in a checkout builds it.
            race.ingest(file(data, scale / 10, FORMATS.getFirst()));
            System.out.printf(
                    Locale.ROOT,
                    "%s, %d cores, median of %d%n",
                    System.getProperty("os.arch"),
                    Runtime.getRuntime().availableProcessors(),
                    rounds);
            for (Format format : FORMATS) {
                race.run(format, file(data, scale, format), file(data, scale / 10, format));
            }
        } finally {
            PathUtils.deleteDirectory(race.scratch);
        }
    }

    private static void export(Path data, double scale) throws Exception {
        try (TestPostgres postgres = TestPostgres.start()) {
            TestPostgres.Database database = postgres.newDatabase();
            database.psql("-v", "scale=" + scale, "-f", "benchmarks/ingest/big-tables.sql");
            for (double size : List.of(scale, scale / 10)) {
                for (Format format : FORMATS) {
                    long rows = Math.round(size * format.share() * ROWS_IN_A_SCALE);
                    database.psql(
                            "-c",
                            format.export().formatted(rows),
                            "-o",
                            file(data, size, format).toString());
                }
            }
        }
    }

    private static Path file(Path data, double scale, Format format) {
        return data.resolve("payments-" + scale + "." + format.extension());
    }

    private void run(Format format, Path file, Path tenth) throws Exception {
        List<Measured> loads = new ArrayList<>();
        List<Measured> tenths = new ArrayList<>();
        List<DuckDbProcess> ducks = new ArrayList<>();
        Path parquet = scratch.resolve("duck.parquet");
        Path lake = scratch.resolve("lake");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            String copy = "COPY (FROM %s(%s)) TO %s (FORMAT parquet, COMPRESSION zstd)"
                    .formatted(format.reader(), DuckDbPeer.literal(file), DuckDbPeer.literal(parquet));
            for (int round = 0; round < rounds; round++) {
                tenths.add(ingest(tenth));
                ducks.add(DuckDbProcess.run(copy));
                loads.add(ingest(file));
            }
            requireSame(statement, parquet, lake.resolve("raw/**/*.parquet"));
        }
        Measured load = Measured.median(loads);
        DuckDbProcess duck = DuckDbProcess.median(ducks);
        double data = bytes(lake.resolve("raw"), ".parquet");
        double stored = bytes(lake.resolve("raw"), "") + bytes(lake.resolve("state"), "");
        System.out.printf(
                Locale.ROOT,
                """

                %s, %.0f MB
                  lakelet ingest   %6.2f s   %.1f CPU seconds; %s
                  DuckDB %-9s %s
                  peak memory      %6.0f MB  %.2f times that for a tenth of the rows
                  raw and state    %6.0f MB  %.2f times the Parquet alone, and %.2f times DuckDB's
                """,
                format.extension(),
                Files.size(file) / MB,
                load.seconds(),
                load.cpuSeconds(),
                duck.against(load),
                format.reader(),
                duck.describe(),
                load.peakBytes() / MB,
                (double) load.peakBytes() / Measured.median(tenths).peakBytes(),
                stored / MB,
                stored / data,
                stored / Files.size(parquet));
    }

    /** The two choose other types, so the values are compared as the dump's race types them. */
    private static void requireSame(Statement statement, Path one, Path other) throws SQLException {
        statement.execute("SET TimeZone = 'UTC'");
        String sums = """
                SELECT count(*), sum(hash(id, customer_id, amount::DECIMAL(12,2), currency, status, installments,
                    risk_score, due_on, paid_at::TIMESTAMP, created_at::TIMESTAMP)) FROM\s""";
        try (ResultSet differences = statement.executeQuery(
                sums + DuckDbPeer.literal(one) + " EXCEPT " + sums + DuckDbPeer.literal(other))) {
            if (differences.next()) {
                throw new IllegalStateException("Lakelet and DuckDB disagree on the values");
            }
        }
    }

    private Measured ingest(Path file) throws IOException, InterruptedException {
        Path lake = scratch.resolve("lake");
        if (Files.exists(lake)) {
            PathUtils.deleteDirectory(lake);
        }
        return Measured.command(
                "./lakelet",
                "--lake",
                lake.toString(),
                "ingest",
                file.toString(),
                "--source",
                "bench",
                "--table",
                "payments");
    }

    private static double bytes(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().endsWith(ending))
                    .mapToDouble(file -> (double) file.toFile().length())
                    .sum();
        }
    }
}
