package cg

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Parked is the reason of a core that waits for work rather than for its peers.
const Parked Reason = "has no work"

// stall is the cores that are at one place for one reason.
type stall struct {
	reason string
	site   memory.Site
	cores  []*Core
}

// stalls groups the cores by what they were doing when the machine stopped, CPEs first.
func (m *Machine) stalls() []*stall {
	var stalls []*stall
	for _, c := range append(slices.Collect(m.Cores)[1:], m.MPE) {
		reason, site := "is running", c.stoppedAt
		switch {
		case c.waitingFor == hasLeft || c.waitingFor == Parked:
			reason, site = c.waitingFor.String(), 0
		case c.waitingFor != nil:
			reason = c.waitingFor.String()
		case !c.Running() && m.launch.open:
			reason = string(hasLeft)
		case !c.Running():
			reason = string(Parked)
		}
		i := slices.IndexFunc(stalls, func(s *stall) bool {
			return s.reason == reason && m.Check.Locate(s.site) == m.Check.Locate(site) && !c.IsMPE()
		})
		if i < 0 {
			i, stalls = len(stalls), append(stalls, &stall{reason: reason, site: site})
		}
		stalls[i].cores = append(stalls[i].cores, c)
	}
	return stalls
}

func (s *stall) String() string {
	if len(s.cores) == 1 {
		return fmt.Sprintf("%v %s", s.cores[0], s.reason)
	}
	return fmt.Sprintf("each of CPEs %s %s", ranges(s.cores), s.reason)
}

// Whereabouts says where each core was when the machine stopped. It is for after Run.
func (m *Machine) Whereabouts() []finding.Note {
	var notes []finding.Note
	for _, s := range m.stalls() {
		notes = append(notes, finding.Note{Message: s.String(), Position: m.Check.Locate(s.site)})
	}
	return notes
}

// diagnosis is a reason to wait that may know the cause of a deadlock.
type diagnosis interface{ Diagnose() (check.Problem, bool) }

func (m *Machine) reportDeadlock() {
	for _, c := range append(slices.Collect(m.Cores)[1:], m.MPE) {
		if d, ok := c.waitingFor.(diagnosis); ok {
			if p, known := d.Diagnose(); known {
				m.Check.ReportAfterRun(p, c.Check)
				c.group.failed = true
				return
			}
		}
	}
	stalls := m.stalls()
	first := slices.MinFunc(stalls, func(a, b *stall) int {
		return cmp.Or(cmp.Compare(a.blame(), b.blame()), cmp.Compare(len(a.cores), len(b.cores)))
	})
	// A core that has left has no line, so the finding stands where the others wait for it.
	placed := stalls[max(0, slices.IndexFunc(stalls, func(s *stall) bool { return s.site != 0 }))]
	p := check.Problem{
		Kind:    finding.Deadlock,
		Site:    cmp.Or(first.site, placed.site),
		Message: "nothing can advance: " + first.String(),
		Fix: "let every CPE reach each barrier, release every lock, " +
			"and wait only for counts that transfers will reach",
	}
	for _, s := range stalls {
		if s == placed && s != first && first.site == 0 {
			p.Message += ", while " + s.String()
		} else if s != first {
			p.Notes = append(p.Notes, check.Note{Site: s.site, Message: s.String()})
		}
	}
	if started := m.Config.CPEs; started < chip.CPEs {
		message := fmt.Sprintf("only %d of a group's %d CPEs were started", started, chip.CPEs)
		p.Notes = append(p.Notes, check.Note{Message: message})
	}
	var cores []*check.Core
	for _, c := range first.cores {
		cores = append(cores, c.Check)
	}
	m.Check.ReportAfterRun(p, cores...)
	first.cores[0].group.failed = true
}

// The ranks of blame for a deadlock, the likeliest cause first.
const (
	waitsOnItsOwn = iota // for a word, a transfer or a message
	missesOthers         // it has left, or waits at a barrier: the fewer are the ones that went astray
	waitsForLock
	bystander
)

func (s *stall) blame() int {
	c := s.cores[0]
	atBarrier := func(other *Core) bool { return strings.Contains(fmt.Sprint(other.waitingFor), "barrier") }
	atLock := func(other *Core) bool { return strings.Contains(fmt.Sprint(other.waitingFor), "for the lock") }
	switch {
	case c.sleepsOn == &c.machine.idle.never:
		return waitsOnItsOwn
	case s.reason == string(hasLeft):
		cores := slices.Collect(c.machine.Cores)
		if slices.ContainsFunc(cores, atBarrier) || slices.ContainsFunc(cores, atLock) {
			return missesOthers
		}
		return bystander
	case c.IsMPE() && s.site != 0 && !c.machine.launch.open:
		return waitsOnItsOwn
	case c.IsMPE() || s.reason == string(Parked):
		return bystander
	case atBarrier(c):
		return missesOthers
	case atLock(c):
		return waitsForLock
	}
	return waitsOnItsOwn
}

// ranges lists CPEs as "0-7, 12", naming their groups if there are several.
func ranges(cores []*Core) string {
	var parts []string
	for len(cores) > 0 {
		first, n := cores[0], 1
		for n < len(cores) && cores[n].group == first.group && cores[n].ID == first.ID+n {
			n++
		}
		part := fmt.Sprint(first.ID)
		if n > 1 {
			part += fmt.Sprintf("-%d", first.ID+n-1)
		}
		cores = cores[n:]
		if len(first.machine.Groups) > 1 && (len(cores) == 0 || cores[0].group != first.group) {
			part += fmt.Sprintf(" of group %d", first.group.ID)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
