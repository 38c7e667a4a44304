package dev.lakelet.app;

import dev.lakelet.doctor.Doctor;
import dev.lakelet.doctor.PullChecks;
import dev.lakelet.doctor.Trial;
import dev.lakelet.doctor.TrialCleanup;
import dev.lakelet.erasure.Erasure;
import dev.lakelet.erasure.ErasureCleanup;
import dev.lakelet.erasure.ErasurePlanner;
import dev.lakelet.erasure.FileErasure;
import dev.lakelet.lineage.Derivations;
import dev.lakelet.loads.LostEvents;
import dev.lakelet.operations.Finish;
import dev.lakelet.operations.PendingLoads;
import dev.lakelet.operations.TableAdmin;
import dev.lakelet.scrub.Scrub;
import dev.lakelet.status.CheckWatch;
import dev.lakelet.upkeep.RunCleanup;
import dev.lakelet.upkeep.Upkeep;

/** The end of runs, upkeep, erasure and the other work on the whole lake. */
interface WiredOperations extends WiredTransformations {
    default Finish finish() {
        return new Finish(
                runEndings(), reconciler(), restarts(), upkeep(), notices(), new LostEvents(periodic(), workflows()));
    }

    default TableAdmin tableAdmin() {
        PendingLoads pending = new PendingLoads(restarts(), sources(), dumpSources());
        return new TableAdmin(
                tables(),
                transactions(),
                sources(),
                pending,
                unusedOriginals(),
                runs(),
                workflows(),
                finish(),
                clock());
    }

    default Upkeep upkeep() {
        RunCleanup cleanup = new RunCleanup(runs(), sources(), storage(), clock());
        return new Upkeep(
                tables(),
                transactions(),
                storage(),
                sources(),
                pulls(),
                previews(),
                verifications(),
                cleanup,
                unusedOriginals(),
                runs(),
                launcher(),
                periodic(),
                settings(),
                clock());
    }

    default Scrub scrub() {
        return new Scrub(privacyPolicies(), transactions(), erasureCleanup(), runs(), launcher());
    }

    default Erasure erasure() {
        FileErasure files = new FileErasure(tables(), transactions(), erasedKeys(), storage());
        ErasureCleanup cleanup = erasureCleanup();
        ErasurePlanner planner = new ErasurePlanner(tables(), transformations(), lineages(), erasedKeys(), files);
        return new Erasure(
                tables(),
                transactions(),
                erasedKeys(),
                transformations(),
                planner,
                files,
                cleanup,
                runs(),
                launcher(),
                clock());
    }

    default Doctor doctor() {
        TrialCleanup cleanup = new TrialCleanup(
                tables(),
                transactions(),
                metastore(),
                storage(),
                registry(),
                new Derivations(state()),
                sources(),
                dumpSources(),
                uploads(),
                runs(),
                leases(),
                workflows());
        Trial trial = new Trial(dumpUploads(), transformations(), queries(), runs(), workflows(), cleanup, clock());
        return new Doctor(
                new PullChecks(storedDefinitions(), pullProbe(), workflows(), clock()),
                trial,
                webhook(),
                secrets(),
                settings());
    }

    private ErasureCleanup erasureCleanup() {
        return new ErasureCleanup(
                tables(),
                transactions(),
                storage(),
                sources(),
                dumpSources(),
                unusedOriginals(),
                previews(),
                new CheckWatch(state())::forgetValues,
                runs(),
                sql());
    }
}
