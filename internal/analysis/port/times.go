package port

import (
	"slices"

	"github.com/swrun/swrun/record"
)

// length is the time of a run, and that of its steps. A short run is mostly set-up,
// beside which a loop of the steps would seem to count for nothing.
type length struct{ whole, steps float64 }

func (n *nest) isSetUp() bool { return n.verdict.Share == 0 }

// partOf is the part of a run that the nest is measured against.
func (n *nest) partOf(run length) float64 {
	if n.isSetUp() {
		return run.whole
	}
	return run.steps
}

// leastGain is the seconds that the nest's directive must save.
func (n *nest) leastGain(run length) float64 {
	if n.isSetUp() {
		return leastSetUpGain * run.whole
	}
	return leastGain * run.steps
}

// lengthOf splits the time of a trial that has passed.
func (p *porter) lengthOf(t *trial) length {
	setUp, kernels := p.setUp(), 0.0
	for i, r := range t.plan {
		if before, _ := r.seconds(); r[0].isSetUp() {
			setUp -= before - t.seconds[i]
		} else {
			kernels += t.seconds[i]
		}
	}
	return length{t.record.Seconds, max(kernels, t.record.Seconds-setUp)}
}

func (p *porter) setUp() float64 {
	if advice := p.serial.Record.Advice; advice != nil {
		return advice.SetUpSeconds
	}
	return 0
}

// shortest is the run in which all loops that are to be tried are shared out perfectly.
func (p *porter) shortest() length {
	r := p.serial.Record
	run := length{r.Seconds, r.Seconds - p.setUp()}
	for _, n := range p.nests {
		if !n.isUntried() || slices.ContainsFunc(n.around, (*nest).isUntried) {
			continue
		}
		saved := n.seconds * (1 - 1/float64(r.Settings.CPEs))
		run.whole -= saved
		if !n.isSetUp() {
			run.steps -= saved
		}
	}
	return run
}

// secondsOnMPE takes the nests' times from a run's profile, since a verdict's share leaves out the set-up.
// lineBefore turns a line of that run's program into one of the program as it is.
func (p *porter) secondsOnMPE(r *record.Record, lineBefore func(file string, line int) int) map[*nest]float64 {
	seconds := map[*nest]float64{}
	if r.Profile == nil {
		return seconds
	}
	byFile := map[string][]*nest{}
	for _, n := range p.nests {
		byFile[n.verdict.File] = append(byFile[n.verdict.File], n)
	}
	within := make([][]*nest, len(r.Profile.Frames))
	for i, frame := range r.Profile.Frames {
		line := lineBefore(frame.File, frame.Line)
		for _, n := range byFile[frame.File] {
			if v := n.verdict; v.Line <= line && line <= max(v.Line, v.LastLine) {
				within[i] = append(within[i], n)
			}
		}
	}
	for _, s := range r.Profile.Samples {
		counted := map[*nest]bool{}
		for _, frame := range s.Stack {
			for _, n := range within[frame] {
				if !counted[n] && s.Kernel == "" {
					seconds[n], counted[n] = seconds[n]+s.Seconds, true
				}
			}
		}
	}
	return seconds
}

// learnPenalties notes what the loops that a trial has left on the MPE lose by the regions around them.
func (p *porter) learnPenalties(t *trial) {
	seconds := p.secondsOnMPE(t.record, func(file string, line int) int { return p.lineBefore(t, file, line) })
	for _, n := range slices.Backward(p.nests) {
		inside := 0.0
		for _, inner := range n.inner {
			inside += inner.penalty / float64(max(1, len(inner.verdict.CalledIn)))
		}
		n.penalty = max(n.penalty, seconds[n]-n.seconds, inside)
	}
}
