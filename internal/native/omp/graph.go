package omp

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/atomicfile"
	"github.com/swrun/swrun/internal/native/layout"
	"github.com/swrun/swrun/internal/native/process"
)

// graph also keeps what its tasks need to run again.
type graph struct {
	*gomp.Graph
	name   string
	blocks []uint64
	// frame is where the stack stood at the recording, and usesLocals says that tasks may point into it.
	frame      uint64
	usesLocals bool
}

func newGraph(t *task, a *process.Args) uint64 {
	name := text(a[0], a[1])
	return t.handle(&graph{Graph: gomp.NewGraph(name), name: name})
}

func beginGraph(t *task, a *process.Args) uint64 {
	g, frame := t.graph(a[0]), a[1]
	if g.usesLocals && frame != g.frame {
		t.process.Warn(fmt.Sprintf("The graph %q was recorded again, because its tasks share locals and it was begun from another thread or stack frame. "+
			"Begin it under master rather than single, and from one place.", g.name))
		g.Reset()
	}
	if !t.thread.EnterGraph(g.Graph) {
		return 0
	}
	for _, block := range g.blocks {
		t.run(t.perform, block, 0, 1)
	}
	g.blocks, g.frame, g.usesLocals = nil, frame, false
	t.recording, t.recordingReductions = g, t.fiber.Words()[reductionsWord]
	return 1
}

// reductionsWord is the glue's THREAD_REDUCTIONS.
const reductionsWord = 4

// keep takes over a task's block, and returns its data as each run must find it.
func (g *graph) keep(block uint64, data []byte) []byte {
	g.blocks = append(g.blocks, block)
	for _, stacks := range []layout.Area{{Start: layout.LDMBase, Bytes: layout.LDMBytes}, layout.CPEStacks(), layout.MPEStack()} {
		g.usesLocals = g.usesLocals || stacks.Holds(g.frame) && pointsInto(data, stacks)
	}
	return slices.Clone(data)
}

func endGraph(t *task, a *process.Args) {
	t.recording = nil
	t.thread.LeaveGraph(t.graph(a[0]).Graph)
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
