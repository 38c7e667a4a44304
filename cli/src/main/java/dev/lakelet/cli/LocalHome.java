package dev.lakelet.cli;

import dev.lakelet.app.Lake;
import dev.lakelet.doctor.Account;
import dev.lakelet.local.LocalLake;
import java.time.Duration;
import java.util.Optional;

/**
 * A lake in a folder.
 *
 * @param borrowed whether the lake stays open after the command, as it does under {@code up}
 */
public record LocalHome(LocalLake local, boolean borrowed) implements Home {
    @Override
    public Lake lake() {
        return local.lake();
    }

    @Override
    public Optional<Account> account() {
        return Optional.empty();
    }

    @Override
    public void keepSecret(String name, String value) {
        local.keepSecret(name, value);
    }

    @Override
    public Duration pollInterval() {
        return Duration.ofMillis(25);
    }

    @Override
    public boolean isIdle() {
        return local.services().isIdle() && local.services().isAlone();
    }

    @Override
    public void expectLoad() {
        if (!borrowed) {
            local.rehearseLoad();
        }
    }

    /** Whoever presses Ctrl-C does not want the timer to load it after all, as it would after a crash. */
    @Override
    public void waitingFor(String runId) {
        if (!borrowed) {
            local.waitingFor(runId);
        }
    }

    /** Executions live in this process, so it stays until they have ended. */
    @Override
    public void close() {
        if (!borrowed) {
            try (local) {
                local.services().awaitIdle();
            }
        }
    }
}
