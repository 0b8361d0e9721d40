// Package ledger books a run's simulated time to its kernels and serial parts,
// and turns it into a record. Every front end shares it.
package ledger

import (
	"slices"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Ledger is the accounts of one run.
type Ledger struct {
	// Estimated is how much of the run so far is estimated from the host's time. The front end keeps it up.
	Estimated engine.Time

	mpe      *athread.MPE
	machine  *cg.Machine
	accounts []*account // in order of first use
	byPart   map[Part]*account
	launches int
	profile  *profile.Profile
	steps    steps
	setUp    setUp
}

// Part names a kernel or a serial part.
type Part struct {
	Name   string
	Serial bool
}

type account struct {
	Part
	at      finding.Position
	calls   int
	profile *profile.Part
	cost
}

// cost is what some calls of a part took.
type cost struct {
	elapsed     engine.Time
	busiest     engine.Time // service of the busiest controller
	memoryBytes int64
	usage       cg.Usage // of all cores
	// Of the average core.
	compute, memory, transfer, launch engine.Time
}

func (c *cost) add(more cost) {
	c.elapsed += more.elapsed
	c.busiest += more.busiest
	c.memoryBytes += more.memoryBytes
	c.usage.Add(more.usage, cg.Usage{})
	c.compute += more.compute
	c.memory += more.memory
	c.transfer += more.transfer
	c.launch += more.launch
}

// New returns an empty ledger.
func New(mpe *athread.MPE) *Ledger {
	process := mpe.Process()
	return &Ledger{
		mpe: mpe, machine: process.Machine, byPart: map[Part]*account{}, profile: process.Profile,
		steps: steps{byLoop: map[any]*series{}, parts: map[*account]*partSeries{}},
	}
}

// Launches counts the calls of kernels so far, whether or not they were offloaded.
func (l *Ledger) Launches() int { return l.launches }

// Measure runs one call of a part on the MPE, which may launch CPEs once, and
// books it. Where is asked for the part's place in the source on its first call.
func (l *Ledger) Measure(part Part, where func() finding.Position, call func()) {
	open := l.Open(part, where)
	call()
	l.Close(open)
}

// Call is a call of a part that is under way.
type Call struct {
	account *account
	start   engine.Time
	before  cg.Usage
	served  []engine.Time
	bytes   int64
	joined  engine.Time
}

// JoinedAt says when the MPE came to wait for the call. If the CPEs had finished by then,
// the time between is the MPE's own, and not the kernel's.
func (c *Call) JoinedAt(now engine.Time) { c.joined = now }

// Open is the first half of Measure, for a kernel beside which the MPE goes on.
func (l *Ledger) Open(part Part, where func() finding.Position) Call {
	a := l.byPart[part]
	if a == nil {
		a = &account{Part: part, at: where()}
		a.profile = l.profile.NewPart(part.Name, a.at)
		l.accounts, l.byPart[part] = append(l.accounts, a), a
	}
	l.count(a)
	sim := l.mpe.Sim()
	start := sim.Now()
	l.profile.Enter(a.profile)
	sim.Announce(cg.Event{Kind: cg.Begins, At: start, Name: part.Name})
	return Call{a, start, sim.Usage, l.machine.Served(), l.machine.MemoryBytes(), 0}
}

func (l *Ledger) count(a *account) {
	a.calls++
	if !a.Serial {
		l.launches++
	}
}

// Close is the second half of Measure.
func (l *Ledger) Close(c Call) { c.account.add(l.end(c)) }

// end ends a call, and returns its cost.
func (l *Ledger) end(c Call) cost {
	sim := l.mpe.Sim()
	end := sim.Now()
	sim.Announce(cg.Event{Kind: cg.Ends, At: end})
	l.profile.Leave()

	took := cost{elapsed: end - c.start, memoryBytes: l.machine.MemoryBytes() - c.bytes}
	for home, after := range l.machine.Served() {
		took.busiest = max(took.busiest, after-c.served[home])
	}
	tally := (*cores.MPE)(l.mpe).Tally()
	if tally.CPEs > 0 {
		took.usage = tally.Usage
		late := max(0, c.joined-tally.End)
		took.elapsed -= late
		took.launch = tally.MeanStart - c.start + end - late - tally.End - tally.Stretch
		took.memory = tally.Stretch
	} else {
		took.usage.Add(sim.Usage, c.before)
	}
	working := engine.Time(max(tally.CPEs, 1))
	took.compute = took.usage.Compute / working
	took.memory += took.usage.Memory / working
	took.transfer = took.usage.Transfer / working
	return took
}

// Record returns the run so far, which lasted that long. It is for after the machine has stopped.
func (l *Ledger) Record(elapsed engine.Time) *record.Record {
	config := l.machine.Config
	r := &record.Record{
		Format:   record.Format,
		Chip:     config.Chip.Name,
		Seconds:  elapsed.Seconds(),
		Stopped:  l.machine.Failed(),
		Metrics:  map[string]float64{},
		Findings: l.machine.Findings(),
		Warnings: l.machine.Check.Limits(),
		Settings: &record.Settings{
			Groups: config.Groups, CPEs: config.CPEs, CacheKB: *config.CacheKB, Stack: "ldm",
			Parameters: config.Chip.Differences(),
		},
	}
	if config.StackInMain {
		r.Settings.Stack = "main"
	}
	var parts []*profile.Part
	for _, a := range l.accounts {
		parts = append(parts, a.profile)
		if a.Serial {
			r.Serial = append(r.Serial, a.kernel())
		} else {
			r.Kernels = append(r.Kernels, a.kernel())
		}
	}
	r.Profile, r.Peaks = l.profile.Record(parts), peaks(config)
	r.Assumed = Assumed(r, config.Chip)
	return r
}

func (a *account) kernel() record.Kernel {
	waiting := max(0, a.elapsed-a.compute-a.memory-a.transfer-a.launch)
	k := record.Kernel{
		Name: a.Name, File: a.at.File, Line: a.at.Line, Calls: a.calls, Seconds: a.elapsed.Seconds(),
		Flops: a.usage.Flops, MemoryBytes: a.memoryBytes, CacheMisses: a.usage.Misses,
		DMABytes: a.usage.DMABytes, RMABytes: a.usage.RMABytes,
		Bound: a.bound(waiting), Load: a.profile.Load(), LDM: a.profile.LDM(),
		Causes: record.Causes{
			Compute: a.compute.Seconds(), Memory: a.memory.Seconds(), Transfer: a.transfer.Seconds(),
			Waiting: waiting.Seconds(), Launch: a.launch.Seconds(),
		},
	}
	if a.elapsed > 0 {
		k.MemoryBusy = min(1, float64(a.busiest)/float64(a.elapsed))
	}
	return k
}

const (
	// saturated is the share of its time that a controller must be busy for
	// stalls to count as a lack of bandwidth rather than as latency.
	saturated = 0.7
	// longTransfer is the size from which a DMA's bytes take longer than its latency.
	longTransfer = 8 << 10
)

// bound names the largest cause. A saturated controller trumps the others, for
// no change but less traffic can then gain much.
func (a *account) bound(waiting engine.Time) record.Bound {
	if a.elapsed > 0 && float64(a.busiest) >= saturated*float64(a.elapsed) {
		return record.MemoryBandwidth
	}
	stalled := record.MemoryLatency
	if float64(a.busiest) >= saturated*float64(a.elapsed-a.launch) ||
		a.transfer > a.memory && a.usage.DMABytes >= longTransfer*max(a.usage.DMAs, 1) {
		stalled = record.MemoryBandwidth
	}
	causes := []engine.Time{a.compute, a.memory + a.transfer, a.launch, waiting}
	bounds := []record.Bound{record.Compute, stalled, record.LaunchCost, record.Imbalance}
	return bounds[slices.Index(causes, slices.Max(causes))]
}
