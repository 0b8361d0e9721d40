// Package athread is the chip as a Sunway programmer sees it: spawn and join,
// LDM, DMA, RMA, syncs, locks and atomics.
package athread

import (
	"context"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/cores"
)

// MPE is the management core, which runs the program and sets the CPEs to work.
// It also has the methods of [mem.Core]. In a workload, the Host stands for it.
type MPE cores.MPE

func (m *MPE) state() *cores.MPE { return (*cores.MPE)(m) }

// Run runs main on the MPE of a process. Mistakes of the program's become the
// machine's findings; the error is that of [gofront.Process.Run].
func Run(ctx context.Context, p *gofront.Process, main func(*MPE)) error {
	return cores.Run(ctx, p, func(m *cores.MPE) { main((*MPE)(m)) })
}

// Process makes the MPE an owner of arrays.
func (m *MPE) Process() *gofront.Process { return m.state().Process() }

// Groups is the number of core groups that the process has.
func (m *MPE) Groups() int { return m.state().Groups() }

// CPEs is the number of CPEs in use in each group.
func (m *MPE) CPEs() int { return m.state().CPEs() }

// Spawn starts kernel on every CPE of the first groups core groups, and returns at once.
func (m *MPE) Spawn(groups int, kernel func(*CPE)) {
	m.Process().HostOnly("spawns CPEs", "join the earlier spawn first")
	launch := cores.Launch{Groups: 1<<max(groups, 0) - 1, CPEs: cores.Every}
	m.state().SpawnOn(launch, func(c *cores.CPE) { kernel((*CPE)(c)) })
}

// Join waits until every spawned CPE has returned and flushed its cache.
func (m *MPE) Join() { m.state().JoinCPEs(cores.Every, cores.Every) }
