package meter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

const (
	mostHotLoops = 12
	// hotShare is the least share of all loops' cycles that makes a loop hot.
	hotShare = 0.01
)

// Describe adds the hot loops and the libraries to a record.
func (p *Program) Describe(r *record.Record) {
	r.Loops = p.hotLoops()
	p.describeLibraries(r)
	p.describeDate(r)
}

func (p *Program) hotLoops() []record.Loop {
	var loops []record.Loop
	var total float64
	index := map[record.Loop]int{} // the compiler may have made several copies of a loop
	for _, s := range p.met {
		for side, f := range s.costs {
			if f == nil || f.trips == 0 {
				continue
			}
			core := [...]string{cpeSide: "CPE", mpeSide: "MPE"}[side]
			key := record.Loop{File: s.File, Line: s.Line, Core: core, Lanes: f.Lanes()}
			i, ok := index[key]
			if !ok {
				i, index[key], loops = len(loops), len(loops), append(loops, key)
				loops[i].Function, _, _ = strings.Cut(s.Function, ".")
			}
			loops[i].Trips += f.trips
			loops[i].Cycles += f.cycles / cycleParts
			total += float64(f.cycles) / cycleParts
		}
	}
	loops = slices.DeleteFunc(loops, func(l record.Loop) bool { return float64(l.Cycles) < hotShare*total })
	slices.SortStableFunc(loops, func(a, b record.Loop) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return loops[:min(len(loops), mostHotLoops)]
}
