// Package tasking is the task runtime: pools, queues, dependences, events, graphs
// and schedulers, each step of which is priced as operations on the simulated chip.
//
// It knows nothing of regions, loops or stacks. An OpenMP thread holds a [Thread]
// and its team a [Team], and the runtime calls back through [Owner] and [TeamOwner].
package tasking

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
)

// Owner is the OpenMP thread that holds a Thread.
type Owner interface {
	// RunTask runs a body, in a task group if grouped, and then releases its private arrays.
	RunTask(body Body, grouped bool)
	// RunAlone runs a body as the only thread of a new team.
	RunAlone(body Body)
	// SyncTeam is the hardware's barrier.
	SyncTeam()
}

// TeamOwner is the OpenMP team that holds a Team.
type TeamOwner interface {
	// NewTarget returns the function by which each thread takes part in a region that runs body.
	NewTarget(body Body) (takePart func(Owner))
}

// Body is the code of a task.
type Body interface{ Run(Owner) }

// Runtime is what the tasks of all regions of a process share.
type Runtime struct {
	machine *cg.Machine
	kinds   map[kind]*average // recorded task times
}

// NewRuntime returns one that has timed no task yet.
func NewRuntime(machine *cg.Machine) *Runtime {
	return &Runtime{machine: machine, kinds: map[kind]*average{}}
}

// Options is the clauses of a region that concern tasks.
type Options struct {
	// Enabled has threads poll for tasks at barriers, instead of stopping in the hardware's.
	Enabled   bool
	Scheduler Scheduler
	// Log, if there is one, gets the result of each team.
	Log func(Result)
	// Each task takes longer by a share of its time, up to Variation, which is drawn from Seed.
	Seed      uint64
	Variation float64
}

// Team is the threads that share tasks: Size of them, from the CPE of rank First on.
type Team struct {
	Runtime     *Runtime
	Options     *Options
	Owner       TeamOwner
	First, Size int
	// Word is the place in main memory at which the runtime's loads, stores and atomics are priced.
	Word memory.Addr

	pool *pool
}

// Prepare gives the team its pool before any thread starts, if the region has tasks.
func (tm *Team) Prepare(onMPE bool) {
	if tm.Options.Enabled {
		tm.pool = newPool(tm, onMPE)
		tm.pool.logged = true
	}
}
