package report

import (
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

const (
	// openRows is how many rows of a table show before the reader asks for more.
	openRows = 10
	// openRanks is the same for ranks: those of four chips.
	openRanks = 24
	// mostChips is how many kernels get a heat map.
	mostChips = 40
)

// partRow is a kernel or serial part, with a bar as long as its time.
type partRow struct {
	record.Kernel
	Core   string
	OfRun  float64
	Bar    []segment
	Folded bool
	// Lines is the index of the panel with its lines, or 0.
	Lines int
}

type segment struct {
	Class, Name, Figure string
	Share               float64
}

// parts is the kernels and all that is left on the MPE, the longest first. What
// lies in no named part is split by routine, where the profile tells.
func parts(r *record.Record) (rows []partRow) {
	for _, k := range r.Kernels {
		rows = append(rows, partRow{Kernel: k, Core: record.CPE})
	}
	left, _ := splitOnMPE(r, r.Seconds, elapsed, math.MaxInt)
	for _, k := range left {
		rows = append(rows, partRow{Kernel: k, Core: record.MPE})
	}
	slices.SortStableFunc(rows, func(a, b partRow) int { return longer(a.Seconds, b.Seconds) })
	return rows
}

func partRows(r *record.Record) []partRow {
	if r.Seconds == 0 {
		return nil
	}
	rows := parts(r)
	for i := range rows {
		row, c := &rows[i], rows[i].Causes
		row.OfRun, row.Folded = row.Seconds/r.Seconds, i >= openRows
		if row.Name == theRest {
			row.Share = restShare(rows)
		}
		add := func(class, name string, seconds float64) {
			if seconds > 0 {
				row.Bar = append(row.Bar, segment{
					class, name, Percent(seconds / row.Seconds), seconds / rows[0].Seconds,
				})
			}
		}
		add("compute", "compute", c.Compute)
		add("memory", "memory", c.Memory)
		add("transfer", "DMA and RMA", c.Transfer)
		add("waiting", "waiting", c.Waiting)
		add("launch", "launch", c.Launch)
		if row.Bar == nil {
			add("other", "in no kernel", row.Seconds)
		}
	}
	return rows
}

// restShare is the share that no named part has.
func restShare(rows []partRow) float64 {
	rest := 1.0
	for _, row := range rows {
		rest -= row.Share
	}
	return max(0, rest)
}

// rankRow is an MPI rank, with a bar as long as its time.
type rankRow struct {
	record.Rank
	Busy   float64
	Bar    []segment
	Folded bool
}

func rankRows(r *record.Record) (rows []rankRow) {
	for i, rank := range r.MPI.Ranks {
		row := rankRow{Rank: rank, Busy: max(0, records.Busy(rank)), Folded: i >= openRanks}
		add := func(class, name string, seconds float64) {
			row.Bar = append(row.Bar, segment{class, name, Duration(seconds), ratio(seconds, r.Seconds)})
		}
		add("compute", "busy", row.Busy)
		add("transfer", "communication", rank.Communication)
		add("waiting", "waiting", rank.Waiting)
		rows = append(rows, row)
	}
	return rows
}

// chipView is how one kernel used the CPEs.
type chipView struct {
	Name, Balance, Budget string
	Groups                [][]cpeCell
	LDM                   []segment
}

type cpeCell struct {
	Tip, Figure string // empty for a CPE that is not in use
	Colour      template.CSS
}

func chipViews(r *record.Record) (views []chipView) {
	if r.Settings == nil || r.Settings.CPEs < 1 || r.Peaks == nil {
		return nil
	}
	for _, k := range longestFirst(r.Kernels, elapsed) {
		if len(k.Load) == 0 || len(views) == mostChips {
			continue
		}
		v := chipView{
			Name:    k.Name,
			Balance: fmt.Sprintf("The slowest works %s as long as the average.", times(imbalance(k.Load))),
			Budget:  fmt.Sprintf("%s of %s", size(ldmUsed(k)), size(r.Peaks.LDMBytes)),
		}
		for load := range slices.Chunk(k.Load, min(r.Settings.CPEs, chip.CPEs)) {
			v.Groups = append(v.Groups, heatMap(load, slices.Max(k.Load)))
		}
		for i, use := range k.LDM {
			v.LDM = append(v.LDM, segment{
				fmt.Sprint("use", i%6), use.Name, size(use.Bytes), ratio(float64(use.Bytes), float64(r.Peaks.LDMBytes)),
			})
		}
		views = append(views, v)
	}
	return views
}

// heatMap shades from zero, so that an even load looks even.
func heatMap(load []float64, most float64) []cpeCell {
	cells := make([]cpeCell, chip.CPEs)
	for cpe, seconds := range load {
		share, ink := ratio(seconds, most), "#123"
		if share > 0.7 {
			ink = "#fff"
		}
		cells[cpe] = cpeCell{
			Tip: fmt.Sprintf("CPE %d: %s", cpe, Duration(seconds)), Figure: fmt.Sprintf("%.0f", 100*share),
			Colour: template.CSS(fmt.Sprintf("background:hsl(203 70%% %.0f%%);color:%s", 96-62*share*share, ink)),
		}
	}
	return cells
}
