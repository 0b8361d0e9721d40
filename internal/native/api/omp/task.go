package omp

import (
	"iter"
	goruntime "runtime"
	"slices"
	"unsafe"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/tasking"
)

// creation is struct task of glue/omp/task.h.
type creation struct {
	body, _, copier  uint64
	size, _          uint64
	traits, priority int64
	depend, event    uint64
	bounds, caller   uint64
}

// The traits of a creation.
const (
	finalTask    = 1 << 1
	deferredTask = 1 << 10
	plainTarget  = 1 << 30
)

func taskConstructs() map[string]handler {
	return map[string]handler{
		"tasks.linked":    linkTasks,
		"tasks.finish":    finishTasks,
		"task":            explicitTask,
		"task.empty":      emptyTask,
		"taskloop.made":   func(t *task, _ *process.Args) uint64 { t.pending = nil; return 0 },
		"taskwait":        joining(schedulingPoint((*tasking.Thread).Wait)),
		"taskyield":       schedulingPoint((*tasking.Thread).Yield),
		"taskgroup.enter": enterTaskGroup,
		"taskgroup.leave": leaveTaskGroup,
	}
}

func enterTaskGroup(t *task, a *process.Args) uint64 {
	return countingGroups(1, schedulingPoint((*tasking.Thread).EnterGroup))(t, a)
}

func leaveTaskGroup(t *task, a *process.Args) uint64 {
	return countingGroups(-1, schedulingPoint((*tasking.Thread).LeaveGroup))(t, a)
}

func (rt *runtime) hasTasks() bool { return rt.perform != 0 }

func linkTasks(t *task, a *process.Args) uint64 {
	t.perform = a[0]
	t.openmp.Restart(t.thread, gomp.Tasking(t.scheduler))
	t.thread.SetData(t)
	return 0
}

// finishTasks is the end of the program, unless that comes in the midst of a task or a team.
func finishTasks(t *task, _ *process.Args) uint64 {
	if !t.explicit && t.thread.Parent() == nil {
		t.thread.Tasks().Finish()
	}
	return 0
}

func schedulingPoint(do func(*tasking.Thread)) handler {
	return func(t *task, _ *process.Args) uint64 {
		if t.hasTasks() {
			do(t.thread.Tasks())
		} else {
			t.thread.Flush()
		}
		return 0
	}
}

// emptyTask is a construct that has dependences and nothing to do.
func emptyTask(t *task, a *process.Args) uint64 {
	depend, deferred, caller := a[0], a[1] != 0, a[2]
	if t.followsUnjoined(depend) {
		if deferred { // whatever follows it follows the region
			t.unjoined.dependences = append(t.unjoined.dependences, readDependences(depend)...)
		} else {
			t.fiber.Join()
		}
	}
	if t.hasTasks() {
		t.create(t.process.CallSite(caller), nil, t.dependences([]gomp.TaskClause{gomp.If(deferred)}, depend))
	}
	return 0
}

// explicitTask gets data in a block of the task's own or, if there is none, on the creator's stack.
func explicitTask(t *task, a *process.Args) uint64 {
	c, block, address, reductions := process.At[creation](a[0]), a[1], a[2], a[3]
	body, data, g := c.body, process.Bytes(address, c.size), t.recording
	if t.followsUnjoined(c.depend) {
		t.fiber.Join()
	}
	site, clauses, outputs := t.process.CallSite(c.caller), t.clausesOf(c, data), t.outputsOf(c)
	again := g != nil || outputs != nil && c.copier == 0 // it may run more than once
	child := &task{
		runtime: t.runtime, controls: t.controls, explicit: true, final: t.final || c.traits&finalTask != 0,
		meanwhile: t.meanwhile, prompt: g == nil && len(t.pending) == 0 && (!t.explicit || t.prompt),
	}
	var saved []byte
	if block == 0 || again {
		saved = slices.Clone(data)
	}
	if g != nil {
		g.keep(t, block, data, reductions)
		g.noteTask(t, c, tasking.NewSpec(site, nil, clauses), address, saved)
	}
	t.meanwhile = nil
	if c.bounds == 0 {
		t.pending = nil
	}
	run := func(thread *openmp.Thread) {
		switch child := child.onThreadOf(thread); {
		case block == 0:
			at := uint64(uintptr(unsafe.Pointer(unsafe.SliceData(saved))))
			child.run(t.perform, body, reductions, at, uint64(len(saved)), 0)
			goruntime.KeepAlive(saved)
		case again:
			copy(data, saved)
			child.run(t.perform, body, reductions, address, 0, 0)
		default:
			child.run(t.perform, body, reductions, address, 0, block)
		}
	}
	if t.replicas != nil {
		t.replicas.collect(child, data, run)
		return 0
	}
	if outputs != nil {
		run = child.protected(site, outputs, c.copier == 0, layout.Area{Start: address, Bytes: c.size}, run)
		if once := run; block != 0 && again && g == nil {
			run = func(thread *openmp.Thread) {
				once(thread)
				child.onThreadOf(thread).run(t.perform, 0, 0, 0, 0, block)
			}
		}
	}
	t.create(site, openmp.Body(run), clauses)
	child.prompt = false
	return 0
}

