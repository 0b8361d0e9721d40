package tasking

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
)

// Graph is tasks and their dependences, recorded once to be run again. A later
// run writes no descriptor, looks up no address and links no task.
type Graph struct {
	name     string
	nodes    []*node
	events   []*Event // that it rearms
	recorded bool
	running  bool
	source   cg.Source

	// While it is recorded, open is the nodes that no wait has followed yet, and last the latest wait.
	open []*node
	last *node
}

// node is a task of a graph or, with no body, a wait.
type node struct {
	*Spec
	index      int
	successors []*node
	grouped    bool // a task group waits for it, and so for its descendants
	time       average
	ahead      engine.Time // as the recording measured it
}

// NewGraph returns a graph that has yet to be recorded.
func NewGraph(name string) *Graph { return &Graph{name: name} }

// Reset is graph_reset: the next EnterGraph records afresh.
func (g *Graph) Reset() { g.recorded = false }

// Recorded reports whether the next EnterGraph would run what is there.
func (g *Graph) Recorded() bool { return g.recorded && !g.running }

// Len is the number of nodes.
func (g *Graph) Len() int { return len(g.nodes) }

// EnterGraph opens a task group that records its tasks in g, or runs those that g
// has recorded. It reports whether the caller has to create them.
func (t *Thread) EnterGraph(g *Graph) (record bool) {
	task := t.enterRuntime()
	if g.running || task.recording != nil {
		t.misuse("begins the graph \""+g.name+"\" while it is running, or inside the recording of another",
			"give each thread a graph of its own, and do not nest graphs")
	}
	g.running = true
	if task.accesses != nil { // a later run could not honour dependences on them
		t.waitForChildren(task)
	}
	task.innermost = &taskGroup{outer: task.innermost, owner: t.worker, order: task.place().OpenGroup()}
	record = !g.recorded
	if record {
		*g = Graph{name: g.name, running: true, recorded: true, source: t.Sim().Machine().Config.Source}
		task.recording = g
	} else {
		t.runAgain(g, task)
	}
	t.leaveRuntime()
	return record
}

// LeaveGraph closes it, and rearms the events that its tasks are attached or detached to.
func (t *Thread) LeaveGraph(g *Graph) {
	t.sync()
	if !g.running || t.worker == nil || t.current().innermost == nil {
		t.misuse("ends the graph \""+g.name+"\", which it has not begun", "")
	}
	task := t.current()
	recorded := task.recording != nil
	task.recording, task.accesses = nil, nil
	t.LeaveGroup()
	t.enterRuntime()
	if recorded {
		for i, ahead := range g.pathsAhead() {
			g.nodes[i].ahead = ahead
		}
		t.pay(cost{instructions: 20 * g.Len()})
	}
	for _, e := range g.events {
		t.Rearm(e)
	}
	t.leaveRuntime()
	g.running = false
}

func (t *Thread) runAgain(g *Graph, parent *Task) {
	written := t.release()
	t.pay(cost{instructions: 20, loads: 1, atomics: 1})
	t.sync()
	tasks := make([]*Task, g.Len())
	for i, n := range g.nodes {
		tasks[i] = parent.child(n.Spec)
		tasks[i].order.Synced()
		tasks[i].node, tasks[i].blockers = n, 0
		tasks[i].before.add(written)
		tasks[i].attachToEvents()
		t.lend(tasks[i])
	}
	var roots []*Task
	for i, n := range g.nodes {
		if tasks[i].blockers == 0 {
			roots = append(roots, tasks[i])
		}
		for _, next := range n.successors {
			tasks[next.index].after(tasks[i])
		}
	}
	for _, task := range roots {
		t.sync()
		t.enqueue(task, t.allocate(task))
	}
}

func (g *Graph) record(task *Task) {
	task.node = g.add(task.spec)
	g.open = append(g.open, task.node)
	for _, e := range append(slices.Clip(task.spec.Attach), task.spec.Detach) {
		if e != nil && !slices.Contains(g.events, e) {
			g.events = append(g.events, e)
		}
	}
}

func (g *Graph) add(s *Spec) *node {
	n := &node{Spec: s, index: len(g.nodes)}
	g.nodes = append(g.nodes, n)
	if g.last != nil {
		g.last.leadTo(n)
	}
	return n
}

// join records a wait for the open nodes from one on. All later nodes follow it.
func (g *Graph) join(from int) {
	if from == len(g.open) {
		return
	}
	g.last = g.add(NewSpec(0, nil, nil))
	for _, n := range g.open[from:] {
		n.leadTo(g.last)
	}
	g.open = g.open[:from]
}

// joinGroup records the end of a task group, which began at that node.
func (g *Graph) joinGroup(first int) {
	for _, n := range g.nodes[first:] {
		n.grouped = true
	}
	from, _ := slices.BinarySearchFunc(g.open, first, func(n *node, index int) int { return n.index - index })
	g.join(from)
}

func (n *node) leadTo(next *node) {
	if last := len(n.successors) - 1; last < 0 || n.successors[last] != next {
		n.successors = append(n.successors, next)
	}
}
