package tasking

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// Spec is a task as the program wrote it. A graph keeps it, to make the task again.
// The clauses of package gomp that set the fields say what they mean.
type Spec struct {
	Body        Body // nil if the task only waits
	Site        memory.Site
	Name        string
	Priority    int
	bytes       int
	dependences []dependence

	Attach, Fulfils []*Event
	Detach          *Event

	Undeferred, Final bool
	Whole             bool // every thread of the team runs it
	sharesLDM         bool
	On, NotOn         []int
	Near              int
}

// A Clause modifies a task.
type Clause func(*Spec)

// NewSpec describes a task.
func NewSpec(site memory.Site, body Body, clauses []Clause) *Spec {
	s := &Spec{Body: body, Site: site, Near: Anyone}
	for _, clause := range clauses {
		clause(s)
	}
	return s
}

// Depend has a task wait for the earlier siblings that write an address or, if it writes, that use it.
func Depend(address uint64, writes bool) Clause {
	return func(s *Spec) { s.dependences = append(s.dependences, dependence{address, writes}) }
}

// SharesLDM keeps a task in its creator's core group, since no other can reach
// that CPE's LDM. The runtime adds it when the creator has private arrays there.
func SharesLDM() Clause { return func(s *Spec) { s.sharesLDM = true } }

// Carrying has a task that is handed over pay for copying that many bytes of firstprivate data.
func Carrying(bytes int) Clause { return func(s *Spec) { s.bytes = bytes } }

func (s *Spec) bound() bool { return len(s.On)+len(s.NotOn) > 0 }

func (s *Spec) allows(thread, threads int) bool {
	is := func(listed int) bool { return (listed%threads+threads)%threads == thread }
	return (len(s.On) == 0 || slices.ContainsFunc(s.On, is)) && !slices.ContainsFunc(s.NotOn, is)
}

// follows reports whether the task may have to wait for more than its creator.
func (s *Spec) follows() bool { return len(s.dependences)+len(s.Attach) > 0 }
