package profile

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
)

// Outcome is what one call added to the profile of a part. An audit's notes are not in it.
type Outcome struct {
	part  *Part
	costs []nodeCost
	load  [][]engine.Time // by group and CPE
}

type nodeCost struct {
	node         *Node
	usage        cg.Usage
	loops, trips int64
}

// Record runs one call of the part, and returns what it added.
func (p *Part) Record(call func()) *Outcome {
	before := map[*Node]cg.Counters{}
	p.eachNode(func(n *Node) { before[n] = n.Counters })
	o := &Outcome{part: p}
	for _, g := range p.groups {
		o.load = append(o.load, slices.Clone(g.load))
	}
	call()
	p.eachNode(func(n *Node) {
		was := before[n]
		cost := nodeCost{node: n, loops: n.Loops - was.Loops, trips: n.Trips - was.Trips}
		cost.usage.Add(n.Usage, was.Usage)
		if cost != (nodeCost{node: n}) {
			o.costs = append(o.costs, cost)
		}
	})
	for i, g := range p.groups {
		for cpe, load := range g.load {
			o.load[i][cpe] = load - o.load[i][cpe]
		}
	}
	return o
}

// Apply adds the same to the part again.
func (o *Outcome) Apply() {
	for _, cost := range o.costs {
		cost.node.Add(cost.usage, cg.Usage{})
		cost.node.Loops += cost.loops
		cost.node.Trips += cost.trips
	}
	for i, g := range o.part.groups {
		for cpe, load := range o.load[i] {
			g.load[cpe] += load
		}
	}
}
