package port

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/record"
)

// The first four are parts of the ported run or of its steps, which is also what a second port would start from.
const (
	// leastGain is what a directive must save, and leastWholeGain what the patch must.
	leastGain, leastWholeGain = 0.001, 0.02
	// leastSetUpGain is what a directive outside the steps must save, since it gains no more in a longer run.
	leastSetUpGain = 0.01
	// worthTuning is the time from which a kernel gets more than one trial.
	worthTuning = 0.002
	// leastImprovement is the part of a kernel's time that a longer directive must save.
	leastImprovement = 0.01
	// tuningRounds bounds the trials that only look for a better directive.
	tuningRounds = 3
	// poorSpeedup is that below which the loops inside a nest are tried in its place.
	poorSpeedup = 6
)

// choice is a loop with a directive.
type choice struct {
	*nest
	options record.DirectiveOptions
}

func (c choice) isNew() bool { return c.isUntried() && c.untried[0] == c.options }

// region is loops that share one target region, and plan all regions of a patch.
type (
	region []choice
	plan   []region
)

func (r region) seconds() (before, best float64) {
	for _, c := range r {
		before, best = before+c.seconds, best+c.bestSeconds
	}
	return before, best
}

func (a plan) equals(b plan) bool { return slices.EqualFunc(a, b, slices.Equal) }

// search tries all loops at once, judges each by its kernel, and returns the trial of the best plan.
func (p *porter) search(ctx context.Context) (*trial, error) {
	unported := &trial{record: p.serial.Record}
	run := p.lengthOf(unported)
	var passed []*trial
	for round, settled := 1, false; !settled; round++ {
		next := p.choose(run, round <= tuningRounds)
		known := slices.ContainsFunc(passed, func(t *trial) bool { return t.plan.equals(next) })
		hasNew := slices.ContainsFunc(slices.Concat(next...), choice.isNew)
		if len(next) == 0 || known && !hasNew {
			break
		}
		t, err := p.judge(ctx, next)
		if err != nil {
			return nil, err
		}
		if t != nil {
			run, passed, settled = p.lengthOf(t), append(passed, t), !hasNew
			p.learnPenalties(t)
		}
	}
	best, err := p.fastest(ctx, append(passed, unported))
	if err != nil {
		return nil, err
	}
	p.adopt(best)
	best, err = p.shareRegions(ctx, best)
	if err != nil || unported.record.Seconds-best.record.Seconds >= leastWholeGain*p.lengthOf(unported).steps {
		return best, err
	}
	for _, c := range slices.Concat(best.plan...) {
		c.leave("with it offloaded, the whole run gains less than 2%", "")
	}
	return unported, nil
}

// fastest goes by the whole run, since a kernel also costs the MPE and other kernels what their caches held.
// It returns a trial in which each kernel gains.
func (p *porter) fastest(ctx context.Context, passed []*trial) (*trial, error) {
	faster := func(a, b *trial) int { return cmp.Compare(a.record.Seconds, b.record.Seconds) }
	for {
		best := slices.MinFunc(passed, faster)
		var gaining plan
		run := p.lengthOf(best)
		for i, r := range best.plan {
			if r[0].gainAt(best.seconds[i], run) > 0 {
				gaining = append(gaining, r)
			}
		}
		if len(gaining) == len(best.plan) {
			return best, nil
		}
		passed = slices.DeleteFunc(passed, func(t *trial) bool { return t == best })
		if len(gaining) == 0 || slices.ContainsFunc(passed, func(t *trial) bool { return t.plan.equals(gaining) }) {
			continue
		}
		t, err := p.try(ctx, gaining)
		if err != nil {
			return nil, err
		}
		if t.failure == "" {
			passed = append(passed, t)
		}
	}
}

// adopt makes a trial's directives the best ones.
func (p *porter) adopt(t *trial) {
	run := p.lengthOf(t)
	for _, n := range p.nests {
		if n.gain(run) > 0 {
			n.leave("its kernel gains, but the whole run is faster without it", moreWork)
		}
	}
	for i, r := range t.plan {
		r[0].best, r[0].bestSeconds = r[0].options, t.seconds[i]
	}
}

// gain is what the nest's best directive saves, if that is worth a directive.
func (n *nest) gain(run length) float64 { return n.gainAt(n.bestSeconds, run) }

func (n *nest) gainAt(seconds float64, run length) float64 {
	if saved := n.seconds + n.penalty - seconds; seconds > 0 && saved >= n.leastGain(run) {
		return saved
	}
	return 0
}

// choose returns the next plan: of each nest a directive that is yet to be tried, or else the best.
// run is the time of the latest run that was right.
func (p *porter) choose(run length, tune bool) (next plan) {
	// What the loops inside each nest gain, and whether any of them is yet to be tried.
	inside, open := map[*nest]float64{}, map[*nest]bool{}
	for _, n := range slices.Backward(p.nests) {
		if n.bestSeconds > 0 && (!tune || n.bestSeconds < worthTuning*n.partOf(run)) {
			n.untried = nil
		}
		for _, inner := range n.inner {
			inside[n] += max(inner.gain(run), inside[inner]) / float64(max(1, len(inner.verdict.CalledIn)))
			open[n] = open[n] || open[inner] || inner.isUntried()
		}
	}
	chosen := map[*nest]bool{}
	for _, n := range p.nests {
		poor := n.bestSeconds*poorSpeedup > n.seconds && n.bestSeconds >= worthTuning*n.partOf(run)
		switch {
		case slices.ContainsFunc(n.around, func(outer *nest) bool { return chosen[outer] }):
		case n.isUntried():
			next, chosen[n] = append(next, region{{n, n.untried[0]}}), true
		case tune && poor && open[n]:
		case n.gain(run) > 0 && n.gain(run) >= inside[n]:
			next, chosen[n] = append(next, region{{n, n.best}}), true
		case n.bestSeconds > 0 && n.gain(run) == 0: // and those in it would gain less still
			chosen[n] = n.bestSeconds*poorSpeedup < n.seconds
		}
	}
	return next
}

