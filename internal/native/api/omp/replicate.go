package omp

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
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

const (
	replicaPrivate = 4
	mostReplicas   = 64
)

// replicated returns whether a replica was overruled.
func replicated(t *task, a *process.Args) uint64 {
	r := *process.At[replication](a[0])
	switch {
	case r.replicas < 1 || r.replicas > mostReplicas || int64(r.functionCount) < 1:
		t.fiber.Refuse("swrun_replicate needs 1 to %d replicas and at least one function", mostReplicas)
	case r.copies == 0:
		t.fiber.Refuse("swrun_replicate finds no memory for %d copies of %d elements", r.replicas, int64(r.count))
	case r.traits&int64(replicate.Spatial) != 0 && t.thread.CPE() != nil && t.thread.Threads() < int(r.replicas):
		t.fiber.Refuse("%d replicas cannot run on different CPEs in a team of %d", r.replicas, t.thread.Threads())
	}
	site, bytes, wanted := t.process.CallSite(r.caller), r.size*r.count, r.out
	meter := gofront.Of(t.thread)
	defer meter.Pin(meter.Pin(site))
	if !layout.Main().Holds(wanted) {
		move := func(to, from uint64) {
			t.process.Meter.Copy(t.thread.Sim(), site, to, from, int64(bytes))
			copy(process.Bytes(to, bytes), process.Bytes(from, bytes))
		}
		r.out = r.copies + uint64(r.replicas)*bytes
		move(r.out, wanted)
		defer move(wanted, r.out)
	}
	switch {
	case r.size%8 == 0:
		return truth(replicateAs[uint64](t, r))
	case r.size%4 == 0:
		return truth(replicateAs[uint32](t, r))
	}
	return truth(replicateAs[uint8](t, r))
}

func replicateAs[T mem.Elem](t *task, r replication) (overruled bool) {
	bytes := r.size * r.count
	view := func(address, bytes uint64) *mem.Array[T] {
		return mem.Over[T](t.thread, &memory.Allocation{
			Addr: process.Simulated(address), Bytes: process.Bytes(address, bytes),
		})
	}
	out, copies := view(r.out, bytes), view(r.copies, uint64(r.replicas)*bytes)
	child := task{runtime: t.runtime, controls: t.controls, explicit: true}

	var bodies []replicate.Body[T]
	for i := range min(r.functionCount, uint64(r.replicas)) {
		function := *process.At[uint64](r.functions + 8*i)
		bodies = append(bodies, func(thread *gomp.Thread, own replicate.Part[T]) {
			address := r.copies + uint64(int64(own.At)*mem.SizeOf[T]())
			if own.Array == out {
				address = r.out
			}
			child.onThreadOf((*openmp.Thread)(thread)).run(function, r.argument, address)
		})
	}
	options := replicate.Options[T]{
		Replicas: int(r.replicas), Strategy: replicate.Strategy(r.traits) & replicate.SpatialTemporal,
	}
	if r.vote != 0 {
		options.Vote = func(thread *gomp.Thread, _ []replicate.Part[T]) int {
			winner := integer(child.onThreadOf((*openmp.Thread)(thread)).run(r.vote, r.argument, r.copies))
			if winner >= options.Replicas {
				return -1
			}
			return winner
		}
	}
	var clauses []gomp.TaskClause
	if !layout.Main().Holds(r.argument) && r.argument != 0 {
		clauses = append(clauses, tasking.SharesLDM())
	}
	work := replicate.Task[T]{
		Out: replicate.Part[T]{Array: out, N: out.Len()}, Private: r.traits&replicaPrivate != 0,
		Body: bodies[0], Variants: bodies[1:],
	}
	return replicate.Run((*gomp.Thread)(t.thread), options, work, copies, clauses...)
}
