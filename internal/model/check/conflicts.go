package check

import (
	"cmp"
	"fmt"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/finding"
)

// explanation words a race.Problem. Its message takes the later core, its
// action, the variable, the earlier core and its action.
type explanation struct {
	kind         finding.Kind
	message, fix string
}

func explain(p race.Problem) explanation {
	return [...]explanation{
		race.Unordered: {
			finding.DataRace, "%v %s %s, which %v also %s, and nothing orders the two",
			"give each core a part or a copy of its own, use a reduction for a sum, " +
				"or order them with a barrier or a critical section",
		},
		race.Concurrent: {
			finding.DataRace, "%v %s %s, which %v also %s in another task, and nothing orders the two tasks",
			"give both tasks a depend clause for it, or wait for the first with a taskwait",
		},
		race.OneTeam: {
			finding.LatentRace, "%v %s %s, which %v also %s in an earlier loop; with more teams nothing orders the two",
			"distribute has no barrier at its end: give each loop a target region of its own",
		},
		race.LuckyLock: {
			finding.LatentRace,
			"%v %s %s, which %v also %s; only the order in which they came to an unrelated lock keeps them apart",
			"put a barrier between the two",
		},
		race.SplitWord: {
			finding.DataRace,
			"%v %s part of a 4-byte word of %s, and %v %s another part; caches write back whole words, so one is lost",
			"split the array among the cores at multiples of 4 bytes",
		},
		race.InFlight: {
			finding.TransferRace, "%v %s %s while %v still %s it",
			"wait on the transfer's reply word first",
		},
		race.Unflushed: {
			finding.StaleCache, "%v %s %s after %v %s it, but that write may still be in the writer's cache",
			"flush the writer's cache after the write, and before the barrier or transfer",
		},
		race.OldCopy: {
			finding.StaleCache,
			"%v %s %s after %v %s it, but the reader's cache may still hold the line from before",
			"flush the reader's cache before it reads again",
		},
	}[p]
}

func (m *Monitor) reportConflict(c race.Conflict) {
	later, earlier, e := m.coreAt(c.Later.Core), m.coreAt(c.Earlier.Core), explain(c.Problem)
	cached := c.Later.Route == race.Cached || c.Earlier.Route == race.Cached
	if c.Problem == race.SplitWord && (!cached || m.lender(c.Addr) != nil) { // only a cache writes whole words
		return
	}
	if m.compiled != nil && !later.isMPE() && !earlier.isMPE() && m.compiled.HoldsOneLDMAddress(c.Addr) {
		if c.Problem != race.Unordered {
			return
		}
		e = explanation{
			finding.LatentRace, "%v %s %s, which %v also %s; that works only while all store the same LDM address",
			"make the pointer a local variable, or declare it __thread_local",
		}
	}
	if c.Problem == race.Concurrent && !later.thread.inTeam {
		e.kind = finding.LatentRace // a team of one may run its tasks in any order, but never together
	}
	if later.repeats(e.kind, c.Later.Site, c.Earlier.Site, false) {
		return
	}
	if c.Problem == race.Unordered && later.isMPE() != earlier.isMPE() {
		e.fix = "let the MPE use it only before the spawn or after the join"
	}
	name := m.variable(c.Later.Site, c.Addr)
	other, did := party(earlier, c.Earlier), verb(c.Earlier.Write)
	var pair accessPair
	if c.Problem != race.SplitWord && (e.kind == finding.DataRace || e.kind == finding.LatentRace) {
		pair = accessPair{c.Later.Write, c.Earlier.Write}
	}
	later.reportRace(Problem{
		Kind:    e.kind,
		Site:    c.Later.Site,
		Message: fmt.Sprintf(e.message, party(later, c.Later), verb(c.Later.Write), name, other, did),
		Fix:     e.fix,
		Notes:   []Note{{c.Earlier.Site, fmt.Sprintf("%s %s it here", other, did)}},
	}, pair)
}

func (m *Monitor) variable(site memory.Site, addr memory.Addr) string {
	if lender := m.lender(addr); lender != nil {
		return cmp.Or(m.setup.Source.Name(site, addr), "a local") + " in the LDM of " + lender.String()
	}
	if name := m.setup.Source.Name(site, addr); name != "" {
		return name
	}
	if a := m.setup.Memory.Find(addr); a != nil {
		return fmt.Sprintf("%q at byte %d", a.Name, addr-a.Addr)
	}
	return "shared memory"
}

func party(c *Core, side race.Side) string {
	if side.Route == race.DMA {
		return "a DMA of " + c.String()
	}
	return c.String()
}

func verb(write bool) string {
	if write {
		return "writes"
	}
	return "reads"
}

// ArrayAt names the variable that an access at a site found at addr, or is "".
func (m *Monitor) ArrayAt(site memory.Site, addr memory.Addr) string {
	if name := m.setup.Source.Name(site, addr); name != "" {
		return name
	}
	if a := m.setup.Memory.Find(addr); a != nil {
		return a.String()
	}
	return ""
}
