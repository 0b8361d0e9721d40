package verdict_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/record"
)

var (
	seed  = flag.Uint64("seed", 1, "of the random loops")
	nests = flag.Int("nests", 150, "how many random nests to try in each language")
)

// variables holds a program's, by name. Sums wrap round, so their order cannot matter.
type variables map[string][]uint64

func newVariables() variables {
	all, random := variables{}, rand.New(rand.NewPCG(0, 0))
	for _, name := range []string{"a", "b", "r", "w", "g", "t", "s"} {
		words := map[string]int{"g": side * side, "t": 1, "s": 1}[name] + side*strings.Count("abrw", name)
		all[name] = make([]uint64, words)
		for i := range all[name] {
			all[name][i] = random.Uint64()
		}
	}
	return all
}

// oracle runs a nest, with the loop at one line shared among threads as a verdict says that it may be.
type oracle struct {
	input
	verdict  record.LoopVerdict
	threadOf func(trip int) int
}

func (o oracle) cell(v variables, p place, i, j int) *uint64 {
	at := 0
	for _, s := range p.at {
		at = at*side + s.ci*i + s.cj*j + s.offset + map[string]int{"m": o.m, "index": o.index[i]}[s.extra]
	}
	return &v[p.name][at]
}

func (o oracle) run(v variables, body []statement, i, j int) {
	for _, s := range body {
		if s.inner != nil {
			o.loop(v, s.line, func(v variables, j int) { o.run(v, s.inner, i, j) })
		}
		if s.inner != nil || s.guarded && o.c[i] <= 0 {
			continue
		}
		to, value := o.cell(v, s.to, i, j), *o.cell(v, s.x, i, j)+3**o.cell(v, s.y, i, j)
		*to = combine(s.form, *to, value)
	}
}

func combine(operator string, old, value uint64) uint64 {
	switch operator {
	case "+":
		return old + value
	case "max":
		return max(old, value)
	}
	return value
}

// loop runs the threads one after another, the last first.
func (o oracle) loop(shared variables, line int, trip func(variables, int)) {
	if line != o.verdict.Line {
		for i := range o.n {
			trip(shared, i)
		}
		return
	}
	c, copies := o.verdict.Clauses, make([]variables, mostTrips)
	for thread := range slices.Backward(copies) {
		own := maps.Clone(shared)
		for _, name := range slices.Concat(c.Private, c.Lastprivate) {
			own[name] = slices.Repeat([]uint64{uint64(thread)}, len(shared[name]))
		}
		for _, name := range c.Firstprivate {
			own[name] = slices.Clone(shared[name])
		}
		for _, r := range c.Reductions {
			own[r.Variable] = []uint64{0}
		}
		for i := range o.n {
			if o.threadOf(i) == thread {
				trip(own, i)
			}
		}
		copies[thread] = own
	}
	for _, name := range c.Lastprivate {
		copy(shared[name], copies[o.threadOf(o.n-1)][name])
	}
	for _, own := range copies {
		for _, r := range c.Reductions {
			shared[r.Variable][0] = combine(r.Operator, shared[r.Variable][0], own[r.Variable][0])
		}
	}
}

func (o oracle) result(n *nest) (cells []uint64) {
	v := newVariables()
	if n.fixed {
		o.n = 6
	}
	o.loop(v, n.line, func(v variables, i int) { o.run(v, n.body, i, 0) })
	for _, name := range append([]string{"a", "b", "g"}, n.live...) {
		cells = append(cells, v[name]...)
	}
	return cells
}

// holds reports whether sharing a loop out gives the serial result, for all the inputs.
func holds(n *nest, v record.LoopVerdict, inputs []input) bool {
	for _, in := range inputs {
		serial := oracle{input: in}.result(n)
		for _, threadOf := range []func(int) int{
			func(trip int) int { return trip }, func(trip int) int { return trip % 2 },
			func(trip int) int { return trip / 4 },
		} {
			if !slices.Equal(serial, oracle{in, v, threadOf}.result(n)) {
				return false
			}
		}
	}
	return true
}

// The program sees one input, which hides all that it can. A parallel loop must be so for the others too.
func TestRandomLoopsAgainstBruteForce(t *testing.T) {
	for language, file := range []string{"random.c", "random.f90"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*seed, uint64(language)))
			seen := input{n: 6, m: 8, index: [mostTrips]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}}
			for i := range seen.c {
				seen.c[i] = []int{i % 2, 0, 1}[(int(*seed)+language)%3]
			}
			inputs := []input{seen}
			for range 6 {
				other := input{n: 6 + random.IntN(mostTrips-5), m: random.IntN(4)}
				for i := range mostTrips {
					other.index[i], other.c[i] = random.IntN(4), random.IntN(2)
				}
				inputs = append(inputs, other)
			}
			all := make([]*nest, *nests)
			for i := range all {
				all[i] = randomNest(random)
			}
			w := &writer{fortran: language == 1}
			r := advise(t, map[string]string{file: w.program(all, seen)}, file)
			checkNests(t, r, file, w.lines, all, inputs)
		})
	}
}

func checkNests(t *testing.T, r *record.Record, file string, text []string, all []*nest, inputs []input) {
	t.Helper()
	counts, plain, missed := map[record.Verdict]int{}, 0, 0
	for _, n := range all {
		lines := []int{n.line}
		for _, s := range n.body {
			if s.inner != nil {
				lines = append(lines, s.line)
			}
		}
		for _, line := range lines {
			v := verdictAt(t, r, file, line)
			counts[v.Verdict]++
			if v.Verdict == record.Parallel && !holds(n, v, inputs) {
				t.Errorf("line %d is not parallel with %q, where %v are used after\n%s",
					line-n.line+1, v.Spelled(), n.live,
					strings.Join(text[n.line-1:min(len(text), n.line+18)], "\n"))
			}
			if holds(n, record.LoopVerdict{Place: v.Place}, inputs) {
				plain++
				if v.Verdict != record.Parallel {
					missed++
				}
			}
		}
	}
	t.Logf("%v; of %d that need no clause, %d are not called parallel", counts, plain, missed)
	if counts[record.Parallel] < len(all)/4 || counts[record.Carried] < len(all)/4 {
		t.Errorf("the verdicts are too one-sided to test anything: %v", counts)
	}
}
