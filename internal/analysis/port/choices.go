package port

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

const (
	// evenEnough is the unevenness up to which blocks of trips need no schedule.
	evenEnough = 1.15
	// fullEnough is the part of the CPEs' time that the trips should fill.
	fullEnough = 0.85
	// chunksPerCPE evens the work out, and yet leaves a CPE trips that are neighbours in memory.
	chunksPerCPE = 8
)

// directivesFor lists the directives worth a trial, the likeliest first.
func (p *porter) directivesFor(n *nest) (all []record.DirectiveOptions) {
	v, cpes := n.verdict, float64(p.serial.Record.Settings.CPEs)
	ldm := int64(p.Options.Machine().Chip.LDM.KB-p.serial.Record.Settings.CacheKB) << 10
	add := func(o record.DirectiveOptions) {
		o = v.WithStack(o, ldm)
		o.Collapse = max(o.Collapse, 1)
		if !slices.Contains(all, o) {
			all = append(all, o)
		}
	}
	if n.seen.Threaded() || v.ArrayAssignment {
		add(n.seen.HostOptions())
	}
	if n.seen.InTeam() || v.ArrayAssignment {
		return all
	}
	trips := n.tripsByLevel()
	levels := 1 + slices.IndexFunc(trips, func(t float64) bool { return t >= fullEnough*cpes*math.Ceil(t/cpes) })
	if levels == 0 {
		levels = len(trips)
	}
	if v.Unevenness > evenEnough && trips[0] > cpes {
		chunk := max(1, int(trips[0]/cpes/chunksPerCPE))
		add(record.DirectiveOptions{Schedule: fmt.Sprint("static,", chunk)})
		add(record.DirectiveOptions{Schedule: strings.TrimSuffix(fmt.Sprint("dynamic,", chunk), ",1")})
	}
	add(record.DirectiveOptions{Collapse: levels})
	if levels > 1 && trips[levels-2] >= cpes/4 {
		add(record.DirectiveOptions{Collapse: levels - 1})
	}
	if levels < len(trips) && trips[levels-1] < 2*chunksPerCPE*cpes {
		add(record.DirectiveOptions{Collapse: levels + 1})
	}
	return all
}

// tripsByLevel is how many trips there are to share out, with each number of levels collapsed.
func (n *nest) tripsByLevel() (trips []float64) {
	for level := n; ; {
		trips = append(trips, float64(level.verdict.Trips)/float64(max(n.verdict.Entries, 1)))
		next := slices.IndexFunc(level.inner, func(other *nest) bool { return other.verdict.Outer == level.verdict.ID })
		if next < 0 || len(trips) >= n.verdict.Collapse {
			return trips
		}
		level = level.inner[next]
	}
}
