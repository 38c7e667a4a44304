package dev.lakelet.privacy;

import com.google.common.base.Suppliers;
import dev.lakelet.Digests;
import dev.lakelet.Json;
import dev.lakelet.RefusedException;
import dev.lakelet.names.Names;
import dev.lakelet.names.SourceNames;
import dev.lakelet.names.TableName;
import dev.lakelet.privacy.IncomingTable.Content;
import dev.lakelet.state.Hasher;
import dev.lakelet.tables.LakeTable;
import dev.lakelet.tables.Origin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Decides what of a source may reach the raw zone: by its {@link PrivacyRules}, by what {@link Newcomers} take from
 * them, and by the names of {@link Credentials}.
 */
public final class Privacy {
    /** The schema to give in the origin of a table that has none, as one made from files. */
    public static final String NO_SCHEMA = "public";

    private final PrivacyPolicies policies;
    private final String source;
    private final PrivacyRules rules;
    private final Supplier<Sightings> seen;
    private final Supplier<Sightings> inLake;
    private final Supplier<Newcomers> newcomers;
    private final Supplier<String> keyMark;

    Privacy(PrivacyPolicies policies, String source, PrivacyRules rules) {
        this.policies = policies;
        this.source = source;
        this.rules = rules;
        this.seen = Suppliers.memoize(() -> policies.sightings().find(source).orElse(Sightings.NONE));
        this.inLake = Suppliers.memoize(() -> policies.inLake(source));
        this.newcomers = Suppliers.memoize(() -> new Newcomers(
                rules,
                rules.tables().isEmpty() ? Sightings.NONE : seen.get(),
                inLake,
                policies.clock().instant()));
        this.keyMark = Suppliers.memoize(() -> new Hasher(policies.secrets()).hash("which key this is"));
    }

    public PrivacyRules rules() {
        return rules;
    }

    /** The path of the rules in a folder of definitions. */
    public String file() {
        return PrivacyRules.FOLDER + "/" + source + ".yaml";
    }

    /** Refuses a run that was planned under other rules, as one may be that is retried days later. */
    public void requireUnchanged(PrivacyRules planned) {
        if (!rules.equals(planned)) {
            throw new RefusedException(
                    file() + " has changed since this run began, so it cannot go on. Start a new load.");
        }
    }

    /**
     * Remembers the tables and what is new in them. A load calls this before anything can refuse it, so that a rule
     * can then be corrected to a name that only the refused load has shown.
     */
    public void meet(List<IncomingTable> tables) {
        // Without rules, only inheritance is worth keeping: the lake's tables do not show it.
        List<Sightings.Table> met = tables.stream()
                .filter(table -> !rules.tables().isEmpty()
                        || (!table.fromFiles() && table.lineage().size() > 1))
                .map(newcomers.get()::sight)
                .toList();
        if (!met.isEmpty() && !seen.get().plus(met).equals(seen.get())) {
            policies.sightings()
                    .update(source, stored -> stored.orElse(Sightings.NONE).plus(met));
        }
    }

    /** What loads under rules have met. */
    public Sightings seen() {
        return seen.get();
    }

    /** That, and the lake's tables. */
    Sightings known() {
        return inLake.get().plus(List.copyOf(seen.get().tables().values()));
    }

    /** Also if patterns or namesakes leave none of a database table's columns. */
    public boolean leavesOut(IncomingTable table) {
        TableRules own = new TableRules(rules, table.lineage());
        if (own.leaveOutTable() || isCopyOfLeftOut(table, own)) {
            return true;
        }
        return !table.fromFiles()
                && table.columnNames().stream().anyMatch(it -> own.naming(it).isEmpty())
                && rulings(table).stream().allMatch(it -> it.action() == Action.LEAVE_OUT);
    }

    /** Whether a rule gives the table's name, which shows that its author has thought of it. */
    public boolean hasRuleFor(IncomingTable table) {
        return new TableRules(rules, table.lineage()).nameTable();
    }

    /** Whether the rule that decides on a column of the table is one that does not cover the other column. */
    public boolean singlesOut(IncomingTable table, String column, String other) {
        return new TableRules(rules, table.lineage())
                .forColumn(column)
                .filter(rule -> !rule.column().matchesColumn(other))
                .isPresent();
    }

    /** For the report of a run that met a table and {@linkplain #leavesOut left it out}. */
    public String leftOutNote(IncomingTable table, String name) {
        return isCopyOfLeftOut(table, new TableRules(rules, table.lineage()))
                ? "%s was left out, since it looks like a copy of a table that is. To load it, mark it `keep` in %s."
                        .formatted(name, file())
                : "%s was left out, as %s says.".formatted(name, file());
    }

