package omp

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/replicate"
)

// Under --protect replicate a task with an out or inout dependence runs three times.
//
// GCC tells the runtime only where an output begins, and the task's code cannot be pointed
// at a copy. So the replicas run in place, one after another, each from the same old values.
// The first shows what the task writes. If that is more than its outputs, it stays the only one.

const (
	protectedReplicas = 3
	// The old values of an output are kept from its start up to its variable's end, within these bounds.
	leastReach, mostReach = 4 << 10, 64 << 20
)

// output is the old values from the address of a dependence on.
type output struct {
	layout.Area
	old []byte
	end uint64 // of its variable
}

// outputsOf lists the addresses of a task's out and inout dependences, if it is to be replicated.
func (t *task) outputsOf(c *creation) (addresses []uint64) {
	if t.process.Options.Protect != run.Replicate || t.thread.CPE() == nil {
		return nil
	}
	for d := range eachDependence(c.depend) {
		if d.writes {
			addresses = append(addresses, d.address)
		}
	}
	return addresses
}

// protected returns a task's body as it is to run. Data that is not plain bytes cannot serve a second replica.
func (t *task) protected(
	site memory.Site, addresses []uint64, plain bool, data layout.Area, body func(*openmp.Thread),
) func(*openmp.Thread) {
	t.byClause = new(bool)
	return func(thread *openmp.Thread) {
		if plain {
			t.onThreadOf(thread).protect(site, addresses, data, body)
			return
		}
		t.leaveAlone(site, "its firstprivate data holds an array or an object, which the compiler copies by a routine")
		body(thread)
	}
}

// protect runs a task's body as replicas, given its outputs and the data that it may write besides.
func (t *task) protect(site memory.Site, addresses []uint64, own layout.Area, body func(*openmp.Thread)) {
	defer t.fiber.On(t.thread.Sim())() // a thread that takes tasks at a region's end has left the program
	outputs := t.keepOutputs(site, addresses)
	written, repeatable := t.fiber.Writes(t.stack(), func() { body(t.thread) })
	if *t.byClause {
		return
	}
	if !repeatable {
		t.leaveAlone(site, "it creates tasks, synchronises, prints, or calls a library or the runtime")
		return
	}
	p, why := parts{site: site}, ""
	for _, a := range written {
		if own.Holds(a.Start) {
			continue
		}
		p.add(a, false)
		why = cmp.Or(why, t.noteReach(site, outputs, a))
	}
	if why != "" {
		t.leaveAlone(site, why)
		return
	}
	bodies := slices.Repeat([]replicaBody{func(thread *openmp.Thread, own uint64) {
		replica := t.onThreadOf(thread)
		p.scatter(replica, own)
		body(thread)
		p.gather(replica, own)
	}}, protectedReplicas)
	bodies[0] = func(thread *openmp.Thread, own uint64) { p.gather(t.onThreadOf(thread), own) }
	p.withRoom(t, protectedReplicas, func(r replication) {
		p.gather(t, r.out) // for the cost of saving the old values
		for _, one := range p.list {
			o := outputs[holder(outputs, one.Area)]
			copy(process.Bytes(r.out+one.offset, one.Bytes), o.old[one.Start-o.Start:])
		}
		r.traits = int64(replicate.Temporal)
		t.runReplicas(site, r, bodies, false)
		p.scatter(t, r.out)
	})
}

// keepOutputs copies as much as earlier tasks of the site have needed, and for the first, all that it may.
func (t *task) keepOutputs(site memory.Site, addresses []uint64) (outputs []output) {
	for _, address := range addresses {
		if end := t.process.EndOfObject(address); end > address {
			a := layout.Area{Start: address, Bytes: min(end-address, cmp.Or(t.reaches[site], mostReach))}
			outputs = append(outputs, output{a, bytes.Clone(process.Bytes(a.Start, a.Bytes)), end})
		}
	}
	return outputs
}

func holder(outputs []output, a layout.Area) int {
	return slices.IndexFunc(outputs, func(o output) bool { return o.Holds(a.Start) && a.End() <= o.End() })
}

// noteReach learns how far from its outputs' starts a site writes. It says why a write cannot be taken back, if so.
func (t *task) noteReach(site memory.Site, outputs []output, a layout.Area) (why string) {
	var start uint64
	for _, o := range outputs {
		if o.Start <= a.Start && a.End() <= o.end {
			start = max(start, o.Start)
		}
	}
	if start == 0 {
		return "it writes LDM or other memory that no out or inout dependence names"
	}
	t.reaches[site] = min(max(t.reaches[site], leastReach, 2*(a.End()-start)), mostReach)
	if holder(outputs, a) < 0 {
		return "it writes much further from the start of its output than earlier tasks did"
	}
	return ""
}

func (t *task) leaveAlone(site memory.Site, why string) {
	at := t.process.Machine.Config.Source.Locate(site)
	t.process.Warn(fmt.Sprintf("A task of %s:%d was not replicated: %s.", at.File, at.Line, why))
	t.process.AddMetric("unreplicated_tasks", 1)
}
