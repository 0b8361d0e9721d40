package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// Comparison is two runs, with their kernels paired.
type Comparison struct {
	before, after   *record.Record
	kernels, serial []pair
}

// pair is a part of both runs. One that a run lacks is nil there.
type pair struct{ before, after *record.Kernel }

// Compare pairs the kernels and serial parts of two runs.
func Compare(before, after *record.Record) Comparison {
	return Comparison{
		before, after, pairs(before.Kernels, after.Kernels),
		pairs(onMPE(before, before.Seconds, elapsed), onMPE(after, after.Seconds, elapsed)),
	}
}

// regionLine is the part of a compiled region's name that an edit above it changes.
var regionLine = regexp.MustCompile(`:\d+( in |$)`)

// pairs matches by name. If a routine has as many regions as before, they are matched in source order.
func pairs(before, after []record.Kernel) (all []pair) {
	was, is := byRoutine(before), byRoutine(after)
	paired := map[string]bool{}
	for _, k := range longestFirst(before, elapsed) {
		routine := regionLine.ReplaceAllString(k.Name, "$1")
		named := func(other record.Kernel) bool { return other.Name == k.Name }
		at := slices.IndexFunc(is[routine], named)
		if len(was[routine]) == len(is[routine]) {
			at = slices.IndexFunc(was[routine], named)
		}
		p := pair{before: &k}
		if at >= 0 {
			p.after, paired[is[routine][at].Name] = &is[routine][at], true
		}
		all = append(all, p)
	}
	for _, k := range longestFirst(after, elapsed) {
		if !paired[k.Name] {
			all = append(all, pair{after: &k})
		}
	}
	return all
}

func byRoutine(kernels []record.Kernel) map[string][]record.Kernel {
	routines := map[string][]record.Kernel{}
	byLine := func(a, b record.Kernel) int { return cmp.Compare(a.Line, b.Line) }
	for _, k := range slices.SortedStableFunc(slices.Values(kernels), byLine) {
		routine := regionLine.ReplaceAllString(k.Name, "$1")
		routines[routine] = append(routines[routine], k)
	}
	return routines
}

// Text lays the comparison out. The names are those of the two records.
func (c Comparison) Text(oldName, newName string) string {
	var p page
	p.hang("Old: ", oldName+", "+describe(c.before))
	p.hang("New: ", newName+", "+describe(c.after))
	t := table{words: true}
	t.add("", "Old", "New", "Change", "Bound by")
	t.add("Whole run", Duration(c.before.Seconds), Duration(c.after.Seconds), change(c.before.Seconds, c.after.Seconds))
	if c.before.Speedup > 0 && c.after.Speedup > 0 {
		t.add("Speedup over the MPE", times(c.before.Speedup), times(c.after.Speedup),
			change(c.before.Speedup, c.after.Speedup))
	}
	for i, section := range [][]pair{c.kernels, c.serial} {
		if len(section) > 0 {
			t.add()
			t.add([]string{"Kernels", "Left on the MPE"}[i])
		}
		for _, k := range section {
			t.add(k.row()...)
		}
	}
	p.gap()
	p.table(t)
	p.gap()
	for _, doubt := range c.doubts() {
		p.hang("Warning: ", doubt+".")
	}
	return p.String()
}

func (k pair) row() []string {
	switch {
	case k.after == nil:
		return []string{gutter + k.before.Name, Duration(k.before.Seconds), absent, "gone", string(k.before.Bound)}
	case k.before == nil:
		return []string{gutter + k.after.Name, absent, Duration(k.after.Seconds), "new", string(k.after.Bound)}
	}
	name, bound := k.after.Name, string(k.after.Bound)
	if k.before.Name != name {
		name += ", was " + k.before.Name
	}
	if k.before.Bound != k.after.Bound {
		bound += ", was " + string(k.before.Bound)
	}
	return []string{
		gutter + name, Duration(k.before.Seconds), Duration(k.after.Seconds),
		change(k.before.Seconds, k.after.Seconds), bound,
	}
}

func change(before, after float64) string {
	switch growth := after/before - 1; {
	case before == after:
		return "same"
	case math.IsInf(growth, 0):
		return absent
	case math.Abs(growth) < 0.0005:
		return fmt.Sprintf("%+.1g%%", 100*growth)
	default:
		return fmt.Sprintf("%+.1f%%", 100*growth)
	}
}

// doubts lists why the two times may not be those of the same work.
func (c Comparison) doubts() (doubts []string) {
	for i, failure := range records.Failures(c.before, c.after) {
		if failure != "" {
			doubts = append(doubts, fmt.Sprintf("the %s run failed (%s)", []string{"old", "new"}[i], failure))
		}
	}
	if doubts == nil && c.before.Stopped != c.after.Stopped {
		doubts = append(doubts, "only one of the runs stopped early")
	}
	return doubts
}

// Regressions lists what is slower by more than a share, and any reason that there is no telling.
func (c Comparison) Regressions(allowed float64) []string {
	problems := c.doubts()
	check := func(what string, before, after float64) {
		// The margin is for the rounding of a time that has grown by just what is allowed.
		if after > before*(1+allowed)*(1+1e-12) {
			problems = append(problems, fmt.Sprintf("%s is slower by more than %g%%: %s",
				what, math.Round(allowed*1e10)/1e8, change(before, after)))
		}
	}
	check("the whole run", c.before.Seconds, c.after.Seconds)
	for _, k := range c.kernels {
		if k.before != nil && k.after != nil {
			check(k.after.Name, k.before.Seconds, k.after.Seconds)
		}
	}
	return problems
}
