package openmp

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/model/engine"
)

// warmUpCalls is how often each version runs before any is chosen. The first call finds the caches cold.
const warmUpCalls = 2

// Choice picks among the versions of one function, call by call. The first
// calls try each in turn. After that it takes the fastest whose LDM fits,
// unless a rule's threshold is reached: then it takes the one that uses least
// of those resources, by the rules' weights.
type Choice struct {
	name, forced string
	rules        []rule
	profiles     []*Profile
}

// Profile is what the calls of a version have shown.
type Profile struct {
	Name  string
	Calls int
	// Seconds is the time of the quickest, and CPEUse the share of it for which the CPEs were at work.
	Seconds, CPEUse float64
	// Stack and Heap are the most bytes of LDM that it has taken on any CPE.
	Stack, Heap int64

	begun int
}

type rule struct {
	metric
	threshold, weight float64
}

// metric is a resource: how much of it is taken now, and how much a version uses.
type metric struct {
	level func(load) float64
	use   func(*Profile) float64
}

func metrics() map[string]metric {
	return map[string]metric{
		"cpe":   {func(l load) float64 { return l.cpe }, func(p *Profile) float64 { return p.CPEUse * p.Seconds }},
		"ldm":   {func(l load) float64 { return l.ldm }, func(p *Profile) float64 { return float64(p.Stack + p.Heap) }},
		"stack": {func(l load) float64 { return l.stack }, func(p *Profile) float64 { return float64(p.Stack) }},
		"heap":  {func(l load) float64 { return l.heap }, func(p *Profile) float64 { return float64(p.Heap) }},
	}
}

// NewChoice takes rules of the form metric:threshold:weight, with commas between
// them. A metric is cpe, ldm, stack or heap, a threshold the percentage of it that
// is already taken, and a weight 1 if it is left out.
func NewChoice(name, rules string) (*Choice, error) {
	c := &Choice{name: name}
	for text := range strings.SplitSeq(rules, ",") {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		r, problem := parseRule(text)
		if problem != "" {
			return nil, fmt.Errorf("in the rule %q for %q, %s", text, name, problem)
		}
		c.rules = append(c.rules, r)
	}
	return c, nil
}

func parseRule(text string) (r rule, problem string) {
	fields := append(strings.Split(text, ":"), "1")
	if len(fields) < 3 || len(fields) > 4 {
		return r, "the form must be metric:threshold or metric:threshold:weight"
	}
	number := func(field string) float64 {
		x, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil {
			return math.NaN()
		}
		return x
	}
	r.metric = metrics()[strings.ToLower(strings.TrimSpace(fields[0]))]
	r.threshold, r.weight = number(strings.TrimSuffix(strings.TrimSpace(fields[1]), "%"))/100, number(fields[2])
	switch {
	case r.level == nil:
		return r, "the metric must be cpe, ldm, stack or heap"
	case !(0 <= r.threshold && r.threshold <= 1):
		return r, "the threshold must be a percentage from 0 to 100"
	case !(0 < r.weight && r.weight <= math.MaxFloat32):
		return r, "the weight must be a positive number"
	}
	return r, ""
}

// Name is the function's.
func (c *Choice) Name() string { return c.name }

// Force has every call take the version of that name. With "" the choice is free again.
func (c *Choice) Force(version string) { c.forced = version }

// Profiles describes the versions, in the order in which they were first offered.
func (c *Choice) Profiles() (profiles []Profile) {
	for _, p := range c.profiles {
		profiles = append(profiles, *p)
	}
	return profiles
}

func (c *Choice) profile(name string) *Profile {
	i := slices.IndexFunc(c.profiles, func(p *Profile) bool { return p.Name == name })
	if i < 0 {
		i, c.profiles = len(c.profiles), append(c.profiles, &Profile{Name: name})
	}
	return c.profiles[i]
}

func (p *Profile) note(s sample, time engine.Time) {
	p.Calls++
	if p.Calls == 1 || time.Seconds() < p.Seconds {
		p.Seconds, p.CPEUse = time.Seconds(), float64(s.busy)/float64(max(time*engine.Time(s.cpes), 1))
	}
	p.Stack, p.Heap = max(p.Stack, s.stack), max(p.Heap, s.heap)
}

// choose returns the index of a version, or -1.
func (c *Choice) choose(now load, versions []Version) int {
	indexOf := func(name string) int {
		return slices.IndexFunc(versions, func(v Version) bool { return v.Name == name })
	}
	if c.forced != "" || len(versions) == 0 {
		return indexOf(c.forced)
	}
	var known, untried []*Profile
	for _, v := range versions {
		p := c.profile(v.Name)
		if p.Stack+p.Heap > now.free {
			continue
		}
		if p.Calls > 0 {
			known = append(known, p)
		}
		if p.begun < warmUpCalls {
			untried = append(untried, p)
		}
	}
	reached := slices.DeleteFunc(slices.Clone(c.rules), func(r rule) bool { return r.level(now) < r.threshold })
	switch {
	case len(untried) > 0 && (len(reached) == 0 || len(known) == 0): // a short resource puts the warm-up off
		return indexOf(untried[0].Name)
	case len(known) == 0:
		return 0
	}
	return indexOf(slices.MinFunc(known, func(a, b *Profile) int {
		byUse := cmp.Compare(weightedUse(a, known, reached), weightedUse(b, known, reached))
		return cmp.Or(byUse, cmp.Compare(a.Seconds, b.Seconds))
	}).Name)
}

// weightedUse sums a version's weighted uses of resources, each as a share of the greatest among all versions.
func weightedUse(p *Profile, all []*Profile, rules []rule) (sum float64) {
	for _, r := range rules {
		most := slices.MaxFunc(all, func(a, b *Profile) int { return cmp.Compare(r.use(a), r.use(b)) })
		if r.use(p) > 0 {
			sum += r.weight * r.use(p) / r.use(most)
		}
	}
	return sum
}
