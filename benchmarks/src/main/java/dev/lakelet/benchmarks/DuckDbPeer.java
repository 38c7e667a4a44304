package dev.lakelet.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * DuckDB's {@code read_csv} to zstd Parquet, with a head start: each table's rows have been cut
 * out for it, it is told the types, and it leaves escapes and arrays as they are.
 */
final class DuckDbPeer implements AutoCloseable {
    /** Each table's columns, with the types that the lake gives them. */
    static final Map<String, String> TABLES = new TreeMap<>(Map.of(
            "customers",
            "id: 'BIGINT', public_id: 'VARCHAR', name: 'VARCHAR', email: 'VARCHAR', born_on: 'DATE',"
                    + " is_test: 'BOOLEAN', notes: 'VARCHAR', tags: 'VARCHAR', created_at: 'TIMESTAMP'",
            "payments",
            "id: 'BIGINT', customer_id: 'BIGINT', amount: 'DECIMAL(12,2)', currency: 'VARCHAR', status: 'VARCHAR',"
                    + " installments: 'INTEGER', risk_score: 'DOUBLE', due_on: 'DATE', paid_at: 'TIMESTAMP',"
                    + " created_at: 'TIMESTAMP'",
            "events",
            "id: 'BIGINT', visit_id: 'VARCHAR', kind: 'VARCHAR', payload: 'VARCHAR', happened_at: 'TIMESTAMP'"));

    private final Connection connection;
    private final Path folder;

    DuckDbPeer(Path dump, Path folder) throws IOException, SQLException {
        this.folder = Files.createDirectories(folder);
        cutBlocks(dump);
        connection = DriverManager.getConnection("jdbc:duckdb:");
    }

    private void cutBlocks(Path dump) throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(dump, StandardCharsets.ISO_8859_1)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("COPY public.")) {
                    Path block = folder.resolve(line.split("[ .]")[2] + ".tsv");
                    try (Writer out = Files.newBufferedWriter(block, StandardCharsets.ISO_8859_1)) {
                        for (String row = lines.readLine(); row != null && !row.equals("\\."); row = lines.readLine()) {
                            out.append(row).append('\n');
                        }
                    }
                }
            }
        }
    }

    DuckDbProcess convert() throws IOException, InterruptedException {
        StringBuilder sql = new StringBuilder();
        for (Map.Entry<String, String> table : TABLES.entrySet()) {
            sql.append("""
                        COPY (FROM read_csv(%s, delim = '\t', nullstr = '\\N', quote = '', escape = '', header = false,
                                            auto_detect = false, columns = {%s}))
                        TO %s (FORMAT parquet, COMPRESSION zstd);""".formatted(
                            literal(folder.resolve(table.getKey() + ".tsv")),
                            table.getValue(),
                            literal(parquet(table.getKey()))));
        }
        return DuckDbProcess.run(sql.toString());
    }

    long bytes() throws IOException {
        long bytes = 0;
        for (String table : TABLES.keySet()) {
            bytes += Files.size(parquet(table));
        }
        return bytes;
    }

    /**
     * Checks that the lake's files hold the same values as DuckDB's, in every column that both read the same way, and
     * returns how many rows there are.
     */
    long requireSameAs(Path schemaFolder) throws SQLException {
        long rows = 0;
        for (String table : TABLES.keySet()) {
            List<String> ours = sums(schemaFolder.resolve(table + "/**/*.parquet"));
            if (!ours.equals(sums(parquet(table)))) {
                throw new IllegalStateException("Lakelet and DuckDB disagree on the values of " + table);
            }
            rows += Long.parseLong(ours.getFirst());
        }
        return rows;
    }

    private List<String> sums(Path files) throws SQLException {
        String sql = "SELECT count(*), sum(hash(COLUMNS(lambda c: c NOT IN ('notes', 'tags')))) FROM " + literal(files);
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            List<String> sums = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                sums.add(result.getString(i));
            }
            return sums;
        }
    }

    private Path parquet(String table) {
        return folder.resolve(table + ".parquet");
    }

    static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
