// Package mpi keeps simulated time across the ranks of an MPI program.
//
// The installed MPI moves the program's data. The layer in build/pmpi reports each
// operation here, and the ranks' simulators tell each other, in notices that
// the same MPI carries, at what simulated time each side did its part. Every
// time follows from those alone, so the host's own pace never reaches a result.
package mpi

import (
	"fmt"
	"unsafe"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/network"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// Rank is one process of a job.
type Rank struct {
	Place
	// PerChip is the number of ranks on each chip, or 0 for as many as fit.
	PerChip int

	p       *process.Process
	network *network.Port
	wire    *wire // nil unless the program uses MPI

	initialised, finalised bool
	// orderly says that the run was ended here, and not by a signal inside the library.
	orderly bool
	aborted bool
	stopped bool // the program runs no more, and the rank only answers the others
	// hasWindows says that other ranks may write its memory, with no notice to tell of it.
	hasWindows bool

	groups     []*group
	generation map[uint64]uint64 // how many groups have had each set of members

	operations map[uint64]*operation // by their address in the layer
	mailbox
	openCollectives map[meeting]*openCollective // that this rank leads
	awaited         map[meeting]*operation      // collectives and sends that another rank will complete

	clock
	accounts
	deadlockDetector
	tests
	epochs
	failures
	mitigation
}

// NewRank returns the rank at a place. It serves a process once it is attached.
func NewRank(at Place) *Rank {
	return &Rank{
		Place: at, generation: map[uint64]uint64{}, operations: map[uint64]*operation{},
		mailbox:         mailbox{stamps: map[origin][]notice{}},
		openCollectives: map[meeting]*openCollective{}, awaited: map[meeting]*operation{},
		accounts:         accounts{names: map[uint64]*call{}},
		deadlockDetector: deadlockDetector{idleStates: map[int]idleState{}},
		epochs:           epochs{map[epoch][]int{}, map[step]int{}},
		mitigation:       mitigation{map[uint64]engine.Time{}, map[meeting]map[int]notice{}},
	}
}

// Attach is the process.Service that serves the layer.
func (r *Rank) Attach(p *process.Process) error {
	if fit := p.Config.Chip.Layout.Groups / p.Config.Groups; r.PerChip > fit {
		return fmt.Errorf("cannot put %d ranks on a chip: the %s has %d core groups, and each rank takes %d",
			r.PerChip, p.Config.Chip.Name, p.Config.Chip.Layout.Groups, p.Config.Groups)
	}
	job := network.Job{Ranks: r.Ranks, Groups: p.Config.Groups, PerChip: r.PerChip}
	r.p, r.network, p.SpinsOnMessages = p, network.NewPort(p.Config.Chip, job, r.Rank), r.spin
	p.InFlight = r.inFlight
	r.armKills()
	for name, h := range map[string]process.Handler{
		"copies-sends": func(*process.Fiber, *process.Args) uint64 { return boolWord(r.guarded() || r.mayFail()) },
		"may-fail":     func(*process.Fiber, *process.Args) uint64 { return boolWord(r.mayFail()) },
		"acknowledge":  r.acknowledge, "agree": r.agree, "revoke": r.revoke, "is-revoked": r.askIfRevoked,
		"join": r.join, "init": r.init, "finalize": r.finalize, "abort": r.abort, "error": r.fail,
		"enter": r.enter, "leave": r.leave, "other": r.other, "local": r.local, "group": r.newGroup,
		"collect-if-over": r.collectIfOver,
		"start":           r.start, "await-all": r.awaitAll, "await-any": r.awaitAny, "probe": r.probe,
		"cancel": r.cancel, "abandon": r.abandon, "open-epoch": r.openEpoch, "close-epoch": r.closeEpoch,
		"chip": func(*process.Fiber, *process.Args) uint64 { return uint64(r.network.ChipOf(r.Rank)) },
	} {
		p.Serve("mpi."+name, h)
	}
	return nil
}

func (r *Rank) join(f *process.Fiber, a *process.Args) uint64 {
	if found := (Place{int(a[1]), int(a[2])}); found != r.Place {
		f.Refuse("this process was started as one of %d ranks, but its MPI counts %d; "+
			"start it with the mpiexec of the MPI that it was linked with", r.Ranks, found.Ranks)
	}
	r.wire = newWire(*process.At[entries](a[0]), func(function uint64, args ...uint64) uint64 {
		return f.Call(r.p.Machine.MPE, process.MainStack, function, args...)
	})
	r.p.Job.Wait = r.awaitShared
	return uint64(r.p.Config.Chip.Network.EagerBytes)
}

func (r *Rank) init(f *process.Fiber, _ *process.Args) uint64 {
	if r.initialised {
		r.crash(f, "calls MPI_Init a second time", "ask MPI_Initialized first")
	}
	r.initialised = true
	return 0
}

func (r *Rank) finalize(*process.Fiber, *process.Args) uint64 {
	r.finalised = true
	return 0
}

func (r *Rank) abort(f *process.Fiber, a *process.Args) uint64 {
	at := f.Where()
	r.p.Warn(fmt.Sprintf("Rank %d called MPI_Abort with code %d at %s:%d, which ended every rank.",
		r.Rank, int32(a[0]), at.File, at.Line))
	r.orderly, r.aborted = true, true
	f.Quit(int(uint8(a[0])))
	return 0
}

func (r *Rank) fail(f *process.Fiber, a *process.Args) uint64 {
	if r.reason.cause != noCause {
		r.crashOf(f, r.reason)
	}
	r.crash(f, fmt.Sprintf("gets an error from %s: %s", r.latest.Name, process.String(a[0])),
		"check the arguments of this call, and of the call on the other rank that it matches")
	return 0
}

func (r *Rank) crash(f *process.Fiber, what, fix string) {
	r.orderly = true
	f.Crash(what, fix)
}

// array is the layer's array of n elements at an address.
func array[T any](addr, n uint64) []T { return unsafe.Slice(process.At[T](addr), n) }

// instant is a time in the run, and in the same run if its kernels took no time.
// Waiting for a slow kernel on another rank is then no part of the Amdahl ceiling.
type instant struct{ At, Bare engine.Time }

func (t instant) plus(d engine.Time) instant { return instant{t.At + d, t.Bare + d} }

func later(a, b instant) instant { return instant{max(a.At, b.At), max(a.Bare, b.Bare)} }
