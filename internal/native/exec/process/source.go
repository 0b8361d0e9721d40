package process

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// ownSite marks the sites that are made here, and not by the meter.
const ownSite memory.Site = 1 << 63

// declaredSite, with a variable's address or thread-local offset, is the line that declares it.
const declaredSite = ownSite | 1<<62

// Nowhere is the site of an access whose line is unknown. Unlike one with site 0, it is checked.
const Nowhere = ownSite | 1<<61

type sites struct {
	positions []finding.Position
	known     map[finding.Position]memory.Site
	callers   map[uint64]finding.Position
	calls     map[uint64]memory.Site
}

// Site returns a site for a finding at that place.
func (p *Process) Site(at finding.Position) memory.Site {
	s := &p.sites
	if at.Line > 0 && s.known[at] == 0 {
		s.known[at] = ownSite | memory.Site(len(s.positions))
		s.positions = append(s.positions, at)
	}
	return s.known[at]
}

// caller is the user's line of a return address, if it has one.
func (p *Process) caller(address uint64) finding.Position {
	at, known := p.sites.callers[address]
	if !known {
		at = p.Image.Caller(address)
		p.sites.callers[address] = at
	}
	return at
}

// CallSite is the site of the call that returns to an address.
func (p *Process) CallSite(address uint64) memory.Site {
	site, known := p.sites.calls[address]
	if !known {
		site = p.Site(p.caller(address))
		p.sites.calls[address] = site
	}
	return site
}

func (p *Process) isUsersCall(address uint64) bool { return p.caller(address).Line > 0 }

// Allocation returns the global variable or heap block that holds a host address,
// or nil. A heap block has no name, but the site that allocated it.
func (p *Process) Allocation(addr uint64) *memory.Allocation {
	if v, ok := p.Image.Variable(addr); ok {
		return &memory.Allocation{
			Name: v.Name, Addr: Simulated(v.Start), Bytes: Bytes(v.Start, v.Bytes),
			Site: declaredSite | memory.Site(v.Start),
		}
	}
	h := p.heapOf(addr)
	b, ok := h.findSmall(addr)
	if !ok {
		b, ok = h.find(addr)
	}
	if !ok || b.free {
		return nil
	}
	return &memory.Allocation{
		What: "a block of the heap", Addr: Simulated(b.Start), Bytes: Bytes(b.Start, b.bytes),
		Site: p.Site(cmp.Or(b.at, p.caller(b.caller))),
	}
}

// source is a Process as the machine sees it.
type source Process

func (s *source) Locate(site memory.Site) finding.Position {
	switch {
	case site == 0 || site == Nowhere:
		return finding.Position{}
	case site&declaredSite == declaredSite:
		return s.Image.Declaration(uint64(site &^ declaredSite))
	case site&ownSite != 0:
		return s.sites.positions[site&^ownSite]
	}
	return s.Meter.Locate(site)
}

func (s *source) Here(core *cg.Core) memory.Site {
	if f := s.running[core]; f != nil {
		return (*Process)(s).Site(f.Where())
	}
	return 0
}

func (s *source) Width(site memory.Site) int64 {
	if site&ownSite != 0 {
		return 0
	}
	return s.Meter.Width(site)
}

func (s *source) Name(site memory.Site, addr memory.Addr) string {
	var variable string
	if site&ownSite == 0 {
		variable = s.Meter.Name(site, addr)
	}
	host := uint64(addr) + layout.MainBase
	a := (*Process)(s).Allocation(host)
	switch {
	case a != nil && a.Name != "":
		return cmp.Or(variable, strconv.Quote(a.Name))
	case a != nil && a.Site != 0:
		at := s.Locate(a.Site)
		return fmt.Sprintf("%s (allocated at %s:%d)", cmp.Or(variable, "a block"), at.File, at.Line)
	case layout.MPEStack().Holds(host):
		return cmp.Or(variable, "a variable on the MPE's stack")
	case layout.CPEStacks().Holds(host):
		return cmp.Or(variable, "a variable on a CPE's stack")
	}
	return variable
}
