package advice

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/record"
)

const (
	// A CPE has no work if its load is below both that share of the busiest one's, and that many empty regions a call.
	idleLoad    = 0.1
	idleRegions = 4
	// lockAtomics is what a contended lock takes: a ticket, a look and the release.
	lockAtomics = 3
	// manyCalls is the fewest launches that are worth joining.
	manyCalls = 8
)

func (k *kernel) balance() *record.Remedy {
	d, idle := k.now, min(idleLoad*slices.Max(k.Load), idleRegions*k.run.Region*float64(k.Calls))
	var longest float64
	for _, n := range k.nodes {
		longest = max(longest, n.AuditStats().LongestTrip.Seconds())
	}
	d.skew = min(d.skew, max(1, longest*float64(k.Calls)/d.compute)) // no schedule splits a trip
	remedy := &record.Remedy{
		Limiter: record.UnevenLoad, PredictedSeconds: k.predict(d),
		Evidence: fmt.Sprintf("the average CPE waits for the slowest for %.0f%% of the time",
			100*k.Causes.Waiting/k.Seconds),
		Fix: "deal the work out in smaller pieces: " +
			"a static or dynamic schedule whose chunk writes a few cache lines, or collapsed loops",
	}
	if longest == 0 {
		remedy.Fix += "; the estimate takes no single trip to be longer than a CPE's fair share"
	}
	// Those that only pass on the forks of inner regions have no work either.
	busiest := slices.Max(k.Load)
	if slices.Min(k.Load) < idleLoad*idleLoad*busiest && k.Causes.Transfer > 0 &&
		longest*float64(k.Calls) < busiest/2 &&
		k.transfers(audit.AsIssued).Count == 0 {
		idle = idleLoad * busiest
	}
	working := len(slices.DeleteFunc(slices.Clone(k.Load), func(load float64) bool { return load < idle }))
	if float64(working) <= k.cpes*3/4 {
		remedy.Limiter = record.IdleCPEs
		remedy.Evidence = fmt.Sprintf("only %d of %.0f CPEs get work", working, k.cpes)
		remedy.Fix = "share out a loop that has more trips than there are CPEs, or collapse it with the loop inside; " +
			"and drop any thread_limit, num_threads or num_teams that leaves CPEs out"
		d.skew = 1
		remedy.PredictedSeconds = k.predict(d)
	}
	return remedy
}

func (k *kernel) lock() (total audit.Lock) {
	for _, n := range k.nodes {
		lock := n.AuditStats().Lock
		total = audit.Lock{
			Entries: total.Entries + lock.Entries, Waited: total.Waited + lock.Waited, Held: total.Held + lock.Held,
		}
	}
	return total
}

func contended(n *profile.Node) int64 {
	return n.AuditStats().Atomics + lockAtomics*n.AuditStats().Lock.Entries
}

func (k *kernel) atomics() float64 {
	return sum(k.nodes, func(n *profile.Node) float64 { return float64(contended(n)) })
}

// unlock has each CPE enter once a call, with all that it has gathered.
func (k *kernel) unlock() *record.Remedy {
	lock, once := k.lock(), k.cpes*float64(k.Calls)
	entries := k.atomics() - (lockAtomics-1)*float64(lock.Entries)
	if entries < 2*once {
		return nil
	}
	d, left := k.now, once/entries
	if k.cacheKB() > 0 {
		d = k.withTraffic(k.traffic(audit.Unlocked))
	}
	each := k.run.Machine.Config.Chip.Memory.AtomicNS / 1e9
	d.stalls = max(0, d.stalls-k.atomics()*k.uncached/k.cpes)
	d.service = max(d.service*left, d.service-k.atomics()*each/k.groups)
	d.syncs, d.launch, d.locked = d.syncs*left, d.launch+d.locked*left, 0
	remedy := &record.Remedy{
		Limiter: record.CriticalSection, Place: k.hottest(contended), PredictedSeconds: k.predict(d),
		Evidence: fmt.Sprintf("the CPEs take a lock %d times, and one of them holds it for %.0f%% of the time",
			lock.Entries, 100*min(1, k.now.locked/k.Seconds)),
		Fix: "let each CPE gather its own result, and combine them once at the end, as a reduction does",
	}
	if float64(lock.Entries) < entries/2 {
		remedy.Evidence = fmt.Sprintf("the CPEs make %.0f atomic updates, each a round trip to main memory", entries)
	}
	return remedy
}

func (k *kernel) vectorise() *record.Remedy {
	d := k.now
	d.compute += k.mean(func(s *audit.Stats) engine.Time { return min(0, s.Repriced) })
	return &record.Remedy{
		Limiter:          record.ScalarCode,
		Place:            k.hottest(func(n *profile.Node) int64 { return -int64(n.AuditStats().Repriced) }),
		PredictedSeconds: k.predict(d),
		Evidence: fmt.Sprintf("its inner loops use one of %d lanes; "+
			"on vectors it would compute for %.0f%% of the time that it does now",
			k.run.Machine.Config.Chip.CPE.VectorLanes, 100*d.compute/k.now.compute),
		Fix: "if their trips are independent, mark them with omp simd, use the types of simd.h, " +
			"or in Go range over SIMD()",
	}
}

func (k *kernel) fuse() *record.Remedy {
	if k.Calls < manyCalls {
		return nil
	}
	d, calls := k.now, float64(k.Calls)
	d.launch = min(d.launch, k.run.Launch.SpawnSeconds+calls*k.barrier)
	return &record.Remedy{
		Limiter: record.ManyLaunches, PredictedSeconds: k.predict(d),
		Evidence: fmt.Sprintf("it is launched %d times, which takes %.0f%% of its time",
			k.Calls, 100*k.now.launch/k.Seconds),
		Fix: "move the loop that launches it into the kernel, with a barrier in place of each launch",
	}
}
