package cg

import (
	"slices"
	"sort"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Outcome is what a launch did to the machine, as a difference that can be applied again.
//
// CPEs start a launch with empty caches and an idle controller. So a launch that makes the same
// accesses and requests, while the MPE only waits, has the same outcome whenever it runs.
type Outcome struct {
	Elapsed engine.Time
	// Usage is what each core spent, in the order of Machine.Cores.
	Usage []Usage
	// Written is the main memory that was written, in address order.
	Written []memory.Footprint

	traffic []traffic // by group
}

// traffic is what a group has asked of main memory.
type traffic struct {
	served []engine.Time // by home
	bytes  int64
}

// Record runs launch on the MPE, and returns its outcome. The MPE must only wait for the CPEs meanwhile.
func (m *Machine) Record(launch func()) *Outcome {
	before := m.totals()
	m.recording = before
	launch()
	m.recording = nil
	o := m.totals()
	o.Elapsed -= before.Elapsed
	o.Written = before.Written
	for i, after := range o.Usage {
		o.Usage[i] = Usage{}
		o.Usage[i].Add(after, before.Usage[i])
	}
	for i := range o.traffic {
		o.traffic[i].bytes -= before.traffic[i].bytes
		for home, served := range before.traffic[i].served {
			o.traffic[i].served[home] -= served
		}
	}
	return o
}

// totals is the outcome of the whole run so far, but for what it wrote.
func (m *Machine) totals() *Outcome {
	o := &Outcome{Elapsed: m.MPE.Now()}
	for c := range m.Cores {
		o.Usage = append(o.Usage, c.Usage)
	}
	for _, g := range m.Groups {
		o.traffic = append(o.traffic, traffic{slices.Clone(g.controller.Served), g.controller.Bytes})
	}
	return o
}

// Apply has the MPE go on as if the launch had run again. It computes and checks nothing.
func (m *Machine) Apply(o *Outcome) {
	usage := o.Usage
	for c := range m.Cores {
		spent := usage[0]
		if !c.IsMPE() {
			spent.Waiting = 0 // it sleeps meanwhile, and books that when it wakes
		}
		c.Usage.Add(spent, Usage{})
		usage = usage[1:]
	}
	for i, g := range m.Groups {
		g.controller.Bytes += o.traffic[i].bytes
		for home, served := range o.traffic[i].served {
			g.controller.Served[home] += served
		}
	}
	line := m.MPE.caches.l1.LineBytes()
	m.MPE.caches.drop(func(addr memory.Addr) bool { return o.wrote(addr, line) })
	m.MPE.advance(o.Elapsed)
}

func (o *Outcome) wrote(addr memory.Addr, size int64) bool {
	i := sort.Search(len(o.Written), func(i int) bool { return o.Written[i].End() > addr })
	return i < len(o.Written) && o.Written[i].Addr < addr+memory.Addr(size)
}
