// Package omp serves a compiled program's OpenMP calls from package openmp. The
// glue in glue/omp folds GCC's many entry points into the requests named here.
package omp

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/sim/finding"
)

// runtime is the OpenMP of one process.
type runtime struct {
	process *process.Process
	openmp  *openmp.Runtime
	// environment is read at the first call, so that a program without OpenMP is not held to it.
	environment environment
	// These two controls belong to the device, not to a task.
	teams, teamsThreadLimit int
	// mpeIsShared says that a team is using the fibers of the MPE's threads.
	mpeIsShared bool
	// offloads says that parallel constructs of the host go to the CPEs.
	offloads bool
	// unjoined is the region beside which the MPE goes on, if any, and taskGroups how many the MPE has open.
	unjoined   *unjoined
	taskGroups int

	regions   map[uint64]*region // by the address of their descriptions
	kernels   map[string]finding.Position
	criticals map[uint64]string
	locks     map[uint64]*openmp.Lock
	taskState
}

// task is the OpenMP task that a fiber is running. A new one starts as a copy of its creator.
type task struct {
	*runtime
	controls
	fiber  *process.Fiber
	thread *openmp.Thread
	launch *launch // nil outside target regions
	loop   loop

	// processors is how many threads a parallel region could have, were it not nested.
	processors int
	// core is the CPE's rank, or that of the CPE which the MPE stands in for.
	core            int
	explicit, final bool
	inLeague        bool
	// prompt says that it runs where it was created, and that no event or graph needs its end.
	prompt bool

	// What the library's calls have asked of the next task or region.
	pending   []gomp.TaskClause
	meanwhile *call
	// recording is the graph that the task's children go into.
	recording *graph
	// openGraphs are those of the taskgraph constructs that it is in, with nil for if(false).
	openGraphs []*graph
	// replicas takes the tasks that it creates, if it is about to run as replicas. Replica is set in those.
	replicas *replicaSet
	replica  replica
	// byClause, under --protect replicate, is set if the task turns out to have replicas of its own.
	byClause *bool
}

// handler serves a request of the running task.
type handler func(t *task, a *process.Args) uint64

// Attach makes a process serve OpenMP.
func Attach(p *process.Process) error {
	rt := &runtime{
		process: p, openmp: openmp.New(p.Host, p.Server),
		regions: map[uint64]*region{}, kernels: map[string]finding.Position{},
		criticals: map[uint64]string{}, locks: map[uint64]*openmp.Lock{},
		taskState: taskState{
			objects: map[uint64]any{}, taskgraphs: map[graphKey]*graph{}, reaches: map[memory.Site]uint64{},
		},
	}
	for _, table := range []map[string]handler{
		constructs(), taskConstructs(), taskLibrary(), lockRoutines(), queries(), setters(),
	} {
		for name, h := range table {
			h = dealing(name, h)
			p.Serve("omp."+name, func(f *process.Fiber, a *process.Args) uint64 { return h(rt.running(f), a) })
		}
	}
	allowRepeats(p)
	return nil
}

func constructs() map[string]handler {
	return map[string]handler{
		"target":         target,
		"teams":          teams,
		"teams.next":     nextTeam,
		"teams.host":     hostTeams,
		"parallel":       parallel,
		"no-reduction":   noReduction,
		"barrier":        joining(action((*openmp.Thread).Barrier)),
		"flush":          action((*openmp.Thread).Flush),
		"single":         func(t *task, _ *process.Args) uint64 { return truth(t.thread.WinsSingle()) },
		"broadcast":      func(t *task, a *process.Args) uint64 { return openmp.Broadcast(t.thread, a[0] != 0, a[1]) },
		"critical.enter": enterCritical,
		"critical.leave": leaveCritical,
		"loop":           beginLoop,
		"loop.next":      nextChunk,
		"section.next":   nextSection,
		"ordered.enter":  action((*openmp.Thread).EnterOrdered),
		"ordered.leave":  action((*openmp.Thread).LeaveOrdered),
		"doacross":       beginDoacross,
		"doacross.depth": doacrossDepth,
		"doacross.post":  post,
		"doacross.wait":  wait,
		"coreid":         coreID,
		"copied":         copied,
		"omnicopy":       omnicopy,
	}
}

func action(do func(*openmp.Thread)) handler {
	return func(t *task, _ *process.Args) uint64 {
		do(t.thread)
		return 0
	}
}

func (rt *runtime) running(f *process.Fiber) *task {
	if t, ok := f.Data.(*task); ok {
		return t
	}
	if f.Spawned {
		f.Refuse("a spawned function calls OpenMP, which only the MPE and target regions can")
	}
	var err error
	rt.environment, err = readEnvironment()
	if err != nil {
		f.Refuse("%v", err)
	}
	if rt.environment.cancellation {
		rt.process.Warn("OMP_CANCELLATION is set, but cancellation stays off: cancel constructs do nothing.")
	}
	rt.teams, rt.teamsThreadLimit = rt.environment.teams, rt.environment.teamsThreadLimit
	t := rt.newTask(f, nil)
	t.thread, t.core = rt.openmp.Initial(), finding.MPE
	rt.scheduler, f.Data = rt.environment.scheduler, t
	t.thread.SetData(t)
	if rt.offloadsParallel() && !rt.environment.offloadDisabled {
		t.offloads, t.threads = true, rt.environment.threads
		t.processors = rt.allCPEs()
		if rt.process.Baseline {
			t.processors = 1
		}
	}
	return t
}

// newTask starts the program, or a target region. On the host a team has
// one thread, as the MPE has one core, unless the program itself asks for more.
func (rt *runtime) newTask(f *process.Fiber, l *launch) *task {
	t := &task{runtime: rt, controls: rt.environment.controls, fiber: f, launch: l, processors: 1}
	if t.device() == hostDevice {
		t.threads, t.processors = 1, process.MostMPEThreads
	}
	return t
}

// on returns a copy of the task for another thread, on that thread's own fiber if it has a CPE.
func (t task) on(thread *openmp.Thread) *task {
	t.thread, t.loop, t.pending, t.meanwhile, t.recording = thread, loop{}, nil, nil, nil
	t.openGraphs = nil
	if c := thread.CPE(); c != nil {
		t.fiber, t.core = t.process.CPE(c.Group()*cpesPerGroup+c.ID()), c.Rank()
	}
	return &t
}

func (t *task) stack() process.Stack {
	if t.thread.StackInLDM() {
		return process.LDMStack
	}
	return process.MainStack
}

// run calls one of the program's functions as this task.
func (t *task) run(function uint64, arguments ...uint64) uint64 {
	if t.thread.Data() == nil {
		t.thread.SetData(t)
	}
	outer := t.fiber.Data
	t.fiber.Data = t
	result := t.fiber.Call(t.thread.Sim(), t.stack(), function, arguments...)
	t.fiber.Data = outer
	return result
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// integer reads a C int.
func integer(word uint64) int { return int(int32(word)) }
