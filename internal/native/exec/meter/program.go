// Package meter prices compiled programs. The GCC plugin describes each site
// of a program and makes it write a trace; this package turns the descriptions
// into costs, and meters the trace on the simulated cores.
package meter

import (
	"strconv"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/serial"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// Program is the metering of one loaded program. Its cores take turns on one goroutine.
type Program struct {
	// Prefetches, if set, says whether the MPE now prefetches as at -O3, however the code was built.
	Prefetches func() bool
	// Objects must be set before the first trace is drained, and so must Look, which reads a word for a poll.
	Look    func(host uint64, size int64) [16]byte
	Objects Objects
	bounded []*bounds // those that remember an object

	cursor *cursor
	traces [1 + layout.MaxCPEs]*trace
	sites  map[uint64]*site // by the address of their descriptions
	met    []*site          // in the order of their first runs
	recent [1 << recentBits]*site

	functions map[string]*profile.Function
	byFrame   map[record.Frame][]*site

	bodies [2][bodies]pipeline.Cost // on a CPE and on the MPE

	reuser
	libraries

	audited bool
	spawned bool
	standIn *serial.StandIn

	places   []place // a memory.Site is an index in here
	placeIDs map[place]memory.Site
	origins  map[memory.Site]*origin
	stored   map[storedVariable]bool
	lanes    laneCheck
}

const recentBits = 12

// cursor is the glue's swrun_trace.
type cursor struct{ next, limit uint64 }

// place is where an access is, and what it is to.
type place struct {
	finding.Position
	variable string
	width    int64  // of a vector
	owner    string // the function, since a directive's line has code in several
}

// NewProgram starts metering the program whose swrun_trace is at that address.
func NewProgram(trace uint64) *Program {
	p := &Program{
		cursor: at[cursor](trace), sites: map[uint64]*site{},
		places: []place{{}}, placeIDs: map[place]memory.Site{{}: 0}, origins: map[memory.Site]*origin{},
		stored: map[storedVariable]bool{},
	}
	p.functions = map[string]*profile.Function{}
	p.byFrame = map[record.Frame][]*site{}
	nowhere := &site{}
	for i := range p.recent {
		p.recent[i] = nowhere
	}
	return p
}

// Locate turns a site into a file and line.
func (p *Program) Locate(s memory.Site) finding.Position { return p.places[s].Position }

// Name is the variable that the site accesses, in quotes, or "" if the compiler did not know.
func (p *Program) Name(s memory.Site, _ memory.Addr) string {
	if name := p.places[s].variable; name != "" {
		return strconv.Quote(name)
	}
	return ""
}

// Width is the size of the vector that the site loads or stores, or 0.
func (p *Program) Width(s memory.Site) int64 { return p.places[s].width }

func (p *Program) intern(at place) memory.Site {
	id, ok := p.placeIDs[at]
	if !ok {
		id = memory.Site(len(p.places))
		p.places, p.placeIDs[at] = append(p.places, at), id
	}
	return id
}

// slot is where the site with that description is kept while it is in use.
func (p *Program) slot(description uint64) **site {
	return &p.recent[description*0x9e3779b97f4a7c15>>(64-recentBits)]
}

// find reads a site when it first runs, so a large program pays only for what it uses.
func (p *Program) find(description uint64) (*site, error) {
	if s := *p.slot(description); s.key == description {
		return s, nil
	}
	s := p.sites[description]
	if s == nil {
		var err error
		s, err = p.readSite(description)
		if err != nil {
			return nil, err
		}
		p.sites[description], p.met = s, append(p.met, s)
		p.index(s)
	}
	*p.slot(description) = s
	return s, nil
}
