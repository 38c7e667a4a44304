package dev.lakelet.app;

import dev.lakelet.Settings;
import dev.lakelet.definitions.StoredDefinitions;
import dev.lakelet.erasedkeys.ErasedKeys;
import dev.lakelet.privacy.PrivacyPolicies;
import dev.lakelet.runs.Alerts;
import dev.lakelet.runs.Concurrency;
import dev.lakelet.runs.Launcher;
import dev.lakelet.runs.Places;
import dev.lakelet.runs.Runs;
import dev.lakelet.runs.Schedules;
import dev.lakelet.runs.Workflows;
import dev.lakelet.sql.SqlEngine;
import dev.lakelet.state.Leases;
import dev.lakelet.state.Secrets;
import dev.lakelet.status.PortalAddress;
import dev.lakelet.status.Webhook;
import dev.lakelet.storage.Bucket;
import dev.lakelet.storage.ObjectStore;
import dev.lakelet.storage.Storage;
import dev.lakelet.tables.Metastore;
import dev.lakelet.tables.StagingTables;
import dev.lakelet.tables.Tables;
import dev.lakelet.tables.Transactions;
import dev.lakelet.transformations.Lineages;
import dev.lakelet.transformations.Previews;
import dev.lakelet.transformations.Registry;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** The ports, and what all other parts keep in them. */
interface WiredStores {
    Storage storage();

    Metastore metastore();

    SqlEngine sql();

    Workflows workflows();

    Schedules schedules();

    Alerts alerts();

    Secrets secrets();

    InstantSource clock();

    Settings settings();

    @Nullable
    String preview();

    /** Where runs, leases and the list of transformations lie. */
    default ObjectStore records() {
        return preview() == null ? state() : Previews.records(state(), preview());
    }

    default ObjectStore state() {
        return storage().bucket(Bucket.STATE);
    }

    default Tables tables() {
        return new Tables(metastore(), storage());
    }

    default Runs runs() {
        return new Runs(records(), clock());
    }

    default Leases leases() {
        return new Leases(records(), clock());
    }

    default Places places() {
        return new Places(state(), runs(), Concurrency.of(settings()));
    }

    default Transactions transactions() {
        return new Transactions(metastore(), storage(), leases(), erasedKeys());
    }

    default ErasedKeys erasedKeys() {
        return new ErasedKeys(storage(), secrets());
    }

    default StagingTables stagingTables() {
        return new StagingTables(metastore(), storage());
    }

    default Launcher launcher() {
        return new Launcher(runs(), workflows());
    }

    default StoredDefinitions storedDefinitions() {
        return new StoredDefinitions(state());
    }

    default PrivacyPolicies privacyPolicies() {
        return new PrivacyPolicies(storedDefinitions(), tables(), secrets(), state(), clock());
    }

    default Registry registry() {
        return new Registry(state(), records());
    }

    default Lineages lineages() {
        return new Lineages(tables(), state());
    }

    /** The home's alerts, and a copy of each for the webhook if there is one. */
    default Webhook webhook() {
        return new Webhook(alerts(), secrets(), portalAddress());
    }

    default PortalAddress portalAddress() {
        return new PortalAddress(state(), settings());
    }
}
