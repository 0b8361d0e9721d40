package mpi

import (
	"maps"
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// tally is what the calls of one function have cost.
type tally struct {
	calls, messages, bytes int64
	elapsed, waiting       engine.Time
}

// accounts is a rank's use of MPI, while the run is being measured.
type accounts struct {
	names map[uint64]*call // by the address of the name
	// current is under way, and latest may be over or local.
	current, latest *call
	began           instant
	waited          engine.Time
	part            *ledger.Call // nil beside a kernel, whose time it then is

	ledger *ledger.Ledger // another one means that measuring has started afresh
	// These are by the call's name.
	tallies       map[string]*tally
	untimedCalls  map[string]int64
	arrivalOrders []string
}

// measuring reports whether the calls count now.
func (r *Rank) measuring() bool {
	l, open := r.p.Ledger()
	if l != r.ledger {
		r.ledger, r.tallies, r.untimedCalls = l, map[string]*tally{}, map[string]int64{}
	}
	return open
}

func (r *Rank) tally() *tally {
	if !r.measuring() {
		return new(tally)
	}
	if r.tallies[r.current.Name] == nil {
		r.tallies[r.current.Name] = new(tally)
	}
	return r.tallies[r.current.Name]
}

// unmetered drops the work of the program's own reduction operators. When the
// library runs those, and on which rank, is up to the host. CPEs go on beside a call, and are metered.
type unmetered struct{ process.Meter }

func (m unmetered) Drain(core *cg.Core, calls *profile.Calls) {
	if core.IsMPE() {
		m.Discard(core)
		return
	}
	m.Meter.Drain(core, calls)
}

func (r *Rank) enter(f *process.Fiber, a *process.Args) uint64 {
	c := r.called(f, a[0])
	if r.guarded() && !c.free {
		f.BeforeOutput()
	}
	r.began = r.now()
	r.current, r.waited, r.reason = c, 0, doom{}
	r.p.Meter = unmetered{r.p.Meter}
	if r.measuring() && !r.p.InKernel() {
		r.part = new(r.ledger.Open(ledger.Part{Name: records.MPIPart, Serial: true}, func() finding.Position {
			return finding.Position{}
		}))
	}
	f.Core.Announce(cg.Event{Kind: cg.Sleeps, At: r.began.At, Name: r.current.Name})
	if !r.current.free && !r.current.untimed {
		r.reach(r.began, r.began.plus(r.network.Overhead()))
	}
	r.endIfStruck()
	return 0
}

func (r *Rank) leave(f *process.Fiber, _ *process.Args) uint64 {
	r.dieIfDue(f)
	r.endIfUnhandled(f)
	now := f.Core.Now()
	if !r.current.untimed || now > r.began.At {
		t := r.tally()
		t.calls++
		t.elapsed += now - r.began.At
		t.waiting += r.waited
	}
	f.Core.Announce(cg.Event{Kind: cg.Wakes, At: now})
	if r.part != nil {
		r.ledger.Close(*r.part)
	}
	r.current, r.part, r.p.Meter = nil, nil, r.p.Meter.(unmetered).Meter
	return 0
}

func (r *Rank) countSent(bytes, messages int64) {
	t := r.tally()
	t.bytes += bytes
	t.messages += messages
}

// unordered notes a call whose result can depend on which message comes first on the host.
func (r *Rank) unordered(name string) {
	if r.Ranks > 1 && !slices.Contains(r.arrivalOrders, name) {
		r.arrivalOrders = append(r.arrivalOrders, name)
	}
}

func (t tally) cost() record.MPICost {
	return record.MPICost{
		Communication: (t.elapsed - t.waiting).Seconds(), Waiting: t.waiting.Seconds(),
		Messages: t.messages, Bytes: t.bytes,
	}
}

// Describe adds the rank's use of MPI to its record, if it has any or is one of several.
func (r *Rank) Describe(rec *record.Record, outcome run.Outcome) {
	if r.p == nil || r.wire == nil && r.Ranks == 1 { // the first is a crash while the program was loaded
		return
	}
	r.measuring()
	m, own := &record.MPI{ArrivalOrder: r.arrivalOrders}, record.Rank{Rank: r.Rank, Seconds: rec.Seconds}
	for _, name := range slices.Sorted(maps.Keys(r.tallies)) {
		t := r.tallies[name]
		if t.calls == 0 { // the run ended in the first
			continue
		}
		m.Calls = append(m.Calls, record.MPICall{Name: name, Calls: t.calls, MPICost: t.cost()})
		records.AddMPICost(&own.MPICost, t.cost())
	}
	for _, name := range slices.Sorted(maps.Keys(r.untimedCalls)) {
		m.Untimed = append(m.Untimed, record.Call{Name: name, Calls: r.untimedCalls[name]})
	}
	m.Ranks = []record.Rank{own}
	if !outcome.Windowed {
		m.SecondsWithoutKernels = (r.p.OutsideKernels(r.p.Ended()) + r.bareShift).Seconds()
	}
	if r.leftEarly(outcome) {
		rec.Warnings = append(rec.Warnings, r.exitWarning(outcome))
	}
	r.describeKill(rec)
	rec.MPI = m
}
