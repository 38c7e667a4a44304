package dev.lakelet.local;

import dev.lakelet.local.machines.LocalWorkflows;
import dev.lakelet.storage.Expiry;
import dev.lakelet.storage.ObjectInfo;
import dev.lakelet.storage.ObjectStore;
import java.time.Duration;
import java.time.Instant;

/**
 * Removes the records that AWS forgets by itself, at the same ages: by the state bucket's lifecycle rules, and as Step
 * Functions does with executions.
 */
record Lifecycle(ObjectStore state, ObjectStore own) {
    void expire(Instant now) {
        Expiry.STATE.forEach(rule -> expire(state, rule.prefix(), now.minus(rule.age())));
        expire(own, LocalWorkflows.FOLDER + "/", now.minus(Duration.ofDays(90)));
    }

    private static void expire(ObjectStore store, String prefix, Instant before) {
        store.delete(store.list(prefix).stream()
                .filter(object -> object.modified().isBefore(before))
                .map(ObjectInfo::key)
                .toList());
    }
}
