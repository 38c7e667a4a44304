package dev.lakelet.local;

import dev.lakelet.RefusedException;
import dev.lakelet.Settings;
import dev.lakelet.app.Lake;
import dev.lakelet.definitions.DefinitionFolder;
import dev.lakelet.definitions.KnownSettings;
import dev.lakelet.loads.Ingestion;
import dev.lakelet.local.athena.LocalAthena;
import dev.lakelet.local.catalog.SqliteMetastore;
import dev.lakelet.local.machines.Interpreter;
import dev.lakelet.local.machines.StatesError;
import dev.lakelet.local.store.DirectoryStore;
import dev.lakelet.local.store.LakeFolder;
import dev.lakelet.local.store.UploadGrants;
import dev.lakelet.local.triggers.AnnouncingStore;
import dev.lakelet.local.triggers.DropWatcher;
import dev.lakelet.runs.Concurrency;
import dev.lakelet.runs.Workflows;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.Storage;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A whole lake in a folder. Any number of processes may have it open at once. */
public final class LocalLake implements AutoCloseable {
    /** How long a file that was put in the transient folder by hand must stay unchanged. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    private static final Duration RECOVERY = Duration.ofSeconds(5);

    private final LakeFolder folder;
    private final LocalServices services;
    private final SqliteMetastore metastore;
    private final LazySql sql;
    private final LocalSecrets secrets;
    private final DirectoryStore uploads;
    private final DropWatcher watcher;
    private final Lake lake;
    private final ScheduledExecutorService timers =
            Executors.newScheduledThreadPool(3, Thread.ofPlatform().daemon().factory());
    private final Set<String> awaitedRuns = ConcurrentHashMap.newKeySet();
    private volatile Consumer<String> news = _ -> {};
    private volatile boolean watching;
    private volatile CompletableFuture<?> rehearsal = CompletableFuture.completedFuture(null);

    private LocalLake(LakeFolder folder, Settings settings, InstantSource clock, Interpreter.Sleeper sleeper) {
        this.folder = folder;
        this.secrets = new LocalSecrets(folder);
        this.services = new LocalServices(
                folder,
                Concurrency.of(settings),
                clock,
                sleeper,
                (function, sandbox) -> function.create(sandbox.enclose(lake())));
        this.metastore = new SqliteMetastore(folder.root(), folder.catalog(), settings.databasePrefix());
        this.sql = new LazySql(() -> LocalAthena.onDirectory(folder.root(), folder.catalog(), settings));
        this.uploads = new DirectoryStore(folder, Bucket.TRANSIENT.label(), services.scratch(), clock);
        this.watcher = new DropWatcher(uploads, folder.own("announced"), QUIET, object -> {
            services.objectCreated(Bucket.TRANSIENT.label(), object);
            news.accept("Received " + object.key());
        });
        Storage storage = new Storage(bucket -> bucket == Bucket.TRANSIENT
                ? new AnnouncingStore(uploads, watcher::created)
                : new DirectoryStore(folder, bucket.label(), services.scratch(), clock));
        this.lake = new Lake(
                storage,
                metastore,
                sql,
                services.workflows(),
                services.schedules(),
                this::alert,
                secrets,
                clock,
                settings);
    }

    /** Opens the lake with the settings in its folder, making it if need be. */
    public static LocalLake open(Path root) {
        LakeFolder folder = LakeFolder.create(root);
        return open(root, readSettings(folder.settings()), InstantSource.system(), Thread::sleep);
    }

    /** If a process was killed on this lake, its runs are failed and their leases freed before this returns. */
    public static LocalLake open(Path root, Settings settings, InstantSource clock, Interpreter.Sleeper sleeper) {
        LocalLake lake = new LocalLake(LakeFolder.create(root), settings, clock, sleeper);
        try {
            lake.services.recover();
        } catch (StatesError _) {
            // The disk may still be full, and the lake can be read meanwhile.
        }
        // A command may be waiting for a run of a process that is killed later.
        lake.every(RECOVERY, RECOVERY, "Closing a killed command's runs", lake.services::recover);
        return lake;
    }

    public Lake lake() {
        return lake;
    }

    public LakeFolder folder() {
        return folder;
    }

    public LocalServices services() {
        return services;
    }

    public LocalAthena athena() {
        return sql.athena();
    }

