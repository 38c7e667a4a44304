package dev.lakelet.transformations;

import com.google.common.collect.Maps;
import dev.lakelet.Digests;
import dev.lakelet.Json;
import dev.lakelet.Parallel;
import dev.lakelet.names.TableName;
import dev.lakelet.runs.Workspace;
import dev.lakelet.sql.Macros;
import dev.lakelet.transformations.Transformation.Provenance;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A valid change to the lake's definitions that has yet to be built and stored. Its texts are among the registry's.
 *
 * @param saved the transformations that are new, edited, or not built as they stand
 * @param moves the old name of each table that is renamed, by its new one
 * @param files the folder's other definitions by path; null to leave the lake's as they are
 * @param seeds those that have changed
 * @param macros null to leave the lake's as they are
 * @param author who made it in the portal; null for a folder
 */
record Proposal(
        List<Saved> saved,
        List<TableName> removed,
        Map<TableName, TableName> moves,
        @Nullable Map<String, String> files,
        Map<TableName, SeedFile> seeds,
        @Nullable Macros macros,
        @Nullable String author) {
    private static final String NAME = "proposal";

    /**
     * @param text the digest of its file
     * @param revision of the transformation that it was judged against, or 0 if there was none
     */
    record Saved(
            TableName table, String text, List<TableName> reads, String owner, Provenance provenance, long revision) {
        /** Keeps its text too. */
        static Saved of(Transformation next, Spec spec, @Nullable Transformation before, Registry registry) {
            registry.keep(spec);
            return new Saved(
                    next.table(),
                    next.text(),
                    next.reads(),
                    next.owner(),
                    next.provenance(),
                    before == null ? 0 : before.revision());
        }

        boolean isStoredAs(@Nullable Transformation stored) {
            return stored != null
                    && stored.text().equals(text)
                    && stored.owner().equals(owner)
                    && stored.provenance() == provenance;
        }
    }

    record SeedFile(String path, String content) {}

    /** Each is equal for two proposals that give its table the same rows. */
    Map<TableName, String> seedDigests() {
        String rules = files == null ? "" : Json.text(new TreeMap<>(files));
        return new TreeMap<>(Maps.transformValues(seeds, seed -> Digests.hex(seed.content() + rules, 32)));
    }

    /** For a copy that outlasts its run, since a seed's file has its values as they were before any privacy rule. */
    Proposal withoutSeeds() {
        return new Proposal(saved, removed, moves, files, Map.of(), macros, author);
    }

    static Optional<Proposal> in(Workspace workspace) {
        return workspace.documents(NAME, Proposal.class).find(NAME);
    }

    void keepIn(Workspace workspace) {
        workspace.documents(NAME, Proposal.class).put(NAME, this);
    }

    /**
     * Makes the change in the map. It is safe to repeat.
     *
     * @throws EditConflictException if one of its transformations has been given another definition meanwhile
     */
    void applyTo(SortedMap<TableName, Transformation> all, Transformations transformations) {
        List<Transformation> next = Parallel.map(saved, it -> {
            Transformation before = all.get(it.table());
            if (!it.isStoredAs(before) && it.revision() != (before == null ? 0 : before.revision())) {
                throw new EditConflictException("Someone has changed the definition of " + it.table() + " meanwhile.");
            }
            Transformation revised = transformations.revised(
                    it.table(),
                    before,
                    transformations.registry().spec(it.text()),
                    it.reads(),
                    it.owner(),
                    it.provenance());
            TableName from = moves.get(it.table());
            Transformation former = from == null ? null : all.getOrDefault(from, before);
            return former != null && former.paused()
                    ? revised.withPaused(true)
                            .with(Progress.fresh(former.progress().built()))
                    : revised;
        });
        removed.forEach(table -> all.computeIfPresent(table, (_, it) -> it.provenance() == Provenance.GIT ? null : it));
        next.forEach(it -> all.put(it.table(), it));
        if (author != null) {
            next.forEach(it -> transformations.rewire(all, it.table(), transformations.spec(it)));
        }
        Graph.of(all.values()).requireNoCycle();
    }
}