// onThreadOf returns a copy of an explicit task for the thread that has taken it.
func (t task) onThreadOf(thread *openmp.Thread) *task {
	implicit := thread.Data().(*task)
	if len(t.process.Image.TLS.Variables) > 1 { // the glue has one; any other may lead to data of the thread's own
		thread.OwnID()
	}
	t.thread, t.fiber, t.launch = thread, implicit.fiber, implicit.launch
	t.processors, t.core, t.inLeague = implicit.processors, implicit.core, implicit.inLeague
	return &t
}

func (t *task) clausesOf(c *creation, data []byte) []gomp.TaskClause {
	clauses := append(make([]gomp.TaskClause, 0, 8), t.pending...)
	clauses = append(clauses, tasking.Carrying(len(data)))
	if c.traits&deferredTask == 0 {
		clauses = append(clauses, gomp.If(false))
	}
	if c.traits&finalTask != 0 {
		clauses = append(clauses, gomp.Final())
	}
	if priority := min(int(c.priority), t.environment.maxTaskPriority); priority > 0 {
		clauses = append(clauses, gomp.Priority(priority))
	}
	if c.event != 0 {
		clauses = append(clauses, gomp.Detach(t.event(c.event).Event))
	}
	if pointsInto(data, layout.Area{Start: layout.LDMBase, Bytes: layout.LDMBytes}) {
		clauses = append(clauses, tasking.SharesLDM())
	}
	return t.dependences(clauses, c.depend)
}

// pointsInto reports whether a word of a task's data looks like an address in an area.
func pointsInto(data []byte, area layout.Area) bool {
	return slices.ContainsFunc(unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/8), area.Holds)
}

// dependences adds those of GCC's list.
func (t *task) dependences(clauses []gomp.TaskClause, list uint64) []gomp.TaskClause {
	for d := range eachDependence(list) {
		if d.address == 0 && d.writes { // omp_all_memory
			t.thread.Tasks().Wait()
			clauses = append(clauses, gomp.If(false))
		}
		clauses = append(clauses, tasking.Depend(d.address, d.writes))
	}
	return clauses
}

func readDependences(list uint64) []dependence { return slices.Collect(eachDependence(list)) }

// eachDependence reads GCC's list, which has a short and a long form. The
// kinds that allow any order, mutexinoutset and inoutset, get program order.
func eachDependence(list uint64) iter.Seq[dependence] {
	const in = 1 // among the kinds of a depend object
	return func(yield func(dependence) bool) {
		if list == 0 {
			return
		}
		word := func(i uint64) uint64 { return *process.At[uint64](list + 8*i) }
		first, count, writers, direct := uint64(2), word(0), word(1), word(0)
		if count == 0 && word(1) != 0 {
			first, count, writers = 5, word(1), word(2)+word(3)
			direct = writers + word(4)
		}
		for i := range count {
			d := dependence{word(first + i), i < writers}
			if i >= direct {
				object := process.At[[2]uint64](d.address)
				d = dependence{object[0], object[1] != in}
			}
			if !yield(d) {
				return
			}
		}
	}
}

// create creates a task. With no body, it only waits.
func (t *task) create(site memory.Site, body tasking.Body, clauses []gomp.TaskClause) {
	t.thread.Tasks().Create(tasking.NewSpec(site, body, clauses))
}
