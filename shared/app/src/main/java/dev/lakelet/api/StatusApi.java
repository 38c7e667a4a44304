package dev.lakelet.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakelet.Json;
import dev.lakelet.status.Problem;
import dev.lakelet.status.ProblemFinder;
import java.util.List;
import java.util.Optional;

/** What needs attention. Everyone sees each problem, and its details if they may read what it is about. */
record StatusApi(ProblemFinder finder) {
    private static final int MOST_PROBLEMS = 500;
    private static final int MOST_AFFECTED = 100;

    private record View(List<JsonNode> problems, int total) {}

    Object get(Call call) {
        List<Problem> problems = finder.problems(call.look());
        return new View(
                problems.stream()
                        .limit(MOST_PROBLEMS)
                        .map(problem -> view(problem, call))
                        .toList(),
                problems.size());
    }

    private static JsonNode view(Problem problem, Call call) {
        return Json.MAPPER
                .<ObjectNode>valueToTree(problem)
                .put("message", message(problem, call))
                .set(
                        "affected",
                        Json.tree(
                                problem.affected().stream().limit(MOST_AFFECTED).toList()));
    }

    private static String message(Problem problem, Call call) {
        boolean open = call.listAccess().mayRead(problem.subject());
        String message = BrowserWords.of(problem.message());
        return switch (problem.kind()) {
            case FAILED_RUN ->
                Optional.ofNullable(problem.runId())
                        .flatMap(call.look()::run)
                        .map(run -> RunsApi.view(run, call.look().runs().tablesOf(run), call)
                                .error())
                        .orElse("The run failed.");
            case LATE_SOURCE, UNREADABLE_TABLE, ABSENT_TABLE, MISSING_KEY, SHRUNKEN_TABLE -> message;
            case RETYPED_COLUMN -> open ? message : "A column changed its type.";
            case CLOSED_TABLE,
                    CHECK_WARNING,
                    STALE_TABLE,
                    STORED_SECRET,
                    UNMASKED_HISTORY,
                    UNMATCHED_RULE,
                    NEW_TABLE,
                    NEW_COLUMN -> open ? message : "This is about columns that are closed to you.";
        };
    }
}
