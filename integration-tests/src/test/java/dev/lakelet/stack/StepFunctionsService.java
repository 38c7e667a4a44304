package dev.lakelet.stack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakelet.Json;
import dev.lakelet.runs.Workflows;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;

/** The laptop's interpreter behind Step Functions' API, for the machines that the template has. */
record StepFunctionsService(Workflows workflows, Template template) implements Gateway.Service {
    @Override
    public Reply serve(Request request) {
        JsonNode body = request.json();
        if (request.target().equals("StartExecution")) {
            start(
                    body.path("stateMachineArn").asText(),
                    body.path("name").asText(),
                    Json.read(body.path("input").asText(), JsonNode.class));
            return Reply.json(Map.of());
        }
        if (request.target().equals("ListExecutions")) {
            assertThat(body.path("statusFilter").asText()).isEqualTo("FAILED");
            return Reply.json(Map.of(
                    "executions",
                    failures(machine(body.path("stateMachineArn").asText()))
                            .map(failure -> Map.of(
                                    "name",
                                    failure.execution().name(),
                                    "stopDate",
                                    Instant.now().getEpochSecond()))
                            .toList()));
        }
        String arn = body.path("executionArn").asText();
        int colon = arn.lastIndexOf(':');
        Workflows.Execution execution =
                execution(arn.substring(0, colon).replace(":execution:", ":stateMachine:"), arn.substring(colon + 1));
        Workflows.Status status =
                workflows.status(execution).orElseThrow(() -> new ServiceError(400, "ExecutionDoesNotExist", arn));
        if (request.target().equals("StopExecution")) {
            workflows.stop(execution);
        }
        Stream<Workflows.Failure> failures =
                status == Workflows.Status.FAILED ? failures(execution.machine()) : Stream.empty();
        return failures.filter(failure -> failure.execution().equals(execution))
                .map(failure -> Reply.json(
                        Map.of("status", status, "input", Json.text(failure.input()), "error", failure.error())))
                .findFirst()
                .orElseGet(() -> Reply.json(Map.of("status", status)));
    }

    private Stream<Workflows.Failure> failures(String machine) {
        return workflows.failures(machine, Instant.EPOCH).stream();
    }

    void start(String machineArn, String name, JsonNode input) {
        Workflows.Execution execution = execution(machineArn, name);
        if (workflows.status(execution).isPresent()) {
            throw new ServiceError(400, "ExecutionAlreadyExists", name);
        }
        workflows.start(execution, input);
    }

    private Workflows.Execution execution(String machineArn, String name) {
        return new Workflows.Execution(machine(machineArn), name);
    }

    private String machine(String machineArn) {
        String machine = template.withArn(machineArn)
                .orElseThrow(() -> new ServiceError(400, "StateMachineDoesNotExist", machineArn))
                .text("StateMachineName");
        return machine.substring(template.deployment().named("").length());
    }
}
