package omp

import (
	"bytes"
	"fmt"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/support/atomicfile"
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/sim/finding"
)

// graph also keeps what its tasks need to run again.
type graph struct {
	*tasking.Graph
	name       string
	blocks     []uint64
	reductions uint64 // those around it
	// frame is where the stack stood at the recording, and usesLocals says that tasks may point into it.
	frame      uint64
	usesLocals bool

	at      finding.Position
	regions []keptRegion
	// needsMPE says that it holds more than regions, and ranResident that its latest begin has run it to its end.
	needsMPE, ranResident bool
}

func newGraph(t *task, a *process.Args) uint64 {
	name := text(a[0], a[1])
	return t.handle(&graph{Graph: tasking.NewGraph(name), name: name, at: t.fiber.Where()})
}

// enterGraph reports whether the caller has to create the graph's tasks.
func (t *task) enterGraph(g *graph, frame uint64) bool {
	if g.usesLocals && frame != g.frame {
		t.process.Warn(fmt.Sprintf("The graph %q was recorded again, "+
			"because its tasks share locals and it was begun from another thread or stack frame. "+
			"Begin it under master rather than single, and from one place.", g.name))
		g.Reset()
	}
	if t.staysOnCPEs(g) {
		t.runResident(g)
		g.ranResident = true
		return false
	}
	if !t.thread.Tasks().EnterGraph(g.Graph) {
		return false
	}
	for _, block := range g.blocks {
		t.run(t.perform, 0, 0, 0, 0, block)
	}
	g.blocks, g.frame, g.usesLocals = nil, frame, false
	g.regions, g.needsMPE = nil, false
	t.recording, g.reductions = g, t.fiber.Words()[reductionsWord]
	return true
}

// reductionsWord is the glue's THREAD_REDUCTIONS.
const reductionsWord = 4

// keep takes over the block of a task that is being recorded, if it has one.
func (g *graph) keep(t *task, block uint64, data []byte, reductions uint64) {
	if reductions != g.reductions {
		t.fiber.Refuse("a graph cannot hold a task reduction, since a later run of it would not combine its parts; " +
			"put the taskgroup around the graph")
	}
	if block != 0 {
		g.blocks = append(g.blocks, block)
	}
	for _, stacks := range []layout.Area{
		{Start: layout.LDMBase, Bytes: layout.LDMBytes}, layout.CPEStacks(), layout.MPEStack(),
	} {
		g.usesLocals = g.usesLocals || stacks.Holds(g.frame) && pointsInto(data, stacks)
	}
}

func (t *task) leaveGraph(g *graph) {
	if g.ranResident {
		g.ranResident = false
		return
	}
	t.recording = nil
	t.thread.Tasks().LeaveGraph(g.Graph)
}

func drawGraph(t *task, a *process.Args) {
	var dot bytes.Buffer
	err := t.graph(a[0]).WriteDOT(&dot)
	if err == nil && !t.process.Baseline {
		err = atomicfile.Write(text(a[1], a[2]), dot.Bytes())
	}
	if err != nil {
		t.fiber.Refuse("%v", err)
	}
}
