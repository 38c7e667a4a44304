package dev.lakelet.files.latest;

import dev.lakelet.files.ledger.RowLayout;
import dev.lakelet.tables.Facts;
import java.util.List;

/** What a table's latest rows need. */
public sealed interface LatestPlan {
    /** There is to be no such table. The notes say why, where one would be expected. */
    record None(List<String> notes) implements LatestPlan {}

    /** The rows have shown that the key which was assumed is none, and nothing more is merged until one is given. */
    record Stopped(String question) implements LatestPlan {}

    record Current() implements LatestPlan {}

    /** @param afresh whether the jobs write the whole table, and not only what has changed */
    record Update(
            RowLayout layout,
            Facts facts,
            boolean afresh,
            LatestRecipe recipe,
            List<LatestJob> jobs,
            List<String> notes)
            implements LatestPlan {}
}
