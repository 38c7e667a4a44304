package dev.lakelet.benchmarks;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import org.duckdb.DuckDBDriver;

/**
 * One run of DuckDB in a process of its own. Its driver starts slower than DuckDB's own command does, so the statements
 * are also timed by themselves, which is the harder mark.
 */
record DuckDbProcess(Measured whole, Measured statements) {
    static DuckDbProcess run(String sql) throws IOException, InterruptedException {
        Path seconds = Files.createTempFile("duckdb", ".txt");
        try {
            Measured whole = Measured.command(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "--enable-native-access=ALL-UNNAMED",
                    "-cp",
                    jarOf(DuckDbProcess.class) + File.pathSeparator + jarOf(DuckDBDriver.class),
                    Child.class.getName(),
                    sql,
                    seconds.toString());
            return new DuckDbProcess(whole, new Measured(Double.parseDouble(Files.readString(seconds)), 0, 0));
        } finally {
            Files.delete(seconds);
        }
    }

    static DuckDbProcess median(List<DuckDbProcess> runs) {
        return new DuckDbProcess(
                Measured.median(runs.stream().map(DuckDbProcess::whole).toList()),
                Measured.median(runs.stream().map(DuckDbProcess::statements).toList()));
    }

    String describe() {
        return String.format(
                Locale.ROOT,
                "%6.2f s   %.1f CPU seconds; its statements alone %.2f s",
                whole.seconds(),
                whole.cpuSeconds(),
                statements.seconds());
    }

    String against(Measured lakelet) {
        return String.format(
                Locale.ROOT,
                "%.2f times DuckDB's process, %.2f times its statements",
                lakelet.seconds() / whole.seconds(),
                lakelet.seconds() / statements.seconds());
    }

    private static String jarOf(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
    }

    /** Arguments: the SQL, and a file for the seconds that it took. */
    static final class Child {
        private Child() {}

        static void main(String[] arguments) throws IOException, SQLException {
            try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                    Statement statement = connection.createStatement()) {
                long start = System.nanoTime();
                statement.execute(arguments[0]);
                Files.writeString(Path.of(arguments[1]), Double.toString((System.nanoTime() - start) / 1e9));
            }
        }
    }
}
