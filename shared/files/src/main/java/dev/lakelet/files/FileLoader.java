package dev.lakelet.files;

import dev.lakelet.Settings;
import dev.lakelet.definitions.StoredDefinitions;
import dev.lakelet.erasedkeys.ErasedKeys;
import dev.lakelet.files.feeds.FeedRules;
import dev.lakelet.files.ledger.FolderTables;
import dev.lakelet.files.ledger.Originals;
import dev.lakelet.files.ledger.UploadFolder;
import dev.lakelet.loads.LoadLoop;
import dev.lakelet.loads.Loader;
import dev.lakelet.loads.Publishing;
import dev.lakelet.loads.Upload;
import dev.lakelet.names.TableName;
import dev.lakelet.parquet.RowFiles;
import dev.lakelet.privacy.PrivacyPolicies;
import dev.lakelet.runs.Alerts;
import dev.lakelet.runs.RunTrigger;
import dev.lakelet.runs.Runs;
import dev.lakelet.runs.Workspace;
import dev.lakelet.state.Leases;
import dev.lakelet.state.Secrets;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.Storage;
import dev.lakelet.tables.Tables;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/** Uploads under {@code files/} and {@code stitch/}. */
public record FileLoader(
        LoadLoop.Factory loops,
        Publishing publishing,
        Tables tables,
        Storage storage,
        StoredDefinitions definitions,
        PrivacyPolicies policies,
        ErasedKeys erased,
        Runs runs,
        Leases leases,
        Secrets secrets,
        Alerts alerts,
        Settings settings,
        InstantSource clock)
        implements Loader {
    private static final String BATCH = "batch";
    private static final long GATHER_SECONDS = 5;

    /** The tables that runs which still have a workspace have planned to write, whether or not they exist. */
    public static List<TableName> plannedTables(ObjectStore state) {
        return Workspace.all(state).stream()
                .filter(listed -> listed.has(LoadLoop.PLANS + "/" + BATCH + "."))
                .flatMap(listed -> listed.workspace().documents(LoadLoop.PLANS, Batch.class).find(BATCH).stream())
                .flatMap(batch -> batch.tables().stream().map(BatchTable::name))
                .toList();
    }

    @Override
    public boolean covers(Upload upload) {
        return FileKeys.covers(upload.object().key());
    }

    @Override
    public String sourceOf(Upload upload) {
        return FileKeys.sourceOf(upload.object().key());
    }

    @Override
    public boolean ignores(String key) {
        return FileKeys.isIgnored(key);
    }

    @Override
    public RunTrigger trigger() {
        return RunTrigger.FILE;
    }

    @Override
    public boolean answer(Upload upload) {
        boolean tried = FileKeys.isTried(upload.object().key()) && FileRequest.isAnnounced(upload);
        if (tried) {
            new DryRuns(this).answer(upload);
        }
        return tried;
    }

    @Override
    public FileLoad load(Workspace workspace, Upload upload) {
        FileRequest request = FileRequest.of(upload);
        UploadFolder folder = request.folder();
        String runId = workspace.runId();
        ObjectStore state = storage.bucket(Bucket.STATE);
        Supplier<FileIntake> intakes = () -> new FileIntake(
                new FolderTables(tables, state, folder),
                request.reading(),
                tables,
                storage,
                definitions,
                policies,
                erased,
                settings);
        Supplier<BatchPlanner> planners = () -> new BatchPlanner(
                new FolderTables(tables, state, folder),
                storage,
                secrets,
                definitions,
                policies.of(folder.source()),
                settings,
                runId);
        // Someone waits for a file that they sent, while one that was put in the bucket may be the first of many.
        long gatherSeconds =
                FileRequest.isAnnounced(upload) ? 0 : settings.number("files.gather-seconds", GATHER_SECONDS);
        return new FileLoad(
                folder,
                workspace,
                new FileScans(
                        upload,
                        request,
                        workspace,
                        intakes,
                        storage.bucket(Bucket.TRANSIENT),
                        definitions,
                        runs,
                        alerts),
                gatherSeconds,
                new ChangeQueue(state, runs, leases, clock, folder),
                loops.open(runId, BATCH, Batch.class),
                planners,
                new BatchWriter(FeedRules.of(folder), new Originals(storage, folder), secrets, new RowFiles(storage)),
                publishing,
                runs);
    }

    /** One that goes by other definitions than the stored ones. */
    FileLoader under(StoredDefinitions other) {
        return new FileLoader(
                loops,
                publishing,
                tables,
                storage,
                other,
                new PrivacyPolicies(other, tables, secrets, policies.state(), clock),
                erased,
                runs,
                leases,
                secrets,
                alerts,
                settings,
                clock);
    }

    /** One that writes to that storage alone, and alerts nobody. */
    FileLoader confinedTo(Storage scratch) {
        ObjectStore state = scratch.bucket(Bucket.STATE);
        return new FileLoader(
                loops,
                publishing,
                tables,
                scratch,
                definitions,
                new PrivacyPolicies(definitions, tables, secrets, state, clock),
                erased,
                new Runs(state, clock),
                leases,
                secrets,
                (_, _) -> {},
                settings,
                clock);
    }

    @Override
    public String place() {
        return "a CSV, JSON, Parquet or xlsx file under files/<source>/<table>/, and Stitch's files under stitch/<source>/";
    }
}
