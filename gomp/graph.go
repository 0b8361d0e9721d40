package gomp

import (
	"io"

	"github.com/swrun/swrun/internal/tasking"
)

// Graph is tasks and their dependences, recorded once to be run again. A later
// run writes no descriptor, looks up no address and links no task.
type Graph tasking.Graph

func (g *Graph) state() *tasking.Graph { return (*tasking.Graph)(g) }

// NewGraph returns a graph that has yet to be recorded.
func NewGraph(name string) *Graph { return (*Graph)(tasking.NewGraph(name)) }

// TaskGraph is a TaskGroup that records its tasks and waits in g. From then on
// it does not call create, but runs the same tasks again. Each time it ends, it
// rearms the events that they are attached or detached to.
func (t *Thread) TaskGraph(g *Graph, create func()) {
	record := t.taskState().EnterGraph(g.state())
	if record {
		create()
	}
	t.taskState().LeaveGraph(g.state())
}

// Reset is graph_reset: the next TaskGraph records afresh.
func (g *Graph) Reset() { g.state().Reset() }

// Len is the number of nodes.
func (g *Graph) Len() int { return g.state().Len() }

// CriticalPath is the seconds of the longest chain of tasks, by their mean times. No schedule is shorter.
func (g *Graph) CriticalPath() float64 { return g.state().CriticalPath() }

// WriteDOT draws the graph for Graphviz, with its critical path in red. Tasks
// are ellipses, target regions boxes and waits points; events are dashed.
func (g *Graph) WriteDOT(w io.Writer) error { return g.state().WriteDOT(w) }
