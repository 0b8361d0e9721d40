package gomp

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
)

// recipe is a task as the program wrote it. A graph keeps it, to make the task again.
type recipe struct {
	body            func(*Thread) // nil if the task only waits
	site            memory.Site
	name            string
	priority, bytes int
	dependences     []dependence

	attach, fulfils []*Event
	detach          *Event

	undeferred, final bool
	whole             bool // every thread of the team runs it
	sharesLDM         bool
	on, notOn         []int
	near              int
}

// A TaskClause modifies a task.
type TaskClause func(*recipe)

func newRecipe(site memory.Site, body func(*Thread), clauses []TaskClause) *recipe {
	r := &recipe{body: body, site: site, near: Anyone}
	for _, clause := range clauses {
		clause(r)
	}
	return r
}

// In has a task wait for the earlier siblings that write an element. The
// element may stand for more, such as the tile that it begins.
func In[T mem.Elem](a *mem.Array[T], i int) TaskClause { return Depend(placeOf(a, i), false) }

// Out has a task wait for the earlier siblings that read or write an element.
func Out[T mem.Elem](a *mem.Array[T], i int) TaskClause { return Depend(placeOf(a, i), true) }

// InOut is Out for a task that reads the element too.
func InOut[T mem.Elem](a *mem.Array[T], i int) TaskClause { return Out(a, i) }

func placeOf[T mem.Elem](a *mem.Array[T], i int) uint64 { return uint64(a.Span(i, 1).Addr()) }

// Depend is In or Out for an address.
func Depend(address uint64, writes bool) TaskClause {
	return func(r *recipe) { r.dependences = append(r.dependences, dependence{address, writes}) }
}

// Named labels a task in findings and graphs. Tasks of one name are expected
// to take the same time, as those of one source line otherwise are.
func Named(name string) TaskClause { return func(r *recipe) { r.name = name } }

// Priority puts a task ahead of those with a lower one in its queue. The default is 0.
func Priority(n int) TaskClause { return func(r *recipe) { r.priority = n } }

// If with false has the creator run the task before it goes on, which needs no queue and no flush.
func If(deferred bool) TaskClause { return func(r *recipe) { r.undeferred = !deferred } }

// Final gives all the descendants of a task If(false).
func Final() TaskClause { return func(r *recipe) { r.final = true } }

// On binds a task to one of these threads, whose numbers wrap round the team. The MPE ignores it.
func On(threads ...int) TaskClause { return func(r *recipe) { r.on = append(r.on, threads...) } }

// NotOn keeps a task off these threads.
func NotOn(threads ...int) TaskClause {
	return func(r *recipe) { r.notOn = append(r.notOn, threads...) }
}

// Near puts a task in a thread's queue, whatever the scheduler would choose. It may be stolen from there.
func Near(thread int) TaskClause { return func(r *recipe) { r.near = max(thread, Anyone) } }

// SharesLDM keeps a task in its creator's core group, since no other can reach
// that CPE's LDM. The runtime adds it when the creator has [Private] arrays there.
func SharesLDM() TaskClause { return func(r *recipe) { r.sharesLDM = true } }

// Carrying has a task that is handed over pay for copying that many bytes of firstprivate data.
func Carrying(bytes int) TaskClause { return func(r *recipe) { r.bytes = bytes } }

// Attach holds a task back until an event is fulfilled.
func Attach(e *Event) TaskClause { return func(r *recipe) { r.attach = append(r.attach, e) } }

// Detach has a task count as complete only once it has ended and an event is fulfilled.
func Detach(e *Event) TaskClause { return func(r *recipe) { r.detach = e } }

// Fulfils has a task fulfil an event as it ends. Unlike a call of
// [Thread.Fulfil], this is an edge that graphs and findings can show.
func Fulfils(e *Event) TaskClause { return func(r *recipe) { r.fulfils = append(r.fulfils, e) } }

func (r *recipe) bound() bool { return len(r.on)+len(r.notOn) > 0 }

func (r *recipe) allows(thread, threads int) bool {
	is := func(listed int) bool { return (listed%threads+threads)%threads == thread }
	return (len(r.on) == 0 || slices.ContainsFunc(r.on, is)) && !slices.ContainsFunc(r.notOn, is)
}

// follows reports whether the task may have to wait for more than its creator.
func (r *recipe) follows() bool { return len(r.dependences)+len(r.attach) > 0 }
