package dev.lakelet.cli.commands;

import dev.lakelet.RefusedException;
import dev.lakelet.cli.LakeCommand;
import dev.lakelet.cli.output.Listing;
import dev.lakelet.cli.output.PreviewReport;
import dev.lakelet.cli.output.Words;
import dev.lakelet.dumps.DumpUploads;
import dev.lakelet.files.AddOrReplace;
import dev.lakelet.files.DryRuns;
import dev.lakelet.files.Preview;
import dev.lakelet.files.ReadingKeys;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ingest", description = "Put a PostgreSQL dump, or a table's files, in the transient zone, and wait.")
@SuppressWarnings("NullAway.Init") // picocli sets the arguments
public final class IngestCommand extends LakeCommand {
    private static final Pattern TABLE_FILE = Pattern.compile("(?i).*\\.(csv|tsv|jsonl?|ndjson|parquet|xlsx)(\\.gz)?");

    private static final long SLOW_TO_COPY_BYTES = 200_000_000;

    @Parameters(
            paramLabel = "PATH",
            description =
                    "What pg_dump wrote, or - to read it from a pipe; or, with --table, a CSV, JSON, Parquet or xlsx file or a folder of them.")
    private Path path;

    @Option(
            names = "--source",
            required = true,
            paramLabel = "NAME",
            description = "Where it comes from. Its tables go to the schema raw_NAME.")
    private String source;

    @Option(names = "--table", paramLabel = "NAME", description = "The table that the files' rows go into.")
    private @Nullable String table;

    @Option(names = "--add", description = "Keep the rows of all the table's files, even one of the same name.")
    private boolean add;

    @Option(names = "--replace", description = "Take out the rows of the table's other files.")
    private boolean replace;

    @Option(
            names = "--accept-loss",
            description = "Take a dump that would empty or lose more than half of the source's tables.")
    private boolean acceptLoss;

    @Option(
            names = "--dry-run",
            description = "Show the files' columns, types, first rows and notes, and load nothing.")
    private boolean dryRun;

    @Mixin
    private final ReadingOptions reading = new ReadingOptions();

    @Mixin
    private final Listing listing = new Listing();

    @Override
    protected boolean startsLake() {
        return true;
    }

    @Override
    protected void run() throws IOException, InterruptedException {
        LongConsumer progress = sent -> terminal().progress("Uploading " + path.getFileName(), () -> Words.bytes(sent));
        if (listing.isJson() && !dryRun) {
            throw new RefusedException(
                    "--format is for --dry-run. `lakelet runs RUN --format json` gives a load's report.");
        }
        if (table == null) {
            follower().follow(sendDump(progress));
        } else if (dryRun) {
            preview(table, choice(), reading.keys());
        } else {
            AddOrReplace choice = choice();
            ReadingKeys keys = reading.keys();
            follower().follow(lake().fileUploads().send(path, source, table, choice, keys, progress));
        }
    }

    private void preview(String name, AddOrReplace choice, ReadingKeys keys) {
        DryRuns dryRuns = lake().dryRuns();
        Preview preview =
                terminal().during("Reading " + path.getFileName(), () -> dryRuns.of(path, source, name, choice, keys));
        if (listing.isJson()) {
            terminal().json(preview);
        } else {
            PreviewReport.print(preview, terminal());
        }
    }

    private String sendDump(LongConsumer progress) throws IOException {
        if (add || replace || TABLE_FILE.matcher(path.toString()).matches()) {
            throw new RefusedException("Say with --table NAME which table " + path.getFileName() + " is for.");
        }
        if (dryRun || !reading.keys().isEmpty()) {
            throw new RefusedException(
                    "--dry-run and the options for reading are for files, which need --table NAME. A dump takes none.");
        }
        DumpUploads uploads = lake().dumpUploads();
        if (path.equals(invocation().workingDirectory().resolve("-"))) {
            // Never under up: the relay keeps such a command in its own process.
            return uploads.sendDump(System.in, "standard input", source, acceptLoss, progress);
        }
        if (Files.exists(path)
                && Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
            try (InputStream pipe = new FileInputStream(path.toFile())) {
                return uploads.sendDump(pipe, path.toString(), source, acceptLoss, progress);
            }
        }
        if (path.toFile().length() >= SLOW_TO_COPY_BYTES) {
            home().expectLoad();
        }
        return uploads.sendDump(path, source, acceptLoss, progress);
    }

    private AddOrReplace choice() {
        if (add && replace) {
            throw new RefusedException("Give --add or --replace, not both.");
        }
        if (acceptLoss) {
            throw new RefusedException("--accept-loss is for dumps. To take out a table's other files, use --replace.");
        }
        AddOrReplace stated = add ? AddOrReplace.ADD : AddOrReplace.REPLACE;
        return add || replace ? stated : AddOrReplace.UNSTATED;
    }
}
