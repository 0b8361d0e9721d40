package omp

import (
	"bytes"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// This file serves the replicated clause, as package directive has rewritten it.

// voteBytes is the size of the elements that the replicas vote on.
const voteBytes = 8

// part is a range of the program's memory, and its offset in each replica's copy.
type part struct {
	layout.Area
	offset uint64
	// local says that it ends with the task. It is then in no copy, and no vote.
	local bool
}

// parts is what replicas vote on, side by side in whole words.
type parts struct {
	list  []part
	bytes uint64
	site  memory.Site
}

func (p *parts) add(a layout.Area, local bool) {
	p.list = append(p.list, part{a, p.bytes, local})
	if !local {
		p.bytes += (a.Bytes + voteBytes - 1) / voteBytes * voteBytes
	}
}

// gather copies the parts from their places into a copy.
func (p *parts) gather(t *task, into uint64) {
	for _, one := range p.list {
		if !one.local {
			t.move(p.site, into+one.offset, one.Start, one.Bytes)
		}
	}
}

// scatter is the reverse. A part that has not changed may be an input of other tasks too, and is left alone.
func (p *parts) scatter(t *task, from uint64) {
	for _, one := range p.list {
		at := from + one.offset
		if !one.local && !bytes.Equal(process.Bytes(one.Start, one.Bytes), process.Bytes(at, one.Bytes)) {
			t.move(p.site, one.Start, at, one.Bytes)
		}
	}
}

// withRoom has use run replicas, with their copies and one more for out, on the program's heap.
func (p *parts) withRoom(t *task, replicas uint64, use func(r replication)) {
	bytes := max(p.bytes, voteBytes) // the replicas are ordered by the addresses of their copies
	room := t.fiber.Allocate((replicas + 1) * bytes)
	use(replication{
		out: room, size: voteBytes, count: bytes / voteBytes, replicas: int64(replicas), copies: room + bytes,
	})
	t.fiber.Free(room)
}

// replicaSet is the replicas of a task, while they are created and while they run.
type replicaSet struct {
	parts
	count, strategy int64
	bodies          []replicaBody
	sharesLDM       bool
}

// replica is a running one's set, and the address of its copy.
type replica struct {
	set  *replicaSet
	copy uint64
}

func beginReplicas(t *task, a *process.Args) {
	s := &replicaSet{count: int64(a[0]), strategy: int64(a[1])}
	s.site = t.process.CallSite(a[2])
	t.checkReplicas(s.count, s.strategy)
	if t.thread.CPE() == nil {
		s.count = 1
	}
	if t.byClause != nil {
		*t.byClause = true
	}
	t.replicas = s
}

func addReplicaPart(t *task, a *process.Args) {
	address, size, shaped := a[0], int64(a[1]), integer(a[2]) != 0
	if size < 0 {
		t.fiber.Refuse("variable %d of this task's replicas is not allocated, has gaps, or does not fit its shape",
			len(t.replicas.list)+1)
	}
	t.replicas.add(layout.Area{Start: address, Bytes: uint64(size)}, !shaped && t.fiber.InCall(address))
}

// collect takes a task for the set's next replica.
func (s *replicaSet) collect(child *task, data []byte, run func(*openmp.Thread)) {
	s.sharesLDM = s.sharesLDM || pointsInto(data, layout.AllLDM())
	s.bodies = append(s.bodies, func(thread *openmp.Thread, own uint64) {
		child.replica = replica{s, own}
		run(thread)
	})
}

// nextReplica returns 1 for as long as there is one to create. Then it runs them all.
func nextReplica(t *task, _ *process.Args) uint64 {
	s := t.replicas
	if int64(len(s.bodies)) < s.count {
		return 1
	}
	t.replicas = nil
	for _, one := range s.list {
		s.sharesLDM = s.sharesLDM || layout.AllLDM().Holds(one.Start)
	}
	s.withRoom(t, uint64(s.count), func(r replication) {
		r.traits = s.strategy
		s.gather(t, r.out)
		t.runReplicas(s.site, r, s.bodies, s.sharesLDM)
		s.scatter(t, r.out)
	})
	return 0
}

func replicaCopy(t *task, a *process.Args) uint64 {
	one := t.replica.set.list[a[0]]
	if one.local {
		return one.Start
	}
	return t.replica.copy + one.offset
}

func loadReplica(t *task, a *process.Args) {
	s := t.replica.set
	t.move(s.site, a[1], replicaCopy(t, a), s.list[a[0]].Bytes)
}

func storeReplica(t *task, a *process.Args) {
	if s := t.replica.set; !s.list[a[0]].local {
		t.move(s.site, replicaCopy(t, a), a[1], s.list[a[0]].Bytes)
	}
}
