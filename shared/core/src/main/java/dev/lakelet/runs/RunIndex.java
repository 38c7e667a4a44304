package dev.lakelet.runs;

import dev.lakelet.Parallel;
import dev.lakelet.state.Documents;
import dev.lakelet.state.Memo;
import dev.lakelet.storage.ObjectStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every run in brief, in a few segments that each hold a range of ids. A run is entered here before it leaves the
 * {@link ActiveAttempts}, whose records a reader opens itself, so the two together miss nothing even after a crash.
 */
public final class RunIndex {
    /** In the state bucket. */
    public static final String FOLDER = "run-index";

    /** The first segment's name, which comes before every id. */
    private static final String FIRST = "-";

    /** A mark that says that the runs from before there was an index are in it too. */
    private static final String COMPLETE = "complete";

    /** A mark that the end of any run removes. */
    private static final String QUIET = "quiet";

    /** In runs, and about a megabyte. */
    private static final int FULL = 2000;

    private static final int TABLES_AS_LARGE_AS_A_RUN = 20;

    /** So many records are entered at a time, so that a caller who is cut off has not read them all in vain. */
    private static final int BATCH = 500;

    /** More runs under way than this, as when a schedule has queued many, are kept in one object too. */
    private static final int FEW_RUNS = 8;

    /** How much of an id gives its day and hour. */
    private static final int HOUR = "20260301-03".length();

    /**
     * It is named after the least id that it may hold.
     *
     * @param until the next segment's name, which is fixed by the write that fills this one
     */
    record Segment(List<ListedRun> runs, @Nullable String until) {
        static final Segment EMPTY = new Segment(List.of(), null);

        boolean covers(String id) {
            return until == null || id.compareTo(until) < 0;
        }
    }

    /** Every run that ends adds itself to the newest segment, which is dear to parse. */
    private static final Documents.LastRead<Segment> LAST_READ = new Documents.LastRead<>();

    private final Documents<Run> records;
    private final ActiveAttempts active;
    private final Documents<Segment> segments;
    private final Documents<Boolean> marks;
    private final Memo<ListedRun> gathered;
    private final Map<String, Documents.Revised<Segment>> held = new ConcurrentHashMap<>();

    RunIndex(ObjectStore state, Documents<Run> records, ActiveAttempts active) {
        this.records = records;
        this.active = active;
        this.segments = new Documents<>(state, FOLDER + "/segments", Segment.class).sharing(LAST_READ);
        this.marks = new Documents<>(state, FOLDER + "/marks", Boolean.class);
        this.gathered = new Memo<>(state, "runs-under-way", ListedRun.class);
    }

    /** The runs as they stand. The first call on a lake without an index makes it. */
    public RunListing read() {
        if (marks.revision(COMPLETE).isEmpty()) {
            mend();
        }

        List<ListedRun> underWay = underWay();
        NavigableMap<String, String> revisions = segments.revisions("");

        held.keySet().retainAll(revisions.keySet());
        NavigableMap<String, Supplier<List<ListedRun>>> parts = new TreeMap<>(Map.of(FIRST, List::of));
        revisions.forEach((name, revision) ->
                parts.put(name, () -> segment(name, revision).runs()));
        return new RunListing(parts, underWay);
    }

    /** Enters every record that is new or has changed, and takes out the runs that have none. */
    public void mend() {
        NavigableMap<String, String> stored = segments.revisions("");

        Map<String, String> entered = new HashMap<>();
        stored.forEach((name, revision) ->
                segment(name, revision).runs().forEach(run -> entered.put(run.id(), run.revision())));
        Map<String, String> recorded = records.revisions("");
        Stream.concat(entered.keySet().stream(), recorded.keySet().stream())
                .filter(id -> !Objects.equals(entered.get(id), recorded.get(id)))
                .distinct()
                .sorted()
                .gather(Gatherers.windowFixed(BATCH))
                .forEach(this::enter);
        marks.put(COMPLETE, true);
    }

    /** Does the work unless it has been begun since the last run ended, which costs an idle lake one request. */
    public void afterChanges(Runnable work) {
        if (marks.revision(QUIET).isEmpty()) {
            marks.put(QUIET, true);
            work.run();
        }
    }

    void ended(String id) {
        enter(List.of(id));
        marks.delete(List.of(QUIET));
    }

    /** Makes these runs' entries say what their records do. */
    void enter(List<String> ids) {
        NavigableSet<String> names = new TreeSet<>(segments.names(""));
        NavigableSet<String> left = new TreeSet<>(ids);
        names.add(FIRST);
        while (!left.isEmpty()) {
            String name = Objects.requireNonNull(names.floor(left.first()));
            String next = names.higher(name);
            List<String> own = List.copyOf(next == null ? left : left.headSet(next));
            Segment after = segments.update(name, current -> with(current.orElse(Segment.EMPTY), own));
            own.stream().filter(after::covers).forEach(left::remove);
            if (after.until() != null) {
                names.add(after.until());
                if (after.runs().isEmpty()
                        && names.subSet(FIRST, false, name, false).isEmpty()) {
                    // The oldest runs have been forgotten.
                    segments.delete(List.of(name));
                    names.removeIf(it -> it.equals(name) && !it.equals(FIRST));
                }
            }
        }
    }

    /** The records are read after the segment, so a write that wins never puts back what an erasure has taken out. */
    private Segment with(Segment segment, List<String> ids) {
        List<String> own = ids.stream().filter(segment::covers).toList();
        NavigableMap<String, ListedRun> runs = new TreeMap<>();
        segment.runs().forEach(run -> runs.put(run.id(), run));
        own.forEach(runs::remove);
        Parallel.flatMap(own, id -> listed(id).stream()).forEach(run -> runs.put(run.id(), run));
        int size = runs.values().stream()
                .mapToInt(run -> 1 + run.tables().size() / TABLES_AS_LARGE_AS_A_RUN)
                .sum();
        boolean fills = segment.until() == null && size >= FULL;
        return new Segment(List.copyOf(runs.values()), fills ? runs.lastKey() + "-" : segment.until());
    }

    private List<ListedRun> underWay() {
        Set<String> ids =
                active.all().stream().map(ActiveAttempts.AttemptId::run).collect(Collectors.toSet());
        Map<String, ListedRun> known = ids.size() > FEW_RUNS ? running(ids) : Map.of();
        return Parallel.flatMap(
                List.copyOf(ids), id -> Optional.ofNullable(known.get(id)).or(() -> listed(id)).stream());
    }

    /** Without those that have ended, whose errors may quote rows and so must not be kept where no erasure looks. */
    private Map<String, ListedRun> running(Set<String> ids) {
        Map<String, String> stamps = new HashMap<>();
        ids.stream()
                .map(id -> id.substring(0, Math.min(HOUR, id.length())))
                .distinct()
                .forEach(hour -> stamps.putAll(records.revisions(hour)));
        stamps.keySet().retainAll(ids);
        return gathered.get(stamps, id -> listed(id).filter(it -> !it.run().ended()));
    }

    private Optional<ListedRun> listed(String id) {
        return records.findRevised(id).map(ListedRun::of);
    }

    private Segment segment(String name, String revision) {
        Documents.Revised<Segment> known = held.get(name);
        if (known == null || !known.revision().equals(revision)) {
            known = segments.findRevised(name).orElseGet(() -> new Documents.Revised<>("", Segment.EMPTY));
            held.put(name, known);
        }
        return known.value();
    }
}
