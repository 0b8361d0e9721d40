package advice

import (
	"cmp"
	"maps"
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

const (
	// A remedy must save this share of its kernel, and of the run.
	leastOfKernel = 0.1
	leastOfRun    = 0.005
	// rewrite is the handicap of moving a kernel to DMA, which is far more work than any other remedy.
	rewrite = 1.2
)

// kernel is a ported kernel under diagnosis.
type kernel struct {
	record.Kernel
	latencies
	run          Run
	nodes        []*profile.Node
	cpes, groups float64
	now          demand
}

// demand is what a kernel asks of the chip, in seconds. A remedy changes it.
type demand struct {
	launch float64
	// What the average CPE would take on an idle chip.
	compute, stalls, dma, syncs float64
	// skew is the slowest CPE over the average.
	skew float64
	// The time of the busiest controller, of a cluster's DMA engine, and of the locks.
	service, engine, locked float64
}

func (k *kernel) seconds(d demand) float64 {
	alone := d.skew*(d.compute+d.stalls+d.dma) + d.syncs
	return d.launch + max(d.locked, contend(alone, max(d.service, d.engine), k.run.Machine.Config.CPEs))
}

// predict corrects a demand's time by the error that the same formula makes for
// the kernel as it is. The less of the kernel remains, the less of that error does.
func (k *kernel) predict(d demand) float64 {
	before, after := k.seconds(k.now), k.seconds(d)
	return after * (1 + (k.Seconds/before-1)*min(1, after/before))
}

func (r Run) diagnose(measured record.Kernel, part *profile.Part) record.Diagnosis {
	d := record.Diagnosis{
		Name: measured.Name, Seconds: measured.Seconds, Bound: measured.Bound, Remedies: []record.Remedy{},
	}
	if measured.Load == nil { // it ran on the MPE
		return d
	}
	k := &kernel{Kernel: measured, latencies: r.latencies(), run: r, nodes: part.OnCPEs(), cpes: float64(part.CPEs())}
	k.groups = k.cpes / float64(r.Machine.Config.CPEs)
	k.now = k.measure()
	for _, try := range []func() *record.Remedy{
		k.stagger, k.enlargeCache, k.stage, k.mergeTransfers, k.alignTransfers, k.overlap, k.balance, k.unlock,
		k.vectorise, k.fuse,
	} {
		remedy := try()
		if remedy == nil ||
			!(k.Seconds-secondsWithEffort(*remedy) >= max(leastOfKernel*k.Seconds, leastOfRun*r.Record.Seconds)) {
			continue
		}
		remedy.Place = cmp.Or(remedy.Place, record.Place{File: k.File, Line: k.Line})
		d.Remedies = append(d.Remedies, *remedy)
	}
	largestFirst(d.Remedies, func(r record.Remedy) float64 { return -secondsWithEffort(r) })
	return d
}

func secondsWithEffort(r record.Remedy) float64 {
	if r.Limiter == record.NoDMA {
		return rewrite * r.PredictedSeconds
	}
	return r.PredictedSeconds
}

func (k *kernel) measure() demand {
	dma, lock := k.transfers(audit.AsIssued), k.lock()
	d := demand{
		compute: k.Causes.Compute, service: k.MemoryBusy * k.Seconds, engine: k.perCluster(dma.Engine),
		dma:    k.mean(func(s *audit.Stats) engine.Time { return s.Exposed }),
		syncs:  k.mean(func(s *audit.Stats) engine.Time { return s.Syncs }),
		stalls: min(k.Causes.Memory, k.stallsOf(k.cached())+k.atomics()*k.uncached/k.cpes),
		locked: lock.Held.Seconds(),
	}
	for _, n := range k.nodes {
		if s := n.AuditStats(); s.Exposed == 0 && s.DMA[audit.AsIssued].Count == 0 && n.Parent() != nil {
			d.syncs += n.Transfer.Seconds() / k.cpes // RMA
		}
	}
	forks := min(k.Causes.Waiting, float64(k.Calls)*(k.run.Region-k.run.Launch.ServerSeconds))
	d.launch = k.Causes.Launch + forks
	idle := max(0, k.Causes.Waiting-forks-d.syncs)
	d.skew = 1 + idle/(k.Causes.Compute+k.Causes.Memory+k.Causes.Transfer)
	if lock.Waited > 0 {
		d.skew = slices.Max(k.Load) * k.cpes / sum(k.Load, func(seconds float64) float64 { return seconds })
	}
	return d
}

// mean is a time of the average CPE's, in seconds.
func (k *kernel) mean(of func(*audit.Stats) engine.Time) float64 {
	var total engine.Time
	for _, n := range k.nodes {
		total += of(n.AuditStats())
	}
	return total.Seconds() / k.cpes
}

func (k *kernel) perCluster(t engine.Time) float64 {
	return t.Seconds() / k.cpes * min(k.cpes, chip.CPEs/chip.Clusters)
}

// hottest is the line with most of something, or nowhere.
func (k *kernel) hottest(amount func(*profile.Node) int64) record.Place {
	byLine := map[record.Place]int64{{}: 0}
	for _, n := range k.nodes {
		if n.Parent() != nil {
			byLine[placeOf(n.Frame())] += amount(n)
		}
	}
	return slices.MaxFunc(slices.SortedFunc(maps.Keys(byLine), comparePlaces), func(a, b record.Place) int {
		return cmp.Compare(byLine[a], byLine[b])
	})
}
