package dev.lakelet.app;

import dev.lakelet.definitions.Definitions;
import dev.lakelet.definitions.Timers;
import dev.lakelet.dumps.DumpLoader;
import dev.lakelet.dumps.DumpSources;
import dev.lakelet.dumps.DumpUploads;
import dev.lakelet.files.DryRuns;
import dev.lakelet.files.FileLoader;
import dev.lakelet.files.FileUploads;
import dev.lakelet.files.ledger.UnusedOriginals;
import dev.lakelet.loads.Ingestion;
import dev.lakelet.loads.LoadLoop;
import dev.lakelet.loads.Loader;
import dev.lakelet.loads.Publishing;
import dev.lakelet.loads.Sources;
import dev.lakelet.loads.Uploads;
import dev.lakelet.pulls.PullProbe;
import dev.lakelet.pulls.PullSteps;
import dev.lakelet.pulls.Pulls;
import dev.lakelet.pulls.Verifications;
import dev.lakelet.pulls.WholeCopies;
import dev.lakelet.storage.Bucket;
import java.util.List;

/** Dumps, files and pulls, and the definitions that steer them. */
interface WiredLoads extends WiredStores {
    default Definitions definitions() {
        return new Definitions(
                storedDefinitions(), new Timers(schedules()), List.of(privacyPolicies(), pulls(), fileUploads()));
    }

    default Sources sources() {
        return new Sources(state(), tables());
    }

    default Uploads uploads() {
        return new Uploads(storage(), clock());
    }

    default Ingestion ingestion() {
        Loader dumps = new DumpLoader(
                loadLoops(), privacyPolicies(), publishing(), dumpSources(), storage(), settings(), clock());
        return new Ingestion(runs(), places(), storage(), uploads(), clock(), List.of(dumps, fileLoader()));
    }

    default DryRuns dryRuns() {
        return new DryRuns(fileLoader());
    }

    default DumpUploads dumpUploads() {
        return new DumpUploads(uploads(), storage().bucket(Bucket.TRANSIENT), clock());
    }

    default FileUploads fileUploads() {
        return new FileUploads(uploads(), tables(), storage(), storedDefinitions(), clock());
    }

    default UnusedOriginals unusedOriginals() {
        return new UnusedOriginals(tables(), storage(), clock());
    }

    default Pulls pulls() {
        return new Pulls(storedDefinitions(), sources(), workflows(), clock());
    }

    default PullSteps pullSteps() {
        return new PullSteps(
                loadLoops(),
                privacyPolicies(),
                publishing(),
                sources(),
                new WholeCopies(state()),
                tables(),
                storage(),
                runs(),
                leases(),
                places(),
                secrets(),
                settings(),
                clock());
    }

    default Verifications verifications() {
        return new Verifications(storedDefinitions(), sources(), runs(), workflows(), state(), clock());
    }

    default PullProbe pullProbe() {
        return new PullProbe(runs(), sources(), privacyPolicies(), secrets());
    }

    default LoadLoop.Factory loadLoops() {
        return new LoadLoop.Factory(tables(), runs(), erasedKeys(), clock());
    }

    default DumpSources dumpSources() {
        return new DumpSources(state(), sources());
    }

    default FileLoader fileLoader() {
        return new FileLoader(
                loadLoops(),
                publishing(),
                tables(),
                storage(),
                storedDefinitions(),
                privacyPolicies(),
                erasedKeys(),
                runs(),
                leases(),
                secrets(),
                webhook(),
                settings(),
                clock());
    }

    private Publishing publishing() {
        return new Publishing(transactions(), tables(), sources(), runs(), clock());
    }
}
