package check

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/internal/model/trips"
	"github.com/swrun/swrun/sim/finding"
)

// These calls tell the checks what OpenMP would allow besides what happened: another
// schedule of a loop or of tasks, more teams, or another order at a lock.

// Thread is what the checks know of the OpenMP thread on a core.
type Thread struct {
	inTeam bool // of more than one
	// allocates says that it may have blocks of the heap to itself.
	allocates bool
	// ownsData says that it may have any other memory to itself.
	ownsData bool
	blind    bool // its next critical section is

	// A thread that has been left for another keeps these here.
	task     *race.Task
	personal bool
}

// parallelLoop is the loop whose trips a CPE is recording.
type parallelLoop struct {
	record *trips.Loop
	open   bool
	// A Go loop is recorded from the core's accesses, until the core synchronises.
	fromAccesses bool
	began        race.Moment
	trip         int64
}

// BeginThread starts a thread of a team of that size, and returns what EndThread needs.
func (c *Core) BeginThread(threads int) (outer Thread) {
	c.EndTrips()
	outer = c.thread
	outer.task, outer.personal = c.order.Task(), c.order.Personal
	c.thread = Thread{inTeam: threads > 1}
	c.order.Runs(nil)
	c.order.Personal = false
	return outer
}

// EndThread goes back to the thread before.
func (c *Core) EndThread(outer Thread) {
	c.EndTrips()
	c.thread, c.order.Personal = outer, outer.personal
	c.order.Runs(outer.task)
}

// Personal points at a mark that says that the thread knows which one it is. Its trips
// and tasks may then share data that is the thread's own, such as partial[me].
func (c *Core) Personal() *bool { return &c.order.Personal }

// Allocates says that the thread takes memory from the heap.
func (c *Core) Allocates() { c.thread.allocates = true }

// OwnsData says that the thread may have picked any memory for itself, as through a threadprivate pointer.
func (c *Core) OwnsData() { c.thread.ownsData = true }

// FreeLeague says that the launch has a teams construct that leaves the number of teams open.
func (c *Core) FreeLeague() { c.monitor.freeLeague = true }

// EndRegion says that all CPEs are about to meet, and then begin another region in the same launch.
func (c *Core) EndRegion() {
	c.region++
	c.monitor.freeLeague = false
}

// Share says that the rest of the thread is its part of a loop that is shared among teams.
func (c *Core) Share() {
	if c.monitor.freeLeague && !c.isMPE() {
		c.order.Runs(race.NewShare(c.region))
	}
}

// RunsTask says that the core goes on in a task. The screen takes a core for one party, so tasks need the shadow.
func (c *Core) RunsTask(t *race.Task, explicit bool) {
	if !c.monitor.racing || c.isMPE() {
		return
	}
	if explicit {
		c.group.races.Exact()
	}
	c.order.Runs(t)
}

// TaskFrames says that the running task has a part of a stack to itself, in main memory or in the CPE's LDM.
func (c *Core) TaskFrames(from, to memory.Addr) {
	if c.order.Task() == nil {
		return
	}
	if from.InLDM() {
		c.Lend(c.loan.lent)
		from, to = from-memory.LDM+c.loan.standIn, to-memory.LDM+c.loan.standIn
	}
	c.order.Frames(from, to)
}

// BeginTrips starts on a run of a loop that is shared among threads, or else among teams.
// It does not if no other thread could have had the trips.
func (c *Core) BeginTrips(amongTeams bool) {
	c.EndTrips()
	shared := c.thread.inTeam && !amongTeams || c.monitor.freeLeague && amongTeams
	if !shared || !c.monitor.racing || c.isMPE() || c.order.Personal || c.thread.ownsData {
		return
	}
	if c.loop.record == nil {
		c.loop.record = trips.NewLoop(c.group.screenOfTrips(), c.reportTrips)
	}
	c.loop.open = true
}

