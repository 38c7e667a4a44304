package dev.lakelet.local.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakelet.Json;
import dev.lakelet.local.store.DirectoryStore;
import dev.lakelet.local.store.LakeFolder;
import dev.lakelet.local.store.Scratch;
import dev.lakelet.runs.Workflows;
import dev.lakelet.runs.Workflows.Execution;
import dev.lakelet.runs.Workflows.Status;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalWorkflowsTest {
    private static final Execution EXECUTION = new Execution("machine", "first");

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<JsonNode> task = new CompletableFuture<>();
    private final List<JsonNode> calls = new CopyOnWriteArrayList<>();
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private Scratch process;
    private LocalWorkflows mine;
    private LocalWorkflows anothers;

    @BeforeEach
    void start(@TempDir Path directory) {
        LakeFolder folder = LakeFolder.create(directory);
        process = new Scratch(folder);
        mine = workflows(folder, process);
        anothers = workflows(folder, new Scratch(folder));
        mine.start(EXECUTION, Json.object());
        await().until(() -> !calls.isEmpty());
    }

    @AfterEach
    void stop() {
        threads.shutdownNow();
        threads.close();
    }

    @Test
    void aNameRunsOnceAndItsOutcomeOutlivesItsProcess() {
        assertThat(anothers.status(EXECUTION)).contains(Status.RUNNING);
        mine.start(EXECUTION, Json.object());
        anothers.start(EXECUTION, Json.object());

        task.complete(Json.object());
        await().until(mine::isSettled);
        process.close();

        assertThat(anothers.status(EXECUTION)).contains(Status.SUCCEEDED);
        assertThat(anothers.status(new Execution("machine", "second"))).isEmpty();
        assertThat(calls).hasSize(1);
    }

    @Test
    void anExecutionWhoseProcessIsGoneHasFailed() {
        process.abandon();

        assertThat(anothers.status(EXECUTION)).contains(Status.FAILED);
        assertThat(anothers.failures("machine", Instant.EPOCH))
                .containsExactly(new Workflows.Failure(EXECUTION, Json.object(), ""));
        assertThat(anothers.failures("machine", Instant.now().plusSeconds(60))).isEmpty();
    }

    @Test
    void anotherProcessCanStopAnExecution() {
        anothers.stop(EXECUTION);

        await().until(mine::isSettled);
        assertThat(mine.status(EXECUTION)).contains(Status.ABORTED);
        assertThat(failures).containsExactly("Aborted");
    }

    private LocalWorkflows workflows(LakeFolder folder, Scratch scratch) {
        JsonNode definition = InterpreterTest.json(
                "{'StartAt':'A','States':{'A':{'Type':'Task','Resource':'${PlanFunction}','End':true}}}");
        Interpreter.Tasks tasks = (_, payload) -> {
            calls.add(payload);
            return task;
        };
        return new LocalWorkflows(
                new DirectoryStore(folder, LakeFolder.OWN, scratch, InstantSource.system()),
                scratch,
                new LocalWorkflows.Machinery(
                        name -> new Definition(name, definition),
                        tasks,
                        _ -> {},
                        threads,
                        (_, error) -> failures.add(error.name())));
    }
}
