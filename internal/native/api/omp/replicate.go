package omp

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/build/directive"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/replicate"
)

// replication is struct replication of glue/omp/replicate.c.
type replication struct {
	argument, out, size, count uint64
	replicas, traits           int64
	functions, functionCount   uint64
	vote, caller               uint64
	// copies has room for each replica, and then for an out that is not in main memory.
	copies uint64
}

const replicaPrivate = 4

// replicaBody runs a replica, given the address of its copy.
type replicaBody func(thread *openmp.Thread, own uint64)

func (t *task) checkReplicas(count, traits int64) {
	switch {
	case count < 1 || count > directive.MostReplicas:
		t.fiber.Refuse("a task can have 1 to %d replicas, not %d", directive.MostReplicas, count)
	case traits&int64(replicate.Spatial) != 0 && t.thread.CPE() != nil && t.thread.Threads() < int(count):
		t.fiber.Refuse("%d replicas cannot run on different CPEs in a team of %d", count, t.thread.Threads())
	}
}

// move is a memcpy on the program's behalf.
func (t *task) move(site memory.Site, to, from, bytes uint64) {
	t.process.Meter.Copy(t.thread.Sim(), site, to, from, int64(bytes))
	copy(process.Bytes(to, bytes), process.Bytes(from, bytes))
}

// replicated serves swrun_replicate, and returns whether a replica was overruled.
func replicated(t *task, a *process.Args) uint64 {
	r := *process.At[replication](a[0])
	t.checkReplicas(r.replicas, r.traits)
	switch {
	case int64(r.functionCount) < 1:
		t.fiber.Refuse("swrun_replicate needs at least one function")
	case r.copies == 0:
		t.fiber.Refuse("swrun_replicate finds no memory for %d copies of %d elements", r.replicas, int64(r.count))
	}
	site, bytes, wanted := t.process.CallSite(r.caller), r.size*r.count, r.out
	if !layout.Main().Holds(wanted) {
		r.out = r.copies + uint64(r.replicas)*bytes
		t.move(site, r.out, wanted, bytes)
		defer t.move(site, wanted, r.out, bytes)
	}
	var bodies []replicaBody
	for i := range min(r.functionCount, uint64(r.replicas)) {
		function := *process.At[uint64](r.functions + 8*i)
		bodies = append(bodies, func(thread *openmp.Thread, own uint64) {
			t.childOn(thread).run(function, r.argument, own)
		})
	}
	return truth(t.runReplicas(site, r, bodies, !layout.Main().Holds(r.argument) && r.argument != 0))
}

func (t *task) childOn(thread *openmp.Thread) *task {
	return task{runtime: t.runtime, controls: t.controls, explicit: true}.onThreadOf(thread)
}

// runReplicas has the replicas take the bodies in turn, waits for them, and reports whether one was overruled.
func (t *task) runReplicas(site memory.Site, r replication, bodies []replicaBody, sharesLDM bool) (overruled bool) {
	meter := gofront.Of(t.thread)
	defer meter.Pin(meter.Pin(site))
	var clauses []gomp.TaskClause
	if sharesLDM {
		clauses = append(clauses, tasking.SharesLDM())
	}
	switch {
	case r.size%8 == 0:
		overruled = replicateAs[uint64](t, r, bodies, clauses)
	case r.size%4 == 0:
		overruled = replicateAs[uint32](t, r, bodies, clauses)
	default:
		overruled = replicateAs[uint8](t, r, bodies, clauses)
	}
	if r.replicas > 1 && t.thread.CPE() != nil {
		t.process.AddMetric("replicated_tasks", 1)
		t.process.AddMetric("recoveries", float64(truth(overruled)))
	}
	return overruled
}

func replicateAs[T mem.Elem](t *task, r replication, versions []replicaBody, clauses []gomp.TaskClause) bool {
	bytes := r.size * r.count
	view := func(address, bytes uint64) *mem.Array[T] {
		return mem.Over[T](t.thread, &memory.Allocation{
			Addr: process.Simulated(address), Bytes: process.Bytes(address, bytes),
		})
	}
	out, copies := view(r.out, bytes), view(r.copies, uint64(r.replicas)*bytes)
	var bodies []replicate.Body[T]
	for _, version := range versions {
		bodies = append(bodies, func(thread *gomp.Thread, own replicate.Part[T]) {
			address := r.copies + uint64(int64(own.At)*mem.SizeOf[T]())
			if own.Array == out {
				address = r.out
			}
			version((*openmp.Thread)(thread), address)
		})
	}
	options := replicate.Options[T]{
		Replicas: int(r.replicas), Strategy: replicate.Strategy(r.traits) & replicate.SpatialTemporal,
	}
	if r.vote != 0 {
		options.Vote = func(thread *gomp.Thread, _ []replicate.Part[T]) int {
			winner := integer(t.childOn((*openmp.Thread)(thread)).run(r.vote, r.argument, r.copies))
			if winner >= options.Replicas {
				return -1
			}
			return winner
		}
	}
	work := replicate.Task[T]{
		Out: replicate.Part[T]{Array: out, N: out.Len()}, Private: r.traits&replicaPrivate != 0,
		Body: bodies[0], Variants: bodies[1:],
	}
	return replicate.Run((*gomp.Thread)(t.thread), options, work, copies, clauses...)
}
