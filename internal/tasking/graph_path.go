package tasking

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
)

// edge is a dependence or, if it has an event, a fulfilment.
type edge struct {
	to    *node
	event *Event
}

// edges lists what leaves each node.
func (g *Graph) edges() [][]edge {
	attached := map[*Event][]*node{}
	for _, n := range g.nodes {
		for _, e := range n.Attach {
			attached[e] = append(attached[e], n)
		}
	}
	edges := make([][]edge, g.Len())
	for i, n := range g.nodes {
		for _, next := range n.successors {
			edges[i] = append(edges[i], edge{to: next})
		}
		for _, e := range n.Fulfils {
			for _, next := range attached[e] {
				edges[i] = append(edges[i], edge{next, e})
			}
		}
	}
	return edges
}

// pathsAhead is the longest path from the start of each node, by their mean times.
func (g *Graph) pathsAhead() []engine.Time {
	edges, ahead, seen := g.edges(), make([]engine.Time, g.Len()), make([]bool, g.Len())
	var visit func(n *node) engine.Time
	visit = func(n *node) engine.Time {
		if !seen[n.index] {
			seen[n.index] = true
			var longest engine.Time
			for _, e := range edges[n.index] {
				longest = max(longest, visit(e.to))
			}
			ahead[n.index] = n.time.mean() + longest
		}
		return ahead[n.index]
	}
	for _, n := range slices.Backward(g.nodes) {
		visit(n)
	}
	return ahead
}

// CriticalPath is the seconds of the longest chain of tasks, by their mean times. No schedule is shorter.
func (g *Graph) CriticalPath() float64 { return slices.Max(append(g.pathsAhead(), 0)).Seconds() }

// criticalSteps maps each node of the critical path to the next, and the last to nil.
func (g *Graph) criticalSteps(edges [][]edge) map[*node]*node {
	ahead, steps := g.pathsAhead(), map[*node]*node{}
	if g.Len() == 0 {
		return steps
	}
	for n := g.nodes[slices.Index(ahead, slices.Max(ahead))]; n != nil; n = steps[n] {
		steps[n] = nil
		for _, e := range edges[n.index] {
			if _, passed := steps[e.to]; !passed && ahead[e.to.index] == ahead[n.index]-n.time.mean() {
				steps[n] = e.to
				break
			}
		}
	}
	return steps
}

// WriteDOT draws the graph for Graphviz, with its critical path in red. Tasks
// are ellipses, target regions boxes and waits points; events are dashed.
func (g *Graph) WriteDOT(w io.Writer) error {
	const red = ", color=red, penwidth=2"
	var b strings.Builder
	edges := g.edges()
	steps := g.criticalSteps(edges)
	title := fmt.Sprintf("%s: critical path %.3f µs", g.name, 1e6*g.CriticalPath())
	fmt.Fprintf(&b, "digraph %s {\n\tlabel=%s\n", quoteDOT(g.name), quoteDOT(title))
	for _, n := range g.nodes {
		fmt.Fprintf(&b, "\tn%d [%s", n.index, n.attributes(g.source))
		if _, critical := steps[n]; critical {
			b.WriteString(red)
		}
		b.WriteString("]\n")
		for _, e := range edges[n.index] {
			style := "style=solid"
			if e.event != nil {
				style = "style=dashed, label=" + quoteDOT(e.event.name)
			}
			if steps[n] == e.to {
				style += red
			}
			fmt.Fprintf(&b, "\tn%d -> n%d [%s]\n", n.index, e.to.index, style)
		}
	}
	_, err := io.WriteString(w, b.String()+"}\n")
	return err
}

func (n *node) attributes(source cg.Source) string {
	if n.Body == nil {
		return "shape=point"
	}
	label, shape := fmt.Sprintf("%s\n%.3f µs", n.label(source), 1e6*n.time.mean().Seconds()), "ellipse"
	for _, e := range n.Attach {
		label += "\nafter " + e.name
	}
	if n.Whole {
		shape = "box"
	}
	return fmt.Sprintf("shape=%s, label=%s", shape, quoteDOT(label))
}

func (s *Spec) label(source cg.Source) string {
	if s.Name != "" {
		return s.Name
	}
	at := source.Locate(s.Site)
	return fmt.Sprintf("%s:%d", path.Base(at.File), at.Line)
}

func quoteDOT(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;").Replace(text) + `"`
}
