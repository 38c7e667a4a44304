package dev.lakelet.transformations;

import com.google.common.collect.Range;
import dev.lakelet.sql.SelectStatement;
import dev.lakelet.sql.Syntax;
import io.trino.grammar.sql.SqlBaseParser;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;

/** The numbers that a condition such as {@code total >= 0} or {@code share BETWEEN 0 AND 1} allows in a column. */
record NumberRange(String column, Range<BigDecimal> allowed) {
    /** Any other form of number is left to the engine. */
    private static final Pattern EXACT_NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");

    /** Empty unless the condition is nothing but such ranges, joined by AND. */
    static Optional<List<NumberRange>> allOf(String condition) {
        SelectStatement select = SelectStatement.parse(CheckOptions.asSelect(condition));
        List<ParserRuleContext> parts =
                Syntax.find(select.tree().queryNoWith(), SqlBaseParser.ExpressionContext.class::isInstance).stream()
                        .flatMap(expression -> Syntax.conjuncts(expression).stream())
                        .toList();
        List<NumberRange> ranges =
                parts.stream().flatMap(part -> of(part).stream()).toList();
        return !parts.isEmpty() && ranges.size() == parts.size() ? Optional.of(ranges) : Optional.empty();
    }

    private static Optional<NumberRange> of(ParserRuleContext part) {
        if (!(part instanceof SqlBaseParser.PredicatedContext test)) {
            return Optional.empty();
        }
        List<String> path = Syntax.path(test.valueExpression());
        return allowedBy(test.predicate())
                .filter(_ -> path.size() == 1)
                .map(allowed -> new NumberRange(path.getFirst(), allowed));
    }

    private static Optional<Range<BigDecimal>> allowedBy(SqlBaseParser.PredicateContext predicate) {
        return switch (predicate) {
            case SqlBaseParser.ComparisonContext comparison ->
                number(comparison.right)
                        .map(limit -> switch (comparison.comparisonOperator().getText()) {
                            case ">" -> Range.greaterThan(limit);
                            case ">=" -> Range.atLeast(limit);
                            case "<" -> Range.lessThan(limit);
                            case "<=" -> Range.atMost(limit);
                            case "=" -> Range.singleton(limit);
                            default -> null;
                        });
            case SqlBaseParser.BetweenContext between
            when between.NOT() == null ->
                number(between.lower)
                        .flatMap(lower -> number(between.upper)
                                .filter(upper -> lower.compareTo(upper) <= 0)
                                .map(upper -> Range.closed(lower, upper)));
            default -> Optional.empty();
        };
    }

    private static Optional<BigDecimal> number(ParserRuleContext node) {
        return Optional.of(node.getText())
                .filter(EXACT_NUMBER.asMatchPredicate())
                .map(BigDecimal::new);
    }
}
