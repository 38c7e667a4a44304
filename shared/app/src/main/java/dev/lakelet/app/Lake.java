package dev.lakelet.app;

import com.google.common.collect.Maps;
import dev.lakelet.RefusedException;
import dev.lakelet.Settings;
import dev.lakelet.definitions.Definitions;
import dev.lakelet.definitions.StoredDefinitions;
import dev.lakelet.files.FolderSeeds;
import dev.lakelet.loads.Seeds;
import dev.lakelet.names.TableName;
import dev.lakelet.runs.Alerts;
import dev.lakelet.runs.RunEnder;
import dev.lakelet.runs.Schedules;
import dev.lakelet.runs.Workflows;
import dev.lakelet.scrub.Consent;
import dev.lakelet.scrub.PrivacyReview;
import dev.lakelet.sql.Redirect;
import dev.lakelet.sql.SqlEngine;
import dev.lakelet.state.Secrets;
import dev.lakelet.storage.Storage;
import dev.lakelet.tables.DraftCatalog;
import dev.lakelet.tables.Metastore;
import dev.lakelet.transformations.Apply;
import dev.lakelet.transformations.ApplyScope;
import dev.lakelet.transformations.Applying;
import dev.lakelet.transformations.Comparison;
import dev.lakelet.transformations.DraftAdoption;
import dev.lakelet.transformations.Drafts;
import dev.lakelet.transformations.EditPreviews;
import dev.lakelet.transformations.Preview;
import dev.lakelet.transformations.PreviewPlanner;
import dev.lakelet.transformations.PreviewQueries;
import dev.lakelet.transformations.Previewing;
import dev.lakelet.transformations.Previews;
import dev.lakelet.transformations.ProposedSeeds;
import dev.lakelet.transformations.RuleEffects;
import dev.lakelet.transformations.SchemasFile;
import dev.lakelet.transformations.Storing;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The ports that a lake stands on, and the one place where the domain is wired to them. Each home fills them in; the
 * domain never asks which home that was.
 *
 * <p>It inherits the wiring of each subject from an interface of this package, each of which builds on the one before. Its
 * own methods wire previews and applies, which need a second lake.
 *
 * @param preview null for the lake as it is; otherwise it is the lake as that preview would leave it
 */
public record Lake(
        Storage storage,
        Metastore metastore,
        SqlEngine sql,
        Workflows workflows,
        Schedules schedules,
        Alerts alerts,
        Secrets secrets,
        InstantSource clock,
        Settings settings,
        @Nullable String preview)
        implements WiredOperations {

    public Lake(
            Storage storage,
            Metastore metastore,
            SqlEngine sql,
            Workflows workflows,
            Schedules schedules,
            Alerts alerts,
            Secrets secrets,
            InstantSource clock,
            Settings settings) {
        this(storage, metastore, sql, workflows, schedules, alerts, secrets, clock, settings, null);
    }

    public Apply apply(Map<String, String> files) {
        return apply(files, Consent.NONE);
    }

    public Apply apply(Map<String, String> files, Consent consent) {
        return apply(files, consent, Set.of());
    }

    /** @param selected empty for the whole folder */
    public Apply apply(Map<String, String> files, Consent consent, Set<TableName> selected) {
        return apply(
                files,
                folder -> new PrivacyReview(scrub(), folder, consent),
                new ApplyScope(selected, consent.acceptLoss()));
    }

    /** Judges a folder and runs its unit tests, whatever applying it to this lake would take. */
    public Apply test(Map<String, String> files, SchemasFile schemas) {
        return new Lake(storage, metastore, sql, workflows, schedules, alerts, secrets, clock, schemas.under(settings))
                .apply(files, _ -> RuleEffects.NONE, new ApplyScope(Set.of(), true))
                .withTransformations(schemas);
    }

    public SchemasFile schemas(Map<String, String> files) {
        return SchemasFile.of(tables(), analyzer(), settings, files);
    }

    private Apply apply(
            Map<String, String> files, Function<Definitions.Difference, RuleEffects> review, ApplyScope scope) {
        return new Apply(
                definitions(),
                transformations(),
                review,
                folder -> seeds(
                        scope.isWhole() ? folder.asIfStored() : storedDefinitions(),
                        Maps.filterKeys(files, scope::covers)),
                files,
                scope);
    }

    private Seeds seeds(StoredDefinitions definitions, Map<String, String> files) {
        return new FolderSeeds(fileUploads(), fileLoader(), definitions, files);
    }

    private ProposedSeeds proposedSeeds() {
        return new ProposedSeeds(
                (yaml, files) -> seeds(
                        yaml == null
                                ? storedDefinitions()
                                : definitions().plan(yaml).asIfStored(),
                        files),
                tables(),
                runs(),
                settings,
                clock);
    }

    public Previewing previewing() {
        return new Previewing(
                previewPlanner(),
                previews(),
                forecast(),
                asked -> apply(asked.files(), Consent.NONE, asked.selected()).withTransformations(),
                runs(),
                settings,
                clock);
    }

    public EditPreviews editPreviews() {
        return new EditPreviews(transformations(), previews(), this::drafts, launcher(), clock);
    }

    public Applying applying() {
        DraftAdoption adoption = new DraftAdoption(tables(), transactions(), registry(), runs(), runEndings());
        Storing storing = new Storing(
                definitions(),
                transformations(),
                previews(),
                this::drafts,
                renames(),
                proposedSeeds(),
                adoption,
                runs());
        return new Applying(previewPlanner(), previews(), storing, registry(), launcher(), settings);
    }

    /** The lake as a preview would leave it, under the same names. Nothing that is done to it changes the real one's zones. */
    public Lake asPreviewed(String id) {
        DraftCatalog catalog = draftCatalog(id);
        SqlEngine redirected = new Redirect(settings.databasePrefix(), catalog::engineName).around(sql);
        return new Lake(storage, catalog, redirected, workflows, schedules, alerts, secrets, clock, settings, id);
    }

    /** @throws RefusedException unless the preview's rows can be read */
    public PreviewQueries previewQueries(String id) {
        Preview found = previews().getComplete(id);
        Lake lake = asPreviewed(id);
        return new PreviewQueries(found, drafts(id), lake.queries(), lake.views());
    }

    /** The lake that a run works on, which is a preview's if it builds one of its tables. */
    public Lake ofRun(String runId) {
        return Preview.ofBuild(runId).map(this::asPreviewed).orElse(this);
    }

    public Comparison comparison(String runId) {
        String id = Preview.ofBuild(runId)
                .orElseThrow(() -> new RefusedException("Run " + runId + " is part of no preview."));
        Lake lake = asPreviewed(id);
        return new Comparison(lake.attempt(runId), previews(), drafts(id), lake.forecast(), tables(), analyzer(), sql);
    }

    private PreviewPlanner previewPlanner() {
        return new PreviewPlanner(
                transformations(), previews(), this::drafts, proposedSeeds(), sources(), runs(), clock);
    }

    private Drafts drafts(String id) {
        Lake lake = asPreviewed(id);
        return new Drafts(
                draftCatalog(id),
                lake.tables(),
                lake.transactions(),
                lake.registry(),
                lake.launcher(),
                lake.runEndings(),
                lake.records());
    }

    private DraftCatalog draftCatalog(String id) {
        return new DraftCatalog(metastore, storage, Previews.records(state(), id), id);
    }

    /** Nothing follows from the end of one of a preview's own runs. */
    public RunEnder ender(String runId) {
        return Preview.ofBuild(runId).isPresent() ? ofRun(runId).runEndings() : finish();
    }
}
