package mpi

import (
	"maps"
	"regexp"
	"slices"

	"github.com/swrun/swrun/internal/ledger"
	"github.com/swrun/swrun/internal/native/process"
	"github.com/swrun/swrun/internal/profile"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/engine"
	"github.com/swrun/swrun/sim/finding"
)

var (
	// localCall matches the calls that send nothing, and so are rightly free.
	localCall = regexp.MustCompile(`_(c2f|f2c|c2f08|f082c)$|^MPI_(Comm_(rank|size|group|free|compare|test_inter|remote_\w+|[gs]et_\w+|\w+_(keyval|attr|errhandler))|` +
		`Get_(count|elements|address|version|library_version)\w*|(Type|Group|Info|Errhandler|Error|Attr|Keyval|Status|Aint|Buffer|T|Add|Cart|Cartdim|Dims|Topo)_\w+|` +
		`Op_(free|commutative)|Pack_size|Pcontrol|Test_cancelled|Is_thread_main|Mrecv|Imrecv)$`)
	// unservedCall matches those whose messages would meet timed ones and bring no stamp, or come from outside the job.
	unservedCall = regexp.MustCompile(`^MPI_((?i:i?[bsr]?(send|recv)\w*)|Comm_(spawn\w*|connect|accept|join)|Session_init)$`)
	// freeCall matches the timed calls that only look, or are paid for by another.
	freeCall = regexp.MustCompile(`^MPI_(Test\w*|Wait\w*|Im?probe|Request_get_status)$`)
	// earlyCall matches those that a program may make outside MPI_Init and MPI_Finalize.
	earlyCall = regexp.MustCompile(`_(c2f|f2c)$|^MPI_(Get_(library_)?version|(T|Info|Error)_\w+)$`)
)

// call is one of MPI's functions.
type call struct {
	Name                     string
	local, unserved, untimed bool
	free, early              bool
}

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

func (r *Rank) called(f *process.Fiber, address uint64) *call {
	c := r.names[address]
	if c == nil {
		name := process.String(address)
		c = &call{Name: name, local: localCall.MatchString(name), unserved: unservedCall.MatchString(name), free: freeCall.MatchString(name), early: earlyCall.MatchString(name)}
		r.names[address] = c
	}
	switch r.latest = c; {
	case !f.Core.IsMPE():
		r.crash(f, "calls "+c.Name+", which only the MPE can", "make the call outside the target region")
	case c.early:
	case !r.initialised:
		r.crash(f, "calls "+c.Name+" before MPI_Init", "call MPI_Init first")
	case r.finalised:
		r.crash(f, "calls "+c.Name+" after MPI_Finalize", "call MPI_Finalize last")
	}
	return c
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

// other is told of a call that the layer only passes on, and says whether it is more than local.
func (r *Rank) other(f *process.Fiber, a *process.Args) uint64 {
	c := r.called(f, a[0])
	if c.unserved {
		r.orderly = true
		f.Refuse("the program calls %s, which swrun cannot simulate", c.Name)
	}
	if c.untimed = !c.local; c.untimed && r.measuring() {
		r.untimedCalls[c.Name]++
	}
	return truth(c.untimed)
}

// unmetered drops the work of the program's own reduction operators. When the
// library runs those, and on which rank, is up to the host.
type unmetered struct{ process.Meter }

func (m unmetered) Drain(core *cg.Core, _ *profile.Calls) { m.Discard(core) }

func (r *Rank) enter(f *process.Fiber, a *process.Args) uint64 {
	r.current, r.began, r.waited = r.called(f, a[0]), r.now(), 0
	r.p.Meter = unmetered{r.p.Meter}
	if r.measuring() && !r.p.InKernel() {
		r.part = new(r.ledger.Open(ledger.Part{Name: record.MPIPart, Serial: true}, func() finding.Position { return finding.Position{} }))
	}
	f.Core.Announce(cg.Event{Kind: cg.Sleeps, At: r.began.At, Name: r.current.Name})
	if !r.current.free && !r.current.untimed {
		r.reach(r.began, r.began.plus(r.network.overhead()))
	}
	return 0
}

func (r *Rank) leave(f *process.Fiber, _ *process.Args) uint64 {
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
	return record.MPICost{Communication: (t.elapsed - t.waiting).Seconds(), Waiting: t.waiting.Seconds(), Messages: t.messages, Bytes: t.bytes}
}

// Describe adds the rank's use of MPI to its record, if it has any or is one of several.
func (r *Rank) Describe(rec *record.Record, outcome process.Outcome) {
	if r.wire == nil && r.Ranks == 1 {
		return
	}
	r.measuring()
	m, own := &record.MPI{ArrivalOrder: r.arrivalOrders}, record.Rank{Rank: r.Rank, Seconds: rec.Seconds}
	for _, name := range slices.Sorted(maps.Keys(r.tallies)) {
		t := r.tallies[name]
		m.Calls = append(m.Calls, record.MPICall{Name: name, Calls: t.calls, MPICost: t.cost()})
		own.Add(t.cost())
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
	rec.MPI = m
}
