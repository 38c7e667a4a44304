package dev.lakelet.api;

import dev.lakelet.advice.Advice;
import dev.lakelet.files.FileKeys;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Messages are written for the command line and for files. This says them to someone who has the portal's forms. What only
 * the command line can do, such as an erasure, keeps its command.
 */
final class BrowserWords {
    private record Phrase(Pattern said, String instead) {
        Phrase(String said, String instead) {
            this(Pattern.compile(said), instead);
        }
    }

    /** The forms' labels, by the options and keys that do the same. */
    private static final Map<String, String> LABELS = Map.ofEntries(
            Map.entry("header", "Header"),
            Map.entry("data-from", "First row"),
            Map.entry("data-to", "Last row"),
            Map.entry("totals", "Totals"),
            Map.entry("not-totals", "Not totals"),
            Map.entry("separator", "Separator"),
            Map.entry("quote", "Quotes"),
            Map.entry("encoding", "Encoding"),
            Map.entry("decimal", "Decimal mark"),
            Map.entry("date-order", "Date order"),
            Map.entry("type", "Type"),
            Map.entry("add", "Add"),
            Map.entry("replace", "Replace"),
            Map.entry("accept-loss", "Accept loss"),
            Map.entry("full-refresh", "Full refresh"),
            Map.entry("mode", "Mode"),
            Map.entry("key", "Key"),
            Map.entry("schedule", "Schedule"),
            Map.entry("partition-by", "Partition by"),
            Map.entry("when-edited", "When edited"),
            Map.entry("max-scan", "Scan limit"),
            Map.entry("at-most-every", "At most every"),
            Map.entry("where", "Only rows where"));

    private static final List<Phrase> PHRASES = List.of(
            new Phrase("`lakelet tables` lists", "the Catalog lists"),
            new Phrase("`lakelet runs` lists", "the Runs page lists"),
            new Phrase("`lakelet (?:files|history) [\\w.]+` lists", "its page lists"),
            new Phrase("`lakelet lineage [\\w.]+` names", "its page names"),
            new Phrase("`lakelet preview` makes another", "Preview again"),
            new Phrase("`lakelet runs [\\w-]+`", "the run's page"),
            new Phrase("`lakelet run(?: [\\w.]+)? --full-refresh`", "“Full refresh”"),
            new Phrase("`lakelet run(?: [\\w.]+)?`", "“Run now”"),
            new Phrase("(?<=\\. )(`lakelet (?!users))", "on the command line, $1"),
            new Phrase(" with `lakelet users set [^`]*`", ""),
            new Phrase("(?<=`) in the header(?= to build|\\.)", ""),
            new Phrase("`date_order: day-first` or `month-first`", "`date_order: day-first or month-first`"),
            new Phrase("`decimal: point` or `comma`", "`decimal: point or comma`"),
            new Phrase("(?<=Say) in the header", ""),
            new Phrase("`withdraw` it", "withdraw it on the table's page"),
            new Phrase(", or set `[`\\w ]+` in the table's definition", ""),
            new Phrase(
                    "([Pp]in it(?:s type)?(?: to varchar)?) in the table's definition",
                    "$1 under “Types” when you upload it"),
            new Phrase("`trim: true` in the table's definition", "In a query, `trim()`"),
            new Phrase("list them under `nulls` in the table's definition", "`try_cast()` in a query makes them NULL"),
            new Phrase("(?<= )(max_scan|at_most_every|partition_by)(?=[ .])", "`$1: `"),
            new Phrase(",? or (?:put `[^`]*`|as `\\w+`) in the table's definition", ""),
            new Phrase("(?:; t|\\. T)he definition's keys? (?:is|are) [`\\w, ]+", ""),
            new Phrase("`((?:decimal|date_order|encoding): [^`]*)` in the table's definition", "`$1`"),
            new Phrase("(?s)Start the file with a header such as:.*", "Add one under “Checks”."));

    /** An option in a sentence, which is neither quoted from a file nor pg_dump's. */
    private static final Pattern OPTION = Pattern.compile("(?<=[ (])--([a-z][a-z-]*+)(?![=\\w\"'`])");

    private static final Pattern KEY = Pattern.compile("`([a-z_]++): \\[?([^`\\]]*+)]?`");
    private static final Pattern HEADER_LINE = Pattern.compile("(?m)^([a-z_]++): \\[?(.*?)]?$");
    private static final Pattern SENTENCE =
            Pattern.compile("(?<=\\. )(?:the (?=Catalog|Runs page|run's page)|its page|on the command line)");

    private BrowserWords() {}

    static String of(String message) {
        String text = FileKeys.asSent(message);
        for (Phrase phrase : PHRASES) {
            text = phrase.said().matcher(text).replaceAll(phrase.instead());
        }
        text = KEY.matcher(text).replaceAll(key -> labelled(key, key.group(2).isEmpty() ? "" : ": " + key.group(2)));
        // An option between backticks belongs to a command that has stayed.
        String[] parts = text.split("`", -1);
        for (int index = 0; index < parts.length; index += 2) {
            parts[index] = OPTION.matcher(parts[index]).replaceAll(option -> labelled(option, ""));
        }
        return SENTENCE.matcher(String.join("`", parts))
                .replaceAll(start -> Character.toUpperCase(start.group().charAt(0))
                        + start.group().substring(1));
    }

    /** A line of what it says to write may be a header's, and then names the form's field. */
    static Advice of(Advice advice) {
        String rewrite = HEADER_LINE.matcher(advice.rewrite()).replaceAll(key -> labelled(key, ": " + key.group(2)));
        return new Advice(
                advice.rule(),
                advice.line(),
                advice.column(),
                of(advice.message()),
                advice.savedBytes(),
                advice.saving(),
                rewrite,
                advice.edit());
    }

    static List<String> of(List<String> messages) {
        return messages.stream().map(BrowserWords::of).toList();
    }

    private static String labelled(MatchResult found, String value) {
        String label = LABELS.get(found.group(1).replace('_', '-'));
        return Matcher.quoteReplacement(label == null ? found.group() : "“" + label + value + "”");
    }
}
