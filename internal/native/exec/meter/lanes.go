package meter

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/trips"
	"github.com/swrun/swrun/internal/native/exec/layout"
)

// A simd loop runs each statement for several trips before the next statement.
// So it is wrong if a trip depends on what an earlier one does further down the body.

// ldmForLanes is where the record of a simd loop has the core's LDM. The host has nothing there.
var ldmForLanes = memory.Addr(layout.Runtime().Start - layout.MainBase)

// laneCheck is the check of all simd loops, one record at a time.
type laneCheck struct {
	record *trips.Loop
	// series is what it searches, and found the first wrong dependence. The sites of the record are places in series.
	found  *trips.Dependence
	series []trips.Access
}

// simdState is what the check knows of one loop.
type simdState struct {
	body     []access // in their order, less those that each trip has to itself
	reported bool
	// cleared is the latest series of streams that was in order.
	cleared []trips.Access
	trips   int
}

func (t *trace) checkLanes(s *site, words []uint64) {
	n, p := int(words[tripsWord]), t.program
	if n < 2 || s.simd.reported {
		return
	}
	if len(s.Forwarded) > 0 {
		load, store := s.Forwarded[0], s.Forwarded[1]
		t.reportLanes(s, trips.Dependence{
			Kind: trips.Flow, Later: p.intern(place{Position: load.Position, variable: load.Variable}),
			Earlier: p.intern(place{Position: store.Position, variable: store.Variable}),
		}, true)
		return
	}
	if s.simd.body == nil {
		s.simd.body = p.lanesBody(s)
	}
	series := t.seriesOf(s, s.simd.body, words, t.placeForLanes)
	if n <= s.simd.trips && movedTogether(s.simd.cleared, series) {
		return
	}
	reach := min(n, cmp.Or(s.Safelen, n))
	lanes := min(reach, t.core.Pipeline.Core.VectorLanes)
	if d := p.lanes.search(series, n, reach); d != nil {
		near := p.lanes.search(series, n, lanes)
		t.reportLanes(s, *cmp.Or(near, d), near != nil)
		return
	}
	s.simd.cleared, s.simd.trips = append(s.simd.cleared[:0], series...), n
}

func (t *trace) reportLanes(s *site, d trips.Dependence, near bool) {
	s.simd.reported = near
	t.runner.Check.ReportLanes(d, cmp.Or(t.program.Name(d.Later, 0), "memory"), near)
}

func (p *Program) lanesBody(s *site) []access {
	body := []access{}
	for i, a := range p.accessesOf(s, false) {
		if !s.Accesses[i].Own {
			body = append(body, a)
		}
	}
	return body
}

func (t *trace) placeForLanes(host uint64) (memory.Addr, bool) {
	if t.ldm.Holds(host) {
		return ldmForLanes + memory.Addr(layout.LDMOffset(host)), true
	}
	return memory.Addr(host - layout.MainBase), layout.Main().Holds(host)
}

// movedTogether reports whether two series of streams differ only by one shift.
func movedTogether(old, series []trips.Access) bool {
	return slices.EqualFunc(old, series, func(a, b trips.Access) bool {
		return a.Uneven == nil && a.Site == b.Site && a.Stride == b.Stride && a.Skipped == b.Skipped &&
			a.Addr-old[0].Addr == b.Addr-series[0].Addr
	})
}

// search looks for a wrong dependence within each run of that many trips.
func (l *laneCheck) search(series []trips.Access, n, reach int) *trips.Dependence {
	if l.record == nil {
		l.record = trips.NewLoop(new(trips.Screen), l.judge)
	}
	if l.record.Apart(n, series) {
		return nil
	}
	l.found, l.series = nil, series
	for trip := 0; trip < n && l.found == nil; trip++ {
		for i := range series {
			if f, made := series[i].At(trip); made {
				l.record.Touch(int64(trip), memory.Site(i), f, series[i].Write)
			}
		}
		if (trip+1)%reach == 0 {
			l.record.End()
		}
	}
	l.record.End()
	return l.found
}

// judge passes over a scalar that every trip sets, which compilers give each lane a copy of.
func (l *laneCheck) judge(d trips.Dependence) {
	earlier, later := &l.series[d.Earlier], &l.series[d.Later]
	still := func(a *trips.Access) bool { return a.Uneven == nil && a.Stride == 0 }
	if l.found == nil && d.Later <= d.Earlier && (!still(earlier) || !still(later)) {
		d.Earlier, d.Later = earlier.Site, later.Site
		l.found = &d
	}
}
