package omp

import (
	"slices"
	"strings"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// taskState is the state behind tasks and the calls of swrun_tasks.h.
type taskState struct {
	// perform is the glue's function that runs a task, or 0 if the program has none.
	perform    uint64
	scheduler  gomp.Scheduler
	objects    map[uint64]any
	handles    uint64
	taskgraphs map[graphKey]*graph
	// reaches is how much of an output to keep for the tasks of a site, under --protect replicate.
	reaches map[memory.Site]uint64
}

// event is used up by its first fulfilment if it is that of a detach clause.
type event struct {
	*gomp.Event
	once bool
}

// call is a function of the program with its argument.
type call struct{ function, argument uint64 }

func taskLibrary() map[string]handler {
	table := map[string]handler{
		"graph":       newGraph,
		"graph_begin": func(t *task, a *process.Args) uint64 { return truth(t.enterGraph(t.graph(a[0]), a[1])) },
		"event": func(t *task, a *process.Args) uint64 {
			return t.handle(event{Event: gomp.NewEvent(text(a[0], a[1]))})
		},
		"detach": func(t *task, _ *process.Args) uint64 {
			return t.handle(event{gomp.NewEvent("detach"), t.recording == nil})
		},
		"variants":      newVariants,
		"variants_call": callVariants,
		"replicate":     replicated,
		"taskgraph":     beginTaskgraph,
		"taskgraph_end": endTaskgraph,
		"replicas_next": nextReplica,
		"replica_copy":  replicaCopy,
	}
	for name, do := range map[string]func(t *task, a *process.Args){
		"scheduler":      setScheduler,
		"taskgraph_left": refuseJump,
		"task_name":      func(t *task, a *process.Args) { t.modifyNext(gomp.Named(text(a[0], a[1]))) },
		"replicas":       beginReplicas,
		"replica_part":   addReplicaPart,
		"replica_load":   loadReplica,
		"replica_store":  storeReplica,
		"graph_end":      func(t *task, a *process.Args) { t.leaveGraph(t.graph(a[0])) },
		"graph_reset":    func(t *task, a *process.Args) { t.graph(a[0]).Reset() },
		"graph_dot":      drawGraph,
		"attach":         func(t *task, a *process.Args) { t.modifyNext(gomp.Attach(t.event(a[0]).Event)) },
		"notify":         func(t *task, a *process.Args) { t.modifyNext(gomp.Fulfils(t.event(a[0]).Event)) },
		"fulfil":         fulfil,
		"await":          func(t *task, a *process.Args) { t.thread.Tasks().Await(t.event(a[0]).Event) },
		"rearm":          func(t *task, a *process.Args) { t.thread.Tasks().Rearm(t.event(a[0]).Event) },
		"meanwhile":      func(t *task, a *process.Args) { t.meanwhile = &call{a[0], a[1]} },
		"variant":        addVariant,
		"variants_force": func(t *task, a *process.Args) { t.variants(a[0]).Force(text(a[1], a[2])) },
	} {
		table[name] = func(t *task, a *process.Args) uint64 {
			do(t, a)
			return 0
		}
	}
	return table
}

// text drops the blanks that Fortran pads with.
func text(address, length uint64) string {
	return strings.TrimRight(string(process.Bytes(address, length)), " ")
}

func (t *task) modifyNext(clause gomp.TaskClause) { t.pending = append(slices.Clip(t.pending), clause) }

func (t *task) handle(object any) uint64 {
	t.thread.Sim().SyncMachine() // every group shares the table
	t.handles++
	t.objects[t.handles] = object
	return t.handles
}

func lookUp[T any](t *task, handle uint64, what string) T {
	t.thread.Sim().SyncMachine()
	object, ok := t.objects[handle].(T)
	if !ok {
		t.fiber.Crash("passes a handle that is not "+what,
			"pass the one that it was created with; the event of a detach clause can be fulfilled only once")
	}
	return object
}

func (t *task) event(handle uint64) event { return lookUp[event](t, handle, "an event's") }

func (t *task) graph(handle uint64) *graph { return lookUp[*graph](t, handle, "a graph's") }

func (t *task) variants(handle uint64) *variants {
	return lookUp[*variants](t, handle, "that of a function with variants")
}

func setScheduler(t *task, a *process.Args) {
	s, err := gomp.ParseScheduler(text(a[0], a[1]))
	if err != nil {
		t.fiber.Refuse("%v", err)
	}
	t.scheduler = s
}

func fulfil(t *task, a *process.Args) {
	e := t.event(a[0])
	if e.once {
		delete(t.objects, a[0])
	}
	t.thread.Tasks().Fulfil(e.Event)
}
