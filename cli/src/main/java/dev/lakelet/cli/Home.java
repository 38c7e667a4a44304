package dev.lakelet.cli;

import dev.lakelet.app.Lake;
import dev.lakelet.doctor.Account;
import java.time.Duration;
import java.util.Optional;

/** An open lake, on this machine or on AWS, with the little that the command line does differently for each. */
public interface Home extends AutoCloseable {
    Lake lake();

    /** Empty for a lake in a folder. */
    Optional<Account> account();

    /** Makes a secret readable by the lake's functions. */
    void keepSecret(String name, String value);

    /** How often to ask whether a run has moved on. */
    Duration pollInterval();

    /** True only if it is certain that nothing which this command set off is still on its way. */
    boolean isIdle();

    /** Says that the command is about to spend a while on an upload, which the lake may use to get ready for its load. */
    default void expectLoad() {}

    /** Says that the command is waiting for this run, which is then aborted if it is cut off with the command. */
    default void waitingFor(String runId) {}

    @Override
    void close();
}