    public UploadGrants uploadGrants() {
        return uploads.grants();
    }

    /** For as long as this process lives. */
    public void keepSecret(String name, String value) {
        secrets.keep(name, value);
    }

    /** Watches the transient folder and keeps the clock until the lake is closed, telling the listener what happens. */
    public void keepWatch(Consumer<String> listener) {
        watching = true;
        news = listener;
        every(
                Duration.ZERO,
                Duration.ofMillis(500),
                "Watching the transient folder",
                () -> watcher.scan(Instant.now()));
        every(Duration.ZERO, Duration.ofSeconds(5), "Starting a schedule", services::fireDueSchedules);
        every(Duration.ZERO, Duration.ofMinutes(1), "The timer", services::tick);
        Lifecycle lifecycle = new Lifecycle(
                lake.state(), new DirectoryStore(folder, LakeFolder.OWN, services.scratch(), lake.clock()));
        every(
                Duration.ZERO,
                Duration.ofHours(1),
                "Removing old records",
                () -> lifecycle.expire(lake.clock().instant()));
    }

    /** Has {@link #abortOwnWork} done if this process is told to end. */
    public void abortOnExit() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::abortOwnWork));
    }

    /** Says that this process's command is waiting for the run. */
    public void waitingFor(String runId) {
        awaitedRuns.add(runId);
    }

    /** Aborts the loads that this process carries out, and any other run of its that the command is waiting for. */
    void abortOwnWork() {
        services.workflows().runningHere().stream()
                .filter(execution -> isOwnLoad(execution) || isAwaited(execution))
                .forEach(lake.workflows()::stop);
    }

    /**
     * A load has begun before anyone knows its run's id, so it counts without being awaited. But the loads of a process
     * that keeps watch are other people's, and go on when the lake is next watched.
     */
    private boolean isOwnLoad(Workflows.Execution execution) {
        return !watching && execution.machine().equals(Ingestion.MACHINE);
    }

    private boolean isAwaited(Workflows.Execution execution) {
        return awaitedRuns.stream()
                .flatMap(runId -> lake.runs().find(runId).stream())
                .anyMatch(run -> execution.equals(run.execution()));
    }

    /** Starts the SQL engine, so that the first query need not wait for it. */
    public void warmUp() {
        lake.queries().select("SELECT 1").rows().close();
    }

    /** Starts a {@link LoadRehearsal} in the background. */
    public void rehearseLoad() {
        Path scratch = services.scratch().newPath();
        rehearsal = CompletableFuture.runAsync(() -> LoadRehearsal.in(scratch), timers)
                .exceptionally(_ -> null); // as on a full disk: the real load says what is wrong
    }

    @Override
    public void close() {
        rehearsal.join();
        timers.shutdownNow();
        try (metastore;
                sql) {
            services.close();
        }
    }

    /** A fault is told once, however long it lasts. */
    @SuppressWarnings("FutureReturnValueIgnored") // the task never ends by itself
    private void every(Duration delay, Duration period, String job, Runnable work) {
        AtomicReference<String> lastFault = new AtomicReference<>("");
        Runnable guarded = () -> {
            try {
                work.run();
                lastFault.set("");
            } catch (RuntimeException e) {
                String fault = e instanceof StatesError error ? error.withoutData() : e.toString();
                if (!fault.equals(lastFault.getAndSet(fault))) {
                    news.accept(job + " failed, and will be tried again: " + fault);
                }
            }
        };
        timers.scheduleWithFixedDelay(guarded, delay.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void alert(String subject, String message) {
        String line = subject + ". " + message.replace('\n', ' ');
        new LogFile(folder.alerts()).append(lake.clock().instant() + " " + line);
        news.accept(line);
    }

    private static Settings readSettings(Path file) {
        if (!Files.exists(file)) {
            return Settings.DEFAULTS;
        }
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(DefinitionFolder.text(file)));
        } catch (IllegalArgumentException e) {
            throw new RefusedException(file + " is not a list of key=value lines: " + e.getMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            return KnownSettings.require(new Settings(properties.stringPropertyNames().stream()
                    .collect(Collectors.toMap(
                            key -> key, key -> properties.getProperty(key).strip()))));
        } catch (RefusedException e) {
            throw new RefusedException(file + ": " + e.getMessage(), e);
        }
    }
}
