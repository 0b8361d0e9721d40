package report

import (
	"fmt"

	"github.com/swrun/swrun/record"
)

const mostInfluences = 5

func between(i record.Interval) string { return times(i.Low) + " to " + times(i.High) }

func seeRange(r *record.Record) string {
	if r.Speedup == 0 {
		return ""
	}
	return " Try --range."
}

// intervals shows every speedup over the plausible values of the assumed parameters.
func (p *page) intervals(r *record.Record) {
	if r.Range == nil {
		return
	}
	var t table
	t.add("Over the assumed parameters' ranges", "Speedup", "Least", "Most")
	t.add("Whole program", times(r.Speedup), times(r.Range.Speedup.Low), times(r.Range.Speedup.High))
	for _, k := range longestFirst(r.Kernels, func(k record.Kernel) float64 { return k.BaselineSeconds }) {
		if k.SpeedupRange != nil {
			t.add(k.Name, times(k.Speedup), times(k.SpeedupRange.Low), times(k.SpeedupRange.High))
		}
	}
	p.gap()
	p.table(t)
	p.gap()
	influences := r.Range.Parameters
	if len(influences) == 0 {
		p.printf("No assumed parameter moves the whole speedup.")
		p.gap()
		return
	}
	p.printf("The parameter that matters most is %s.", influences[0].Key)
	t = table{}
	t.add("Parameter, varied alone", "Plausible values", "Whole speedup")
	for _, in := range influences[:min(len(influences), mostInfluences)] {
		t.add(in.Key, fmt.Sprintf("%g to %g", in.Values.Low, in.Values.High), between(in.Speedup))
	}
	p.gap()
	p.table(t)
	p.gap()
}