    /** Of all the tables of a database, those that may be loaded. Each of the others adds a line to the notes. */
    public <T> List<T> admit(List<T> tables, Function<T, IncomingTable> definition, List<String> notes) {
        List<IncomingTable> all = tables.stream().map(definition).toList();
        meet(all);
        requireTables(all.stream().map(IncomingTable::origin).toList());
        List<T> admitted = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            if (leavesOut(all.get(i))) {
                notes.add(leftOutNote(all.get(i), all.get(i).origin().toString()));
            } else {
                admitted.add(tables.get(i));
            }
        }
        return admitted;
    }

    /** Given all of a database's tables: refuses if a rule's table is not there, since it may be under a new name. */
    public void requireTables(Collection<Origin> tables) {
        for (String written : rules.tables().keySet()) {
            RuleName name = new RuleName(written);
            if (!name.isPattern() && tables.stream().noneMatch(name::matchesTable) && !comesFromFiles(written)) {
                throw new RefusedException(missing("the table " + written + ", which is not in the database"));
            }
        }
    }

    /** @throws RefusedException if the table is left out, or a column that a rule names with it is not there */
    public Masking masking(IncomingTable table) {
        String name = table.origin().table();
        if (leavesOut(table)) {
            throw new RefusedException(
                    "%s leaves %s out of the lake, so it was not loaded. To load it, change the rule."
                            .formatted(file(), name));
        }
        // A worksheet or a child table falls under the rules of its folder's table, but has columns of its own.
        List<Origin> naming = table.fromFiles() ? List.of(table.origin()) : table.lineage();
        List<String> columns = table.columnNames();
        for (RuleName column : new TableRules(rules, naming).requiredColumns()) {
            if (columns.stream().noneMatch(column::matchesColumn)) {
                throw new RefusedException(
                        missing("the column %s, which %s does not have".formatted(column.text(), name)));
            }
        }
        Masking masking = maskingOfSome(table);
        if (!columns.isEmpty() && columns.stream().allMatch(column -> masking.action(column) == Action.LEAVE_OUT)) {
            throw new RefusedException(
                    "%s leaves out every column of %s. Write `%2$s: leave-out` instead.".formatted(file(), name));
        }
        return masking;
    }

    /** Refuses nothing, for a reader that learns of a table's columns as it goes and calls {@link #masking} at the end. */
    public Masking maskingOfSome(IncomingTable table) {
        SortedMap<String, Action> actions = new TreeMap<>();
        List<String> notes = new ArrayList<>();
        List<Ruling> rulings = rulings(table);
        for (int i = 0; i < rulings.size(); i++) {
            String column = table.columns().get(i).name();
            if (rulings.get(i).action() != Action.KEEP) {
                actions.put(column, rulings.get(i).action());
                notes.add(rulings.get(i).note(column, file()));
            }
        }
        return actions.isEmpty() ? Masking.NONE : new Masking(actions, notes, digest(actions));
    }

    /** In the columns' order. */
    public List<Ruling> rulings(IncomingTable table) {
        TableRules own = new TableRules(rules, table.lineage());
        List<String> legal = table.columnNames().stream().map(Names::legal).toList();
        return table.columns().stream()
                .map(column -> ruling(table, own, column, legal))
                .toList();
    }

    /** A secret is loaded only by a rule that gives its name, so that no pattern lets one through unnoticed. */
    private Ruling ruling(IncomingTable table, TableRules own, IncomingTable.Column column, List<String> legal) {
        Optional<TableRules.Rule> rule =
                column.content() == Content.BOOKKEEPING ? own.naming(column.name()) : own.forColumn(column.name());
        Ruling ruling = rule.map(it -> new Ruling(it.action(), Ruling.Cause.RULE))
                .or(() -> Optional.ofNullable(
                                newcomers.get().ofColumn(table, own, column).taken())
                        .map(action -> new Ruling(action, Ruling.Cause.NAMESAKE)))
                .orElse(Ruling.KEEP);
        String name = Names.legal(column.name());
        boolean secret = (column.content() == Content.TEXT && Credentials.isSecret(name))
                || table.lineage().stream()
                        .anyMatch(it -> Credentials.includes(it.schema(), Names.legal(it.table()), name, legal));
        boolean named = rule.filter(it -> !it.column().isPattern()).isPresent();
        return secret && !named && Action.BLANK.isStricterThan(ruling.action())
                ? new Ruling(Action.BLANK, Ruling.Cause.SECRET)
                : ruling;
    }

    private boolean isCopyOfLeftOut(IncomingTable table, TableRules own) {
        return !own.nameTable() && newcomers.get().ofTable(table).taken() == Action.LEAVE_OUT;
    }

    private String digest(SortedMap<String, Action> actions) {
        return Digests.hex(Json.text(actions) + (actions.containsValue(Action.HASH) ? keyMark.get() : ""), 16);
    }

    boolean comesFromFiles(String name) {
        return policies.tables()
                .find(new TableName(SourceNames.schemaOf(source), Names.legal(name)))
                .flatMap(LakeTable::facts)
                .filter(PrivacyPolicies::comesFromFiles)
                .isPresent();
    }

    private String missing(String what) {
        return "%s names %s. Nothing was loaded, in case it has been renamed. Correct the file and apply it."
                .formatted(file(), what);
    }
}
