package dev.lakelet.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.lakelet.Wording;
import dev.lakelet.advice.Prices;
import dev.lakelet.names.TableName;
import dev.lakelet.runs.Run;
import dev.lakelet.runs.RunKind;
import dev.lakelet.sql.SelectStatement;
import dev.lakelet.sql.Views;
import dev.lakelet.transformations.Difference;
import dev.lakelet.transformations.EditPreviews;
import dev.lakelet.transformations.Preview;
import dev.lakelet.transformations.PreviewQueries;
import dev.lakelet.transformations.PreviewReport;
import dev.lakelet.transformations.Previewing;
import dev.lakelet.transformations.RunDetails;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Previews of edits. One is its author's and admins' alone. It builds with the lake's rights, so at each look the caller
 * must be able to read a table and all that the preview made it from.
 */
record PreviewsApi(
        EditPreviews edits,
        Previewing previewing,
        Function<String, PreviewQueries> previewed,
        TransformationsApi transformations,
        QueriesApi queries) {
    private record View(
            String id,
            PreviewReport.State state,
            @Nullable String error,
            @Nullable Long estimatedBytes,
            @Nullable Double estimatedDollars,
            @Nullable Instant expiresAt,
            List<Table> tables) {}

    /** The difference's columns and samples stand apart, since the API gives them in another form. */
    record Table(
            TableName name,
            PreviewReport.Outcome outcome,
            boolean edited,
            boolean blocks,
            boolean restricted,
            @Nullable String error,

            @JsonUnwrapped @JsonIgnoreProperties({"columns", "samples"})
            Difference difference,

            @JsonIgnoreProperties("fewest") List<Difference.ColumnDifference> columns,
            List<RunDetails.CheckResult> checks,
            List<Sample> samples,
            List<String> notes,
            long scannedBytes) {}

    private record Sample(
            String kind,
            @Nullable Map<String, @Nullable String> before,
            @Nullable Map<String, @Nullable String> after) {}

    Object start(Call call) {
        String author = call.caller().name();
        if (edits.hasOneRunning(author)) {
            throw new ApiException(429, "You have a preview running. Wait for it to end, or cancel it.");
        }
        String id = transformations.edit(
                call, (text, revision, guard) -> edits.start(call.table(), text, author, revision, guard));
        return view(previewing.runs().get(id), call);
    }

    Object get(Call call) {
        return view(authored(call.parameter(), call), call);
    }

    Object apply(Call call) {
        return Map.of("runId", edits.apply(authored(call.parameter(), call).id(), (table, reads) -> {
            call.about(table.toString());
            transformations.requireMaySave(table, reads, call);
        }));
    }

    Object query(Call call) {
        RequestBody body = call.body("sql");
        PreviewQueries lake = previewed.apply(authored(call.parameter(), call).id());
        SelectStatement select = lake.parse(body.text("sql"));
        call.about(Wording.list(select.tables()) + ", in the preview " + call.parameter());
        call.readAccess().require(lake.preview().behind(select.tables()));
        Views.Resolved resolved = lake.views().resolve(select, Map.of());
        Set<TableName> reads = lake.preview().behind(resolved.reads());
        call.readAccess().require(reads);
        List<TableName> real = resolved.tables().stream()
                .filter(table -> !lake.drafts().catalog().differsIn(table))
                .toList();
        return queries.start(call, reads, real, () -> lake.queries().start(select, resolved.sources()));
    }

    private Run authored(String id, Call call) {
        Run run = previewing
                .runs()
                .find(id)
                .filter(it -> it.kind() == RunKind.PREVIEW)
                .orElseThrow(() -> ApiException.notFound("preview " + id));
        if (!call.caller().has(Role.ADMIN)
                && edits.authorOf(run).filter(call.caller()::actsFor).isEmpty()) {
            throw ApiException.forbidden("This preview is someone else's.");
        }
        return run;
    }

    /** It counts as running until its run has ended, so that its author can then start the next. */
    private View view(Run run, Call call) {
        if (run.status() == Run.Status.FAILED) {
            return new View(
                    run.id(),
                    PreviewReport.State.FAILED,
                    BrowserWords.of(String.valueOf(run.error())),
                    null,
                    null,
                    null,
                    List.of());
        }
        Optional<Preview> preview = previewing.previews().findLive(run.id());
        Optional<PreviewReport> report = preview.flatMap(_ -> previewing.report(run.id()));
        if (report.isEmpty()) {
            if (run.ended()) {
                throw new ApiException(
                        404,
                        "This preview has expired or been saved, or rows that it read were erased. Preview again.");
            }
            return new View(run.id(), PreviewReport.State.RUNNING, null, null, null, null, List.of());
        }
        Long bytes = report.get().estimatedBytes();
        List<Table> tables = report.get().tables().stream()
                .map(table -> view(
                        table,
                        preview.orElseThrow().behind(List.of(table.name())).stream()
                                .allMatch(call.readAccess()::mayRead)))
                .toList();
        return new View(
                run.id(),
                run.ended() ? report.get().state() : PreviewReport.State.RUNNING,
                null,
                bytes,
                bytes == null ? null : Prices.of(previewing.settings()).dollars(bytes),
                report.get().expiresAt(),
                tables);
    }

    static Table view(PreviewReport.Table table, boolean open) {
        Difference difference = open && table.difference() != null ? table.difference() : Difference.UNKNOWN;
        return new Table(
                table.name(),
                table.outcome(),
                table.edited(),
                table.blocks(),
                !open,
                open && table.error() != null ? BrowserWords.of(table.error()) : null,
                difference,
                difference.columns(),
                open ? table.checks() : List.of(),
                difference.samples().stream()
                        .map(it -> new Sample(it.kind(), it.before(), it.after()))
                        .toList(),
                open ? BrowserWords.of(table.notes()) : List.of(),
                table.scannedBytes());
    }
}
