package port

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// hot is the part of the ported run from which a loop that was left is reported.
const hot = 0.02

func shorter(a, b *nest) int { return cmp.Compare(a.seconds, b.seconds) }

// record is the best trial's, with what was done and what was left.
func (p *porter) record(best *trial) *record.Record {
	r, serial := new(*best.record), p.serial.Record
	r.Advice, r.Port, r.Porting = nil, slices.Clone(serial.Port), &record.Porting{Trials: p.trials}
	if p.Sources != nil {
		r.Settings.Flags = driver.SourceFlags
	}
	r.BaselineSeconds, r.Speedup = serial.Seconds, 1
	if len(best.plan) > 0 {
		p.addRegions(r, best)
	}
	r.Porting.Patch = records.Text(string(best.patch.Diff()))
	for _, c := range best.patch {
		r.Porting.Files = append(r.Porting.Files, c.shown)
		if !filepath.IsLocal(c.shown) {
			r.Warnings = append(r.Warnings,
				c.shown+" lies outside the working folder, where patch does not go: use --write.")
		}
	}
	for name, u := range p.project.units { // the runs have read the user's own files
		if text, edited := best.patch.texts()[u.path]; edited && r.Sources[name] != "" {
			r.Sources[name] = records.Text(text)
		} else if u.origin != nil {
			delete(r.Sources, name)
		}
	}
	p.addLeft(r, best.plan)
	return r
}

func (p *porter) addRegions(r *record.Record, best *trial) {
	serial := p.serial.Record
	r.Speedup = serial.Seconds / r.Seconds
	if was, is := serial.Steady, r.Steady; was != nil && is != nil && was.Steps == is.Steps && is.Seconds > 0 {
		is.BaselineSeconds, is.Speedup = was.Seconds, was.Seconds/is.Seconds
	}
	for i, region := range best.plan {
		before, _ := region.seconds()
		r.Porting.Regions = append(r.Porting.Regions, record.PortedRegion{
			Place: region[0].shown, Routine: region[0].verdict.Routine, Loops: len(region),
			BaselineSeconds: before, Seconds: best.seconds[i],
		})
		if at := slices.Index(best.kernels, i); at >= 0 {
			k := &r.Kernels[at]
			k.BaselineSeconds, k.Share, k.Speedup = before, before/serial.Seconds, before/best.seconds[i]
		}
		for _, c := range region {
			r.Port[c.verdict.ID-1].Ported = true
			r.Porting.StepShare = min(1, r.Porting.StepShare+p.stepShare(c.nest))
			if u := p.project.unit(c.verdict.File); u.origin == nil && u.file.HasConditionals(c.site) {
				r.Warnings = append(r.Warnings, fmt.Sprintf("The loop at %s:%d holds #if lines, "+
					"and its clauses suit only the code that this build compiles.", c.shown.File, c.shown.Line))
			}
		}
	}
	slices.SortStableFunc(r.Porting.Regions, func(a, b record.PortedRegion) int {
		return cmp.Compare(b.BaselineSeconds, a.BaselineSeconds)
	})
	if p.serial.IsSilent() {
		r.Warnings = append(r.Warnings, "The program prints and writes nothing, so only its exit status was compared.")
	}
}

func (p *porter) isTimeLoop(n *nest) bool {
	steps := p.serial.Record.Steady
	return steps != nil && n.verdict.File == steps.File && n.verdict.Line == steps.Line
}

// stepShare is a loop's part of a time step. Its verdict's share counts what follows the steps too.
func (p *porter) stepShare(n *nest) float64 {
	if i := slices.IndexFunc(n.around, p.isTimeLoop); i >= 0 && n.around[i].verdict.Share > 0 {
		return n.verdict.Share / n.around[i].verdict.Share
	}
	if p.isTimeLoop(n) || !slices.ContainsFunc(p.nests, p.isTimeLoop) {
		return n.verdict.Share
	}
	return 0
}

// addLeft lists the hot loops whose time is their own, and not that of loops inside them that are listed or ported.
func (p *porter) addLeft(r *record.Record, ported plan) {
	offloaded, saved := map[*nest]bool{}, map[*nest]float64{}
	for _, c := range slices.Concat(ported...) {
		offloaded[c.nest] = true
		for _, outer := range c.around {
			saved[outer] += c.seconds - c.bestSeconds
		}
	}
	listed := map[*nest]bool{}
	for _, n := range p.nests {
		v := n.verdict
		isTimeLoop := p.isTimeLoop(n) && v.Verdict == record.Carried && len(n.inner) > 0
		isTold := func(outer *nest) bool {
			return offloaded[outer] || listed[outer] && outer.verdict.Routine == v.Routine &&
				(outer.verdict.Verdict == v.Verdict || n.bestSeconds == 0 && n.remedy == moreWork)
		}
		seconds := n.seconds - saved[n]
		mayBeBetter := saved[n] == 0 || v.Verdict == record.Unproved // than the loops in it that are ported
		if n.obstacle == "" || seconds < hot*r.Seconds || offloaded[n] || !mayBeBetter || isTimeLoop ||
			slices.ContainsFunc(n.around, isTold) {
			continue
		}
		listed[n] = true
		if slices.ContainsFunc(r.Porting.Left, func(l record.LeftLoop) bool { return l.Place == n.shown }) {
			continue
		}
		r.Porting.Left = append(r.Porting.Left, record.LeftLoop{
			Place: n.shown, Routine: v.Routine, Seconds: seconds, Obstacle: n.obstacle, Remedy: n.remedy,
		})
	}
	slices.SortStableFunc(r.Porting.Left, func(a, b record.LeftLoop) int { return cmp.Compare(b.Seconds, a.Seconds) })
}
