package profile

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// mostUses is how many uses of LDM a record names.
const mostUses = 12

// Part is the profile of a kernel or a serial part.
type Part struct {
	name   string
	at     finding.Position
	mpe    *Node
	groups []*group
}

// group is what one core group did in a part.
type group struct {
	root *Node
	ran  bool
	load []engine.Time // by CPE
	peak int64
	uses []record.LDMUse // at the peak
}

// NewPart returns a part that has cost nothing yet.
func (p *Profile) NewPart(name string, at finding.Position) *Part {
	part := &Part{name: name, at: at, mpe: newTree()}
	for _, g := range p.machine.Groups {
		part.groups = append(part.groups, &group{root: newTree(), load: make([]engine.Time, len(g.CPEs))})
	}
	return part
}

func (p *Part) group(core *cg.Core) *group { return p.groups[core.Group().ID] }

func (p *Part) eachNode(visit func(*Node)) {
	p.mpe.each(visit)
	for _, g := range p.groups {
		g.root.each(visit)
	}
}

// Outside is the part that holds all that lies in no other.
func (p *Profile) Outside() *Part { return p.outside }

// OnMPE lists the part's stacks on the MPE, each after its parent.
func (p *Part) OnMPE() []*Node { return p.mpe.tree.nodes }

// OnCPEs is OnMPE for each group's CPEs in turn.
func (p *Part) OnCPEs() (nodes []*Node) {
	for _, g := range p.groups {
		nodes = append(nodes, g.root.tree.nodes...)
	}
	return nodes
}

// CPEs counts those that have run the part.
func (p *Part) CPEs() (n int) {
	for _, g := range p.groups {
		if g.ran {
			n += len(g.load)
		}
	}
	return n
}

func (g *group) finished(cpe int, work cg.Usage) {
	g.ran = g.ran || work != (cg.Usage{})
	g.load[cpe] += work.Compute + work.Memory + work.Transfer
}

func (g *group) notePeakLDM(pad *ldm.Pad) {
	if used := pad.Used(); used > g.peak {
		g.peak, g.uses = used, g.uses[:0]
		for name, bytes := range pad.Uses {
			g.uses = append(g.uses, record.LDMUse{Name: name, Bytes: bytes})
		}
	}
}

// Load is the seconds that each CPE worked, or nil if none did.
func (p *Part) Load() (load []float64) {
	if p.CPEs() == 0 {
		return nil
	}
	for _, g := range p.groups {
		for _, t := range g.load {
			load = append(load, t.Seconds())
		}
	}
	return load
}

// LDM is what the fullest CPE held, summed by name, the largest first.
func (p *Part) LDM() (uses []record.LDMUse) {
	index := map[string]int{}
	for _, use := range slices.MaxFunc(p.groups, func(a, b *group) int { return cmp.Compare(a.peak, b.peak) }).uses {
		name := cmp.Or(use.Name, "heap")
		if i, known := index[name]; known {
			uses[i].Bytes += use.Bytes
		} else if use.Bytes > 0 {
			index[name], uses = len(uses), append(uses, record.LDMUse{Name: name, Bytes: use.Bytes})
		}
	}
	slices.SortStableFunc(uses, func(a, b record.LDMUse) int { return cmp.Compare(b.Bytes, a.Bytes) })
	if len(uses) <= mostUses {
		return uses
	}
	others := record.LDMUse{Name: "(others)"}
	for _, use := range uses[mostUses-1:] {
		others.Bytes += use.Bytes
	}
	return append(uses[:mostUses-1], others)
}
