// Package profile watches a machine, and learns what each call stack costs, how
// evenly each kernel loads the CPEs, and how much LDM it takes.
//
// A core adds all that it spends to its cg.Counters. The front ends keep that pointed
// at a Node of a call tree, of which each part of the program has one for the
// MPE and one for each core group, so that no two host threads share a node.
package profile

import (
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Profile is the observer of one machine.
type Profile struct {
	machine *cg.Machine
	views   []View // the MPE's, then by group and CPE
	// outside is all that lies in no other part.
	current, outside *Part
}

// View is one core's place in the profile.
type View struct {
	// Root is the tree that the core's work belongs in. It is nil on a CPE between kernels.
	Root *Node

	before cg.Usage // when the kernel began
	part   *Part
	idle   *cg.Counters
}

// Watch starts the profile of a machine that has not run yet.
func Watch(m *cg.Machine) *Profile {
	p := &Profile{machine: m, views: make([]View, 1+len(m.Groups)*chip.CPEs)}
	p.outside = p.NewPart("", finding.Position{})
	p.Leave()
	for core := range m.Cores {
		if v := p.View(core); !core.IsMPE() {
			v.idle, core.LDM.Grew = core.Counters, func() { v.notePeakLDM(core) }
		}
	}
	m.Observers = append(m.Observers, p)
	return p
}

// View returns a core's view.
func (p *Profile) View(core *cg.Core) *View {
	return &p.views[core.Group().ID*chip.CPEs+core.ID-finding.MPE]
}

// Enter books the MPE's work, and the kernels that it launches, to a part until Leave.
func (p *Profile) Enter(part *Part) {
	p.current = part
	p.View(p.machine.MPE).Root, p.machine.MPE.Counters = part.mpe, &part.mpe.Counters
}

// Leave undoes Enter.
func (p *Profile) Leave() { p.Enter(p.outside) }

// KernelRoot is the Root that a CPE would get if it began a kernel now.
func (p *Profile) KernelRoot(core *cg.Core) *Node { return p.current.group(core).root }

// Observe follows the CPEs into and out of their kernels.
func (p *Profile) Observe(core *cg.Core, e cg.Event) {
	if e.Kind > cg.Ends || core.IsMPE() {
		return
	}
	v := p.View(core)
	if e.Kind == cg.Begins {
		v.part, v.before = p.current, core.Usage
		v.Root = p.KernelRoot(core)
		core.Counters = &v.Root.Counters
		v.notePeakLDM(core)
		return
	}
	if v.part == nil { // the end of a resident loop
		return
	}
	var work cg.Usage
	work.Add(core.Usage, v.before)
	v.part.group(core).finished(core.ID, work)
	v.Root, v.part, core.Counters = nil, nil, v.idle
}

func (v *View) notePeakLDM(core *cg.Core) {
	if v.part != nil {
		v.part.group(core).notePeakLDM(core.LDM)
	}
}

// Keep marks the costs outside all parts as those to which Rewind returns. At first these are zero.
func (p *Profile) Keep() { p.outside.eachNode(func(n *Node) { n.kept = copyOf(n.Counters) }) }

// Rewind forgets what has been spent outside all parts since Keep.
func (p *Profile) Rewind() { p.outside.eachNode(func(n *Node) { n.Counters = copyOf(n.kept) }) }

func copyOf(counters cg.Counters) cg.Counters {
	counters.Audit = counters.Audit.Clone()
	return counters
}
