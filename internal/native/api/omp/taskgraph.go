package omp

import (
	"fmt"
	"path/filepath"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/tasking"
)

// graphKey names the graph of a taskgraph directive.
type graphKey struct {
	place    uint64
	function string
	id       int64
}

// beginTaskgraph returns whether the construct's block is to run. With if(false) it is only a task group.
func beginTaskgraph(t *task, a *process.Args) uint64 {
	key := graphKey{a[0], process.String(a[4]), int64(a[1])}
	reset, condition, frame := integer(a[2]) != 0, integer(a[3]) != 0, a[5]
	t.thread.Sim().SyncMachine() // every group shares the table
	g := t.taskgraphs[key]
	if g == nil {
		at := t.fiber.Where()
		name := fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line)
		g = &graph{Graph: tasking.NewGraph(name), name: name, at: at}
		t.taskgraphs[key] = g
	}
	if reset {
		g.Reset()
	}
	if !condition {
		t.openGraphs = append(t.openGraphs, nil)
		enterTaskGroup(t, nil)
		return 1
	}
	t.openGraphs = append(t.openGraphs, g)
	return truth(t.enterGraph(g, frame))
}

func refuseJump(t *task, _ *process.Args) {
	t.fiber.Refuse("a break, a return or a goto leaves this taskgraph, which must run to its end")
}

func endTaskgraph(t *task, _ *process.Args) uint64 {
	last := len(t.openGraphs) - 1
	g := t.openGraphs[last]
	t.openGraphs = t.openGraphs[:last]
	if g == nil {
		return leaveTaskGroup(t, nil)
	}
	t.leaveGraph(g)
	t.joinOwn()
	return 0
}
