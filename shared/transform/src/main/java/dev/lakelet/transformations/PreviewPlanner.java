package dev.lakelet.transformations;

import com.google.common.collect.Sets;
import dev.lakelet.Parallel;
import dev.lakelet.RefusedException;
import dev.lakelet.loads.Sources;
import dev.lakelet.names.SourceNames;
import dev.lakelet.names.TableName;
import dev.lakelet.runs.Run;
import dev.lakelet.runs.RunKind;
import dev.lakelet.runs.Runs;
import dev.lakelet.tables.Tables;
import dev.lakelet.transformations.Transformation.Provenance;
import dev.lakelet.transformations.TransformationStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which tables a proposal builds, and pins what they read. */
public record PreviewPlanner(
        Transformations transformations,
        Previews previews,
        Function<String, Drafts> drafts,
        ProposedSeeds seeds,
        Sources sources,
        Runs runs,
        InstantSource clock) {
    /** In a lake that is never at rest, it then goes on from the versions that there are. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    /** For how long rows that depend on the time count as current. */
    private static final Duration MOMENT = Duration.ofHours(1);

    private static final Pattern READS_THE_CLOCK =
            Pattern.compile("(?i)\\b(current_(date|time|timestamp)|localtime(stamp)?|now)\\b");

    /**
     * The lake's transformations as a proposal would leave them.
     *
     * @param members each after those that it reads
     * @param running the tables that a run is building now
     */
    record Plan(
            Proposal proposal,
            SortedMap<TableName, Transformation> proposed,
            List<TableName> members,
            Set<TableName> edited,
            Set<TableName> blocking,
            Map<TableName, TableName> moves,
            Set<TableName> running) {
        /** The tables that no other run may write meanwhile. */
        Set<TableName> touched() {
            return Stream.concat(members.stream(), moves.values().stream()).collect(Collectors.toSet());
        }

        Transformation get(TableName table) {
            return Registry.get(proposed, table);
        }

        /** A paused table that is only renamed reads nothing, so no change above it gets it built. */
        List<TableName> reads(TableName member) {
            return get(member).paused() && !edited.contains(member)
                    ? List.of()
                    : get(member).reads();
        }
    }

    Plan plan(Proposal proposal) {
        SortedMap<TableName, Transformation> stored =
                transformations.reconciler().caughtUp();
        SortedMap<TableName, Transformation> proposed = new TreeMap<>(stored);
        proposal.applyTo(proposed, transformations);
        Set<TableName> edited = new TreeSet<>();
        Set<TableName> rewritten = new HashSet<>();
        Set<TableName> onlyMoved = new TreeSet<>();
        for (Proposal.Saved saved : proposal.saved()) {
            Transformation before = stored.get(saved.table());
            Transformation after = Registry.get(proposed, saved.table());
            boolean newText = before == null || !before.text().equals(saved.text());
            TableName from = proposal.moves().get(saved.table());
            if (after.paused() && from != null) {
                // A view has nothing to move, and gets its new name only by being defined under it.
                (tables().findView(from).isPresent() ? edited : onlyMoved).add(saved.table());
            } else if (!after.paused()
                    && (!after.isBuilt() || (newText && after.progress().is(Run.Status.FAILED)))) {
                edited.add(saved.table());
            }
            if (newText && (saved.provenance() == Provenance.GIT || proposal.author() != null)) {
                rewritten.add(saved.table());
            }
        }
        Graph following = Graph.of(proposed.values().stream()
                .filter(it -> edited.contains(it.table()) || (it.trigger().followsInputs() && !it.paused()))
                .toList());
        Set<TableName> reached = new HashSet<>(
                following.downstreamOf(Sets.union(edited, proposal.seeds().keySet())));
        reached.addAll(edited);
        List<TableName> members = Stream.concat(
                        onlyMoved.stream(), following.inOrder().stream().filter(reached::contains))
                .toList();
        Set<TableName> blocking = members.stream()
                .filter(table -> rewritten.contains(table) || isSoundAndFromGit(Registry.get(stored, table)))
                .collect(Collectors.toSet());
        Set<TableName> running = stored.values().stream()
                .filter(it -> it.progress().is(Run.Status.RUNNING))
                .map(Transformation::table)
                .collect(Collectors.toSet());
        return new Plan(proposal, proposed, members, edited, blocking, proposal.moves(), running);
    }

    /** Empty while work upstream is under way, whose outcome the plan should read. */
    Optional<Preview> pin(Plan plan, Run run, String id, @Nullable String author) {
        Set<TableName> read = new TreeSet<>();
        plan.members().forEach(table -> read.addAll(plan.reads(table)));
        plan.members().forEach(read::remove);
        read.removeAll(plan.proposal().seeds().keySet());
        boolean patient = clock.instant().isBefore(run.startedAt().plus(LONGEST_WAIT));
        if (patient && hasWorkUpstream(plan, read)) {
            return Optional.empty();
        }
        InputVersions versions = InputVersions.read(tables(), sources, read);
        for (String source : versions.publishing()) {
            boolean cutOff = sources.get(source).unfinished().values().stream()
                    .flatMap(it -> runs.find(it).stream())
                    .anyMatch(Run::ended);
            if (cutOff || !patient) {
                throw new RefusedException(
                        SourceNames.schemaOf(source) + " is half published. Try again once its load has finished.");
            }
        }
        if (!versions.publishing().isEmpty()) {
            return Optional.empty();
        }
        List<Preview.Member> members = Parallel.map(
                plan.members(),
                table -> new Preview.Member(
                        table,
                        plan.moves().get(table),
                        plan.get(table).text(),
                        plan.reads(table),
                        plan.edited().contains(table),
                        plan.blocking().contains(table),
                        Preview.Base.of(tables(), table, plan.moves().get(table))));
        return Optional.of(new Preview(
                id,
                run.id(),
                clock.instant(),
                members,
                versions.of(read),
                plan.proposal().seedDigests(),
                author,
                null,
                false));
    }

    /** Stores a preview that is to be built. */
    Preview open(Plan plan, Preview pinned) {
        Preview preview = previews.add(pinned);
        Drafts own = drafts.apply(preview.id());
        plan.moves().forEach((to, from) -> own.catalog().rename(from, to));
        own.registry()
                .update(all -> plan.proposed()
                        .forEach((table, it) -> all.putIfAbsent(
                                table, plan.members().contains(table) ? it.with(Progress.fresh(null)) : it)));
        seeds.draft(plan.proposal(), preview, drafts.apply(preview.id()));
        return preview;
    }

    /** A finished preview whose tables are what building this one would give. */
    Optional<Preview> reusable(Preview wanted) {
        return previews.finishedLike(wanted)
                .filter(old -> InputVersions.read(
                                tables(), sources, wanted.inputs().keySet())
                        .areAsIn(old.inputs(), wanted.inputs().keySet()))
                .filter(old ->
                        isOfThisMoment(old) || old.members().stream().noneMatch(member -> readsTheClock(old, member)));
    }

    private boolean isOfThisMoment(Preview preview) {
        Instant now = clock.instant();
        return now.isBefore(preview.at().plus(MOMENT))
                && now.truncatedTo(ChronoUnit.DAYS).equals(preview.at().truncatedTo(ChronoUnit.DAYS));
    }

    /** A history dates its rows, and what has no version to pin may have changed unseen. */
    private boolean readsTheClock(Preview preview, Preview.Member member) {
        Spec spec = transformations.registry().spec(member.text());
        return spec.mode() == WriteMode.HISTORY
                || spec.checks().stream().anyMatch(check -> check.rule() instanceof Check.Fresh)
                || READS_THE_CLOCK
                        .matcher(spec.text() + " " + spec.select().tokens())
                        .find()
                || member.reads().stream()
                        .map(preview.inputs()::get)
                        .anyMatch(input -> input != null && input.pinned().isEmpty());
    }

    /** What waits for one of the plan's own tables is passed over, since an apply holds those. */
    private boolean hasWorkUpstream(Plan plan, Set<TableName> read) {
        if (Collections.disjoint(read, plan.proposed().keySet())) {
            return false;
        }
        Set<TableName> below = Graph.of(plan.proposed().values()).downstreamOf(plan.members());
        transformations.reconciler().reconcile();
        return transformations.statuses().entrySet().stream()
                .filter(it -> read.contains(it.getKey()) && !below.contains(it.getKey()))
                .anyMatch(it -> it.getValue().state() == State.RUNNING
                        || (it.getValue().state() == State.WAITING && isAnyOtherAtWork()));
    }

    private boolean isAnyOtherAtWork() {
        return runs.running().stream()
                .anyMatch(run -> !run.isQueued()
                        && Set.of(RunKind.TRANSFORM, RunKind.INGEST, RunKind.PULL)
                                .contains(run.kind()));
    }

    private static boolean isSoundAndFromGit(Transformation it) {
        return it.provenance() == Provenance.GIT
                && it.isBuilt()
                && !it.progress().is(Run.Status.FAILED);
    }

    private Tables tables() {
        return transformations.tables();
    }
}
