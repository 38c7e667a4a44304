package dev.lakelet.app;

import dev.lakelet.operations.Restarts;
import dev.lakelet.runs.RunEndings;
import dev.lakelet.state.Periodic;
import dev.lakelet.status.CheckWatch;
import dev.lakelet.status.FailedFiles;
import dev.lakelet.status.Notices;
import dev.lakelet.status.Overview;
import dev.lakelet.status.ProblemFinder;

/** What finds problems, and what follows when a run fails. */
interface WiredStatus extends WiredLoads {
    default ProblemFinder status() {
        return new ProblemFinder(
                new Overview(state(), tables(), sources(), privacyPolicies(), clock()),
                new FailedFiles(state(), runs(), clock()),
                new CheckWatch(state()),
                sources(),
                registry(),
                clock());
    }

    default Notices notices() {
        return new Notices(state(), webhook(), periodic(), status(), clock());
    }

    default RunEndings runEndings() {
        if (preview() != null) {
            return new RunEndings(records(), clock(), workflows(), leases(), _ -> {});
        }
        return new RunEndings(state(), clock(), workflows(), leases(), failed -> {
            restarts().consider(failed);
            notices().failed(failed);
        });
    }

    default Restarts restarts() {
        return new Restarts(state(), runs(), sources(), pulls(), launcher(), clock());
    }

    default Periodic periodic() {
        return new Periodic(state(), clock());
    }
}