// judge makes a trial and learns from it. It returns nil if that has failed, and then some directive is ruled out.
func (p *porter) judge(ctx context.Context, next plan) (*trial, error) {
	t, err := p.try(ctx, next)
	for err == nil && t.mended {
		t, err = p.try(ctx, next)
	}
	if err != nil {
		return nil, err
	}
	if t.failure == "" {
		t.learn()
		return t, nil
	}
	if t.othersAreRight {
		t.learn()
	}
	suspects := slices.DeleteFunc(slices.Clone(next), func(r region) bool { return !r[0].isNew() })
	if len(suspects) == 0 {
		suspects = next
	}
	if len(t.blamed) == 0 && len(suspects) == 1 {
		t.blamed = []blame{{suspects[0][0], t.rejection}}
	}
	for _, b := range t.blamed {
		b.ruleOut()
	}
	if len(t.blamed) > 0 {
		return nil, nil
	}
	return nil, p.bisect(ctx, suspects, t.rejection)
}

// bisect finds which of several directives have made a run wrong.
func (p *porter) bisect(ctx context.Context, suspects plan, f rejection) error {
	bothPass, wereNew := true, suspects[0][0].isNew()
	for _, half := range halves(suspects) {
		t, err := p.judge(ctx, half)
		if err != nil {
			return err
		}
		bothPass = bothPass && t != nil
	}
	if bothPass && !wereNew { // they are wrong only together, so the shortest goes
		shortest := slices.MinFunc(slices.Concat(suspects...), func(a, b choice) int { return shorter(a.nest, b.nest) })
		blame{shortest, f}.ruleOut()
	}
	return nil
}

// halves sets the reductions apart first, since only they may rightly change a result.
func halves(suspects plan) []plan {
	var exact, reordered plan
	for _, r := range suspects {
		if len(r[0].verdict.Reductions) > 0 {
			reordered = append(reordered, r)
		} else {
			exact = append(exact, r)
		}
	}
	if exact != nil && reordered != nil {
		return []plan{exact, reordered}
	}
	return slices.Collect(slices.Chunk(suspects, (len(suspects)+1)/2))
}

// learn keeps the time of each directive that is new.
func (t *trial) learn() {
	for i, r := range t.plan {
		c, seconds := r[0], t.seconds[i]
		if !c.isNew() || t.blames(c.nest) {
			continue
		}
		c.untried = c.untried[1:]
		switch {
		case seconds == 0:
			c.leave("its directive has no effect on the program that the build makes",
				"Compile its file with -fopenmp, as xcc.py and xfort.py do, and again whenever it changes. "+
					"If several branches of an #if hold this same loop, write its directive by hand.")
		case c.bestSeconds == 0 || seconds < (1-leastImprovement)*c.bestSeconds:
			c.best, c.bestSeconds = c.options, seconds
			c.obstacle = fmt.Sprintf("offloaded, it takes %s of its time on the MPE",
				report.Percent(seconds/c.seconds))
			c.remedy = moreWork
		}
	}
}

func (b blame) ruleOut() {
	switch {
	case b.overflow && !b.options.StackInMain && b.bestSeconds == 0:
		for i := range b.untried {
			b.untried[i].StackInMain = true
		}
	case b.isNew() && b.bestSeconds > 0:
		b.untried = b.untried[1:]
	default:
		b.bestSeconds = 0
		b.leave("offloaded, "+b.failure, b.fix)
	}
}

// shareRegions puts neighbouring loops into one region, where that is faster.
func (p *porter) shareRegions(ctx context.Context, apart *trial) (*trial, error) {
	shared := p.joined(apart.plan)
	if len(shared) == len(apart.plan) {
		return apart, nil
	}
	t, err := p.try(ctx, shared)
	if err != nil || t.failure != "" {
		return apart, err
	}
	var faster plan
	for i, r := range shared {
		if _, best := r.seconds(); len(r) == 1 || t.seconds[i] > 0 && t.seconds[i] < (1-leastImprovement)*best {
			faster = append(faster, r)
			continue
		}
		for _, c := range r {
			faster = append(faster, region{c})
		}
	}
	if len(faster) == len(apart.plan) {
		return apart, nil
	}
	if len(faster) != len(shared) {
		t, err = p.try(ctx, faster)
	}
	if err != nil || t.failure != "" || t.record.Seconds >= apart.record.Seconds {
		return apart, err
	}
	return t, nil
}

func (p *porter) joined(apart plan) (shared plan) {
	for _, c := range slices.SortedFunc(slices.Values(slices.Concat(apart...)), inFileOrder) {
		if last := len(shared) - 1; last >= 0 && p.canFollow(shared[last][len(shared[last])-1], c) {
			shared[last] = append(shared[last], c)
		} else {
			shared = append(shared, region{c})
		}
	}
	return shared
}

func (p *porter) canFollow(a, b choice) bool {
	if a.verdict.File != b.verdict.File || a.path != b.path || !a.part().CanShare() || !b.part().CanShare() {
		return false
	}
	return a.seen.Adjoins(b.seen) && p.project.files[a.path].OnlyRemarks(a.site, b.site)
}
