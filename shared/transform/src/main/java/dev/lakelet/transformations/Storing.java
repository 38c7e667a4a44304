package dev.lakelet.transformations;

import dev.lakelet.Deadline;
import dev.lakelet.Parallel;
import dev.lakelet.RefusedException;
import dev.lakelet.definitions.Definitions;
import dev.lakelet.names.TableName;
import dev.lakelet.runs.Report;
import dev.lakelet.runs.Run;
import dev.lakelet.runs.Runs;
import dev.lakelet.state.Documents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The end of an apply. One write stores the transformations, and marks the change as begun. From then on it rolls forward:
 * the other definitions are stored and each draft is adopted, over as many calls and attempts as that takes.
 */
public record Storing(
        Definitions definitions,
        Transformations transformations,
        Previews previews,
        Function<String, Drafts> drafts,
        Renames renames,
        ProposedSeeds seeds,
        DraftAdoption adoption,
        Runs runs) {
    private static final Duration MARGIN = Duration.ofMinutes(3);
    private static final String NOTES = "storing";

    /**
     * Kept once only the hold and the preview's leftovers are left to remove.
     *
     * @param refusal what it could not store or load, and why
     */
    record Finished(
            String preview,
            Set<TableName> adopted,
            @Nullable String refusal) {}

    /** @param runs those that storing the other kinds of definition started */
    record Others(List<String> runs, @Nullable String refusal) {}

    /** @throws RefusedException if the lake is no longer as the change found it, in which case nothing is stored */
    void begin(Run run, Proposal proposal, Preview preview) {
        List<String> problems = proposal.files() == null
                ? List.of()
                : definitions.plan(proposal.files()).problems();
        if (!problems.isEmpty()) {
            throw new RefusedException(String.join("\n", problems) + "\n" + Applying.NOTHING_CHANGED);
        }
        Parallel.forEach(preview.members(), member -> {
            adoption.transactions().reserve(member.table(), run.id());
            if (member.blocks() && !adoption.suits(member)) {
                throw new RefusedException(member.table() + " was changed while this apply was at work. "
                        + Applying.NOTHING_CHANGED + " Apply again.");
            }
        });
        if (!previews.claim(preview, run)) {
            throw Applying.withdrawn();
        }
        registry()
                .update(
                        all -> proposal.applyTo(all, transformations),
                        proposal.moves(),
                        held -> Optional.of(held.filter(it -> it.runId().equals(run.id()))
                                .map(it -> new ApplyHold(it.runId(), it.tables(), preview.id()))
                                .orElseThrow(() -> new RefusedException(
                                        "Another apply has come between. " + Applying.NOTHING_CHANGED))));
    }

    /** Returns false if there is more to do. */
    boolean complete(Run run, Proposal proposal, String previewId, Deadline deadline) {
        Optional<Finished> finished = finished(run)
                .or(() -> rollForward(run, proposal, previews.find(previewId).orElseThrow(), deadline.leaving(MARGIN)));
        if (finished.isEmpty()) {
            return false;
        }
        registry().update(_ -> {}, held -> held.filter(it -> !it.runId().equals(run.id())));
        previews.find(previewId)
                .ifPresent(preview -> previews.discard(preview, finished.get().adopted()));

        if (finished.get().refusal() != null) {
            throw new RefusedException(finished.get().refusal());
        }
        return true;
    }

    Optional<Finished> finished(Run run) {
        return notes(run, Finished.class).find("finished");
    }

    private Optional<Finished> rollForward(Run run, Proposal proposal, Preview preview, Deadline stop) {

        proposal.moves().forEach((to, from) -> renames.carryOut(from, to, run.id()));
        Drafts own = drafts.apply(preview.id());
        List<TableBuild> builds = new PreviewBuilds(preview, own).all();
        if (!proposal.seeds().isEmpty()) {
            // They say how the seeds are read.
            others(run, proposal);
        }
        Optional<ProposedSeeds.Loaded> seeded = seeds.load(run, proposal);
        if (seeded.isEmpty()) {
            return Optional.empty();
        }
        Optional<Map<TableName, Run>> adopted =
                adoption.adoptAll(run, preview, builds, own, seeded.get().versions(), stop);
        if (adopted.isEmpty()) {
            return Optional.empty();
        }
        schedule(proposal);
        Optional.ofNullable(proposal.macros()).ifPresent(registry().macros()::makeCurrent);
        Others others = others(run, proposal);
        List<Run> built = List.copyOf(adopted.get().values());
        Scanned wasted = !preview.runId().equals(run.id())
                ? Scanned.NOTHING
                : Scanned.sum(builds.stream()
                        .filter(it -> !adopted.get().containsKey(it.table()))
                        .map(TableBuild::scanned));
        Applied applied = new Applied(
                built.stream().map(Run::id).toList(),
                Stream.concat(seeded.get().runs().stream(), others.runs().stream())
                        .toList(),
                Applied.failuresOf(builds));
        runs.workspace(run.id())
                .keep(new Report(
                        built.stream()
                                .flatMap(it -> it.report().tables().stream())
                                .toList(),
                        remarks(run, proposal, preview, builds, adopted.get().keySet()),
                        applied.beside(RunDetails.of(preview, wasted))));
        Finished finished = new Finished(
                preview.id(),
                Set.copyOf(adopted.get().keySet()),
                Optional.ofNullable(others.refusal()).orElse(seeded.get().failure()));
        notes(run, Finished.class).put("finished", finished);
        return Optional.of(finished);
    }

    private void schedule(Proposal proposal) {
        proposal.removed().forEach(transformations::unschedule);
        proposal.saved().stream()
                .map(it -> Map.entry(it, registry().spec(it.text())))
                .filter(it -> it.getKey().revision() > 0 || it.getValue().cron() != null)
                .forEach(it -> transformations.schedule(it.getKey().table(), it.getValue()));
    }

    private Others others(Run run, Proposal proposal) {
        Others others = notes(run, Others.class).find("others").orElseGet(() -> storeOthers(proposal));
        notes(run, Others.class).put("others", others);
        return others;
    }

    private Others storeOthers(Proposal proposal) {
        Set<String> seeded =
                proposal.seeds().keySet().stream().map(TableName::toString).collect(Collectors.toSet());
        try {
            return new Others(
                    proposal.files() == null
                            ? List.of()
                            : definitions.apply(definitions.plan(proposal.files()), seeded),
                    null);
        } catch (RefusedException e) {
            return new Others(
                    List.of(), "The transformations are applied, and the other definitions are not: " + e.getMessage());
        }
    }

    private List<String> remarks(
            Run run, Proposal proposal, Preview preview, List<TableBuild> builds, Set<TableName> adopted) {
        SortedMap<TableName, Transformation> all = registry().read();
        List<String> remarks = new ArrayList<>();
        if (!preview.runId().equals(run.id()) && !builds.isEmpty()) {
            remarks.add("Reused the preview " + preview.id() + ", so no query ran again.");
        }
        for (TableBuild build : builds) {
            Transformation it = all.get(build.table());
            if (it != null && build.failure().isPresent()) {
                String excuse = it.provenance() == Transformation.Provenance.PORTAL
                        ? it.owner() + " keeps in the portal"
                        : "was failing before";
                remarks.add("%s, which %s, fails and stays as it is: %s"
                        .formatted(build.table(), excuse, build.failure().get()));
            } else if (build.stage() == TableBuild.Stage.SKIPPED) {
                remarks.add(build.table() + " stays as it is, since a table that it reads fails.");
            } else if (build.stage() == TableBuild.Stage.BUILT && !adopted.contains(build.table())) {
                remarks.add(build.table() + " or a table that it reads was changed meanwhile, so it is built again.");
            }
        }
        proposal.saved().stream()
                .map(saved -> all.get(saved.table()))
                .filter(it -> it != null && it.paused() && !it.isBuilt())
                .forEach(it -> remarks.add(it.table() + " is paused, and will be built when it is resumed."));
        return remarks;
    }

    private <T> Documents<T> notes(Run run, Class<T> type) {
        return runs.workspace(run.id()).documents(NOTES, type);
    }

    private Registry registry() {
        return transformations.registry();
    }
}
