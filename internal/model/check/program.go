package check

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// Compiled is a Source that also has a compiler's knowledge of the program.
type Compiled interface {
	Use(memory.Site) Use
	Storage(memory.Addr) Storage
	// HoldsOneLDMAddress reports whether several CPEs have stored an LDM address in a word, and all the same one.
	HoldsOneLDMAddress(memory.Addr) bool
}

// Use is what the compiler knows of an access.
type Use struct {
	Variable string
	// Directive is the parallel construct in which it is written. If there is none, Function is where.
	Directive finding.Position
	Function  string
	// Clause would stop the directive's threads from sharing the variable: "private", "lastprivate", the
	// operator of a reduction, or "atomic" for an update of elements that the data chooses.
	Clause string
	// Value is the same for two stores that are sure to store the same on every core, and otherwise "".
	Value string
}

// SIMDIndex is the Value of the store that a compiler makes of a simd loop's index, after the loop.
const SIMDIndex = "index"

// Storage is the kind of memory at an address.
type Storage uint8

// The kinds of storage.
const (
	Global  Storage = iota // or any other that is there before the launch
	Heap                   // which a thread may have allocated for itself
	Stack                  // of a CPE
	Private                // to a thread
)

func (m *Monitor) use(site memory.Site) Use {
	if m.compiled == nil || site == 0 {
		return Use{}
	}
	return m.compiled.Use(site)
}

// Stores notes a value that a site stores, for a front end that has no Use.
func (c *Core) Stores(site memory.Site, value float64) {
	c.group.stored[site] = append(c.group.stored[site], value)
}

// valueAt is the Value of a site's Use. The groups must not be running apart.
func (m *Monitor) valueAt(site memory.Site) string {
	var values []float64
	for _, g := range m.groups {
		values = append(values, g.stored[site]...)
	}
	if len(slices.Compact(values)) == 1 {
		return fmt.Sprint(values[0])
	}
	return m.use(site).Value
}

func (m *Monitor) storage(addr memory.Addr) Storage {
	switch {
	case m.compiled != nil:
		return m.compiled.Storage(addr)
	case m.setup.Memory.Find(addr) == nil:
		return Private
	}
	return Global
}

// isPrivate reports whether tasks, or else teams, may take turns at an address without sharing it.
func (m *Monitor) isPrivate(addr memory.Addr, teams bool) bool {
	storage := m.storage(addr)
	return storage == Private || teams && storage == Stack
}
