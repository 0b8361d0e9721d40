// Package cores keeps the state of a process's MPE and CPEs: spawns, stacks and
// static LDM. The runtimes and the compiled front end are built on it.
//
// The MPE and CPE of package athread are defined as those of this package, so a
// pointer to one converts to a pointer to the other. They inherit no methods.
package cores

import (
	"context"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/finding"
)

// MPE is the management core, which runs the program and sets the CPEs to work.
type MPE struct {
	*mem.Core
	process *gofront.Process
	cpes    []*CPE // by rank
	spawned []*CPE
	done    Reply
	joining engine.Time // what the join of the spawned CPEs will cost
	stretch engine.Time

	mainStack mainStack
	scratch   Scratch
}

// Run sets up the cores of a process, runs main on its MPE, and reports what that leaves behind.
func Run(ctx context.Context, p *gofront.Process, main func(*MPE)) error {
	m := &MPE{Core: new(mem.Core), process: p}
	return p.Run(ctx, m, func() {
		for _, group := range p.Machine.Groups {
			for _, sim := range group.CPEs {
				c := &CPE{Core: new(mem.Core), mpe: m}
				p.Attach(c, sim)
				m.cpes = append(m.cpes, c)
			}
		}
		m.done = m.StaticReply()
		m.reserveStacks()
		m.reserveScratch()
		main(m)
		if m.spawned != nil {
			m.Sim().Fail(check.Problem{
				Kind: finding.Crash, Message: "the program ends while its CPEs are still running",
				Fix: "call Join first",
			})
		}
		for _, c := range m.cpes {
			c.reportLeaks()
		}
	})
}

// Process makes the MPE an owner of arrays.
func (m *MPE) Process() *gofront.Process { return m.process }

// Groups is the number of core groups that the process has.
func (m *MPE) Groups() int { return len(m.process.Machine.Groups) }

// CPEs is the number of CPEs in use in each group.
func (m *MPE) CPEs() int { return m.process.Machine.Config.CPEs }

// CPE returns a CPE by its group and its number there.
func (m *MPE) CPE(group, id int) *CPE { return m.cpes[group*m.CPEs()+id] }
