package failstop

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/cg"
)

// relay is a group's part in the broadcast of one kernel.
type relay struct {
	done, has bool
	stamp     race.Stamp
}

// Broadcast passes a message round the ring from root. Every thread of every
// group calls it, the root's after a barrier that follows the message's writing.
// Fetch copies the message from the group before, and ends with a barrier.
//
// A failure cuts the ring, and the groups beyond get nothing. So a group must
// keep the message aside, and act on it only after a [Job.Run] with no failure.
func (j *Job) Broadcast(t *gomp.Thread, root int, fetch func(from int)) {
	if t.CPE() == nil {
		return
	}
	sim, has := t.Sim(), true
	if t.Team() != root {
		has = j.receive(t, fetch)
	}
	if t.ID() == 0 {
		j.signal(sim, true)
		j.groups[t.Team()].relay = relay{true, has, sim.Check.Release()}
		j.changed.Notify(sim.Now())
	}
}

func (j *Job) receive(t *gomp.Thread, fetch func(from int)) bool {
	from := j.before(t.Team())
	sender := &j.groups[from]
	if sim := t.Sim(); t.ID() == 0 {
		sim.Await(&j.changed, cg.Reason("waits for a broadcast"), func() bool {
			return sender.relay.done || sender.noticed
		})
		sim.Check.Acquire(sender.relay.stamp)
		j.signal(sim, false)
	}
	t.Barrier()
	if !sender.relay.has {
		return false
	}
	fetch(from)
	return j.Reach(t, from) == nil
}

// signal pays for writing or reading the word by which a group says that it has the message.
func (j *Job) signal(sim *cg.Core, write bool) {
	sim.Uncached(0, j.words.Span(sim.Group().ID, 1).Addr(), 8, write)
	sim.Sync()
}

// before is the nearest group up the ring that the host does not know to have failed.
func (j *Job) before(group int) int {
	for {
		group = (group + len(j.groups) - 1) % len(j.groups)
		if !j.groups[group].counted {
			return group
		}
	}
}
