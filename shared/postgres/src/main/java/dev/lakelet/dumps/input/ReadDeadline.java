package dev.lakelet.dumps.input;

import dev.lakelet.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Tells the reader of a dump when to stop and leave the rest to another function call. */
public final class ReadDeadline {
    private static final Duration LEAST_PATIENCE = Duration.ofMinutes(1);

    private final Deadline deadline;
    private final Deadline patience;
    private final long stride;
    private long sinceLook;

    /** @param stride the bytes between two looks at the clock, and so the least that a call gets done */
    public ReadDeadline(Deadline deadline, long stride) {
        this.deadline = deadline;
        this.patience =
                new Deadline(deadline.clock(), deadline.clock().instant().plus(LEAST_PATIENCE));
        this.stride = stride;
    }

    public static ReadDeadline unhurried(InstantSource clock) {
        return new ReadDeadline(new Deadline(clock, Instant.MAX), Integer.MAX_VALUE);
    }

    /** The same for another thread. */
    public ReadDeadline another() {
        return new ReadDeadline(deadline, stride);
    }

    public long stride() {
        return stride;
    }

    /** Whether to stop, now that this many more bytes are done. */
    public boolean isDueAfter(long bytes) {
        sinceLook += bytes;
        if (sinceLook < stride) {
            return false;
        }
        sinceLook = 0;
        return isDue();
    }

    public boolean isDue() {
        return deadline.hasPassed();
    }

    /** Refuses a stream in which getting back to the last stop takes a whole call, since no later call would do better. */
    void checkCatchingUp() {
        if (isDue() && patience.hasPassed()) {
            throw new BadDumpException(
                    "a stretch of this dump's packed data can only be read from its start, and that takes longer than a function may run."
                            + " Pack it with another program, or send it uncompressed.");
        }
    }
}
