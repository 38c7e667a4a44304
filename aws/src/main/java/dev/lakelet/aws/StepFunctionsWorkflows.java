package dev.lakelet.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakelet.Json;
import dev.lakelet.runs.Workflows;
import java.util.Optional;
import software.amazon.awssdk.services.sfn.model.ExecutionAlreadyExistsException;
import software.amazon.awssdk.services.sfn.model.ExecutionDoesNotExistException;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;

/** The stack's state machines. */
record StepFunctionsWorkflows(Clients clients, Deployment deployment) implements Workflows {
    @Override
    public void start(Execution execution, JsonNode input) {
        try {
            clients.stepFunctions()
                    .startExecution(request -> request.stateMachineArn(deployment.machineArn(execution.machine()))
                            .name(execution.name())
                            .input(Json.text(input)));
        } catch (ExecutionAlreadyExistsException e) {
            // A name is used once.
        }
    }

    @Override
    public Optional<Status> status(Execution execution) {
        try {
            ExecutionStatus status = clients.stepFunctions()
                    .describeExecution(request -> request.executionArn(arn(execution)))
                    .status();
            return Optional.of(
                    switch (status) {
                        case RUNNING, PENDING_REDRIVE, UNKNOWN_TO_SDK_VERSION -> Status.RUNNING;
                        case SUCCEEDED -> Status.SUCCEEDED;
                        case FAILED, TIMED_OUT -> Status.FAILED;
                        case ABORTED -> Status.ABORTED;
                    });
        } catch (ExecutionDoesNotExistException e) {
            return Optional.empty();
        }
    }

    @Override
    public void stop(Execution execution) {
        try {
            clients.stepFunctions().stopExecution(request -> request.executionArn(arn(execution)));
        } catch (ExecutionDoesNotExistException e) {
            // There is nothing to stop.
        }
    }

    private String arn(Execution execution) {
        return deployment.executionArn(execution.machine(), execution.name());
    }
}
