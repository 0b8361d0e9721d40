// Package athread is the chip as a Sunway programmer sees it: spawn and join,
// LDM, DMA, RMA, syncs, locks and atomics.
package athread

import (
	"context"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/finding"
)

// MPE is the management core, which runs the program and sets the CPEs to work.
type MPE struct {
	*mem.Core
	process *mem.Process
	cpes    []*CPE // by rank
	spawned []*CPE
	done    Reply
	joining engine.Time // what the join of the spawned CPEs will cost
	stretch engine.Time

	mainStack mainStack
	scratch   scratch
}

// Run runs main on the MPE of a process. Mistakes of the program's become the
// machine's findings; the error is that of [mem.Process.Run].
func Run(ctx context.Context, p *mem.Process, main func(*MPE)) error {
	return p.Run(ctx, func(core *mem.Core) {
		m := &MPE{Core: core, process: p}
		for _, group := range p.Machine.Groups {
			for _, sim := range group.CPEs {
				m.cpes = append(m.cpes, &CPE{Core: p.Attach(sim), mpe: m})
			}
		}
		m.done = m.StaticReply()
		m.reserveStacks()
		m.reserveScratch()
		main(m)
		if m.spawned != nil {
			m.Sim().Fail(check.Problem{Kind: finding.Crash, Message: "the program ends while its CPEs are still running", Fix: "call Join first"})
		}
		for _, c := range m.cpes {
			c.reportLeaks()
		}
	})
}

// Process makes the MPE an owner of arrays.
func (m *MPE) Process() *mem.Process { return m.process }

// Groups is the number of core groups that the process has.
func (m *MPE) Groups() int { return len(m.process.Machine.Groups) }

// CPEs is the number of CPEs in use in each group.
func (m *MPE) CPEs() int { return m.process.Machine.Config.CPEs }

// CPE returns a CPE by its group and its number there.
func (m *MPE) CPE(group, id int) *CPE { return m.cpes[group*m.CPEs()+id] }
