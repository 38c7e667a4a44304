package dev.lakelet.files;

import dev.lakelet.files.feeds.StitchColumns;
import dev.lakelet.files.ledger.UploadFolder;
import dev.lakelet.names.TableName;
import dev.lakelet.privacy.Action;
import dev.lakelet.privacy.IncomingTable;
import dev.lakelet.privacy.IncomingTable.Column;
import dev.lakelet.privacy.IncomingTable.Content;
import dev.lakelet.privacy.Privacy;
import dev.lakelet.privacy.Ruling;
import dev.lakelet.tables.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A source's privacy rules as they bear on one table of a folder. The rules of the folder's own table cover its
 * worksheets and children too, so that a second worksheet or a list is no way around them.
 */
public record TablePrivacy(Privacy privacy, UploadFolder folder, TableName table) {
    public boolean leavesOut() {
        return privacy.leavesOut(incoming(List.of(), _ -> true));
    }

    String leftOutNote() {
        return privacy.leftOutNote(incoming(List.of(), _ -> true), table.toString());
    }

    /**
     * What stands for a column's header here. A blank one goes by its label, as {@code column_3}. A repeated one falls under
     * the rule of the first, unless a rule names it as {@code email_2}.
     */
    public String headerForRules(String header, String label) {
        boolean numbered = header.isEmpty()
                || (!label.equals(header) && privacy.singlesOut(incoming(List.of(), _ -> true), label, header));
        return numbered ? label : header;
    }

    /**
     * In the headers' order.
     *
     * @param mayBeText by a header's place, whether its column could hold a secret
     */
    public List<Ruling> rulings(List<String> headers, IntPredicate mayBeText) {
        List<Ruling> rulings = new ArrayList<>(privacy.rulings(incoming(headers, mayBeText)));
        for (int i = 0; i < headers.size(); i++) {
            String header = headers.get(i);
            if (StitchColumns.isRejectedLog(folder) && header.equals(StitchColumns.REJECTED_RECORD)) {
                rulings.set(i, new Ruling(Action.LEAVE_OUT, Ruling.Cause.RULE));
            } else if (header.startsWith(StitchColumns.SOURCE_KEY)) {
                String key = header.substring(StitchColumns.SOURCE_KEY.length());
                Content content = mayBeText.test(i) ? Content.TEXT : Content.OTHER;
                Ruling inParent = ruling(List.of(lineage().getLast()), new Column(key, content));
                Ruling byName = ruling(lineage(), new Column(key, Content.BOOKKEEPING));
                rulings.set(i, rulings.get(i).stricter(inParent).stricter(byName));
            }
        }
        return rulings;
    }

    List<Action> actions(List<String> headers, IntPredicate mayBeText) {
        return rulings(headers, mayBeText).stream().map(Ruling::action).toList();
    }

    List<String> notes(List<String> headers, IntPredicate mayBeText) {
        return privacy.maskingOfSome(incoming(headers, mayBeText)).notes();
    }

    /** See {@link Privacy#meet}. */
    void meet(List<String> headers) {
        privacy.meet(
                List.of(incoming(headers.stream().filter(it -> !it.isEmpty()).toList(), _ -> true)));
    }

    /** Refuses if the table is left out, or a rule of its own names a column that is not among these. */
    void requireRuled(List<String> headers) {
        privacy.masking(incoming(headers, _ -> true));
    }

    private Ruling ruling(List<Origin> lineage, Column column) {
        return privacy.rulings(new IncomingTable(lineage, List.of(column), true))
                .getFirst();
    }

    private IncomingTable incoming(List<String> headers, IntPredicate mayBeText) {
        List<Column> columns = IntStream.range(0, headers.size())
                .mapToObj(i -> new Column(headers.get(i), content(headers.get(i), mayBeText.test(i))))
                .toList();
        return new IncomingTable(lineage(), columns, true);
    }

    private Content content(String header, boolean mayBeText) {
        if (folder.feed() == UploadFolder.Feed.STITCH
                && (header.startsWith(StitchColumns.PREFIX) || StitchColumns.MADE_UP_KEYS.contains(header))) {
            return Content.BOOKKEEPING;
        }
        return mayBeText ? Content.TEXT : Content.OTHER;
    }

    private List<Origin> lineage() {
        return Stream.of(table.table(), folder.name())
                .distinct()
                .map(name -> new Origin(Privacy.NO_SCHEMA, name))
                .toList();
    }
}