// Trips is the record of that loop, or nil.
func (c *Core) Trips() *trips.Loop {
	if !c.loop.open {
		return nil
	}
	return c.loop.record
}

// FollowTrips is BeginTrips for a loop whose accesses all come through Touch and Access, after their NextTrip.
func (c *Core) FollowTrips() {
	c.BeginTrips(false)
	c.loop.fromAccesses = c.loop.open
	c.loop.began, c.loop.trip = c.order.Now(), 0
}

// NextTrip begins a trip of that loop.
func (c *Core) NextTrip() { c.loop.trip++ }

func (c *Core) touchInTrip(site memory.Site, f memory.Footprint, write bool) {
	if c.order.Now() == c.loop.began {
		c.loop.record.Touch(c.loop.trip, site, f, write)
	} else {
		c.EndTrips()
	}
}

// EndTrips reports the trips that collided.
func (c *Core) EndTrips() {
	if c.loop.open {
		c.loop.open, c.loop.fromAccesses = false, false
		c.loop.record.End()
	}
}

func (g *group) screenOfTrips() *trips.Screen {
	if g.screen == nil {
		g.screen = new(trips.Screen)
	}
	return g.screen
}

func (c *Core) reportTrips(d trips.Dependence) {
	switch c.monitor.storage(d.Addr) {
	case Private, Stack:
		return
	case Heap:
		if c.thread.allocates {
			return
		}
	}
	if c.order.Personal || c.thread.ownsData {
		return
	}
	pair := pairOf(d)
	c.reportRace(Problem{
		Kind: finding.LatentRace, Site: d.Later,
		Message: fmt.Sprintf("%v %s %s, which an earlier trip of the same parallel loop also %s; "+
			"they fell to one CPE in this run, but need not",
			c, verb(pair.laterWrites), c.monitor.variable(d.Later, d.Addr), verb(pair.earlierWrites)),
		Fix:   "give each trip a part of its own, make the update atomic, or share out another loop",
		Notes: []Note{{d.Earlier, fmt.Sprintf("the earlier trip %s it here", verb(pair.earlierWrites))}},
	}, pair)
}

func pairOf(d trips.Dependence) accessPair {
	return accessPair{laterWrites: d.Kind != trips.Flow, earlierWrites: d.Kind != trips.Anti}
}

// ReportLanes reports a dependence that a simd loop carries against the order of its
// statements. Near says that the two trips can be lanes of one of this core's vectors.
func (c *Core) ReportLanes(d trips.Dependence, variable string, near bool) {
	pair, kind, where := pairOf(d), finding.DataRace, "another lane of the same simd loop"
	if !near {
		kind, where = finding.LatentRace, "an earlier trip of the same simd loop"
	}
	c.reportRace(Problem{
		Kind: kind, Site: d.Later,
		Message: fmt.Sprintf("%v %s %s, which %s also %s",
			c, verb(pair.laterWrites), variable, where, verb(pair.earlierWrites)),
		Fix: "drop simd from this loop, put it on a loop whose trips are independent, " +
			"or give the distance between the two trips as safelen",
		Notes: []Note{{d.Earlier, fmt.Sprintf("the earlier trip %s it here", verb(pair.earlierWrites))}},
	}, accessPair{})
}

// NextSectionIsBlind says that the core is about to take a lock only to update shared words: see race.Lock.
func (c *Core) NextSectionIsBlind() { c.thread.blind = true }

// Taking runs take, which reports whether it has got the lock.
func (c *Core) Taking(l *race.Lock, take func() bool) bool {
	section := c.order.BeginSection(c.thread.blind && !c.isMPE())
	c.thread.blind = false
	taken := take()
	if taken {
		l.Taken(section)
	}
	return taken
}

// Opening runs open, which opens the lock.
func (c *Core) Opening(l *race.Lock, open func()) {
	section := l.Opening(&c.order)
	open()
	l.Opened(&c.order, section)
}
