package dev.lakelet.app;

import dev.lakelet.advice.ScanAdvisor;
import dev.lakelet.definitions.Timers;
import dev.lakelet.runs.Run;
import dev.lakelet.sql.Analyzer;
import dev.lakelet.sql.Queries;
import dev.lakelet.sql.Views;
import dev.lakelet.transformations.Adoption;
import dev.lakelet.transformations.Attempt;
import dev.lakelet.transformations.Build;
import dev.lakelet.transformations.Preparation;
import dev.lakelet.transformations.Previews;
import dev.lakelet.transformations.RawRewrite;
import dev.lakelet.transformations.Reconciler;
import dev.lakelet.transformations.Renames;
import dev.lakelet.transformations.Repartition;
import dev.lakelet.transformations.ScanForecast;
import dev.lakelet.transformations.Trails;
import dev.lakelet.transformations.Transformations;
import dev.lakelet.transformations.Validator;
import java.util.Map;

/** Queries, transformations and their runs. */
interface WiredTransformations extends WiredStatus {
    default Analyzer analyzer() {
        return new Analyzer(sql(), tables(), settings());
    }

    default Views views() {
        return new Views(tables(), settings());
    }

    default Trails trails() {
        return new Trails(tables(), registry(), lineages());
    }

    default Queries queries() {
        return new Queries(sql(), analyzer(), registry().macros(), settings());
    }

    default ScanAdvisor scanAdvisor() {
        return new ScanAdvisor(tables(), settings(), clock());
    }

    default ScanForecast forecast() {
        return new ScanForecast(tables(), scanAdvisor(), clock());
    }

    default Reconciler reconciler() {
        return new Reconciler(
                registry(), tables(), sources(), launcher(), runEndings(), runs(), workflows(), settings(), clock());
    }

    default Transformations transformations() {
        return new Transformations(registry(), reconciler(), validator(), tables(), new Timers(schedules()), clock());
    }

    default Renames renames() {
        return new Renames(tables(), transactions());
    }

    default Previews previews() {
        return new Previews(metastore(), storage(), clock());
    }

    default Repartition repartition() {
        return new Repartition(tables(), registry(), launcher(), clock(), pulls()::definitionThatPartitions);
    }

    default Build build(String runId) {
        Preparation preparation =
                new Preparation(registry(), tables(), validator(), forecast(), lineages(), erasedKeys(), clock());
        return new Build(attempt(runId), transactions(), registry(), preparation, analyzer(), sql(), clock());
    }

    default Adoption adoption(String runId) {
        return new Adoption(attempt(runId), transactions(), clock());
    }

    default RawRewrite rawRewrite(String runId) {
        return new RawRewrite(attempt(runId), loadLoops(), transactions(), clock());
    }

    default Attempt attempt(String runId) {
        Run run = runs().get(runId);
        return new Attempt(run, run.attempt(), runs(), tables(), stagingTables(), settings(), storage());
    }

    private Validator validator() {
        return new Validator(tables(), analyzer(), queries(), registry(), settings(), clock(), Map.of());
    }
}
