package gocost

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/swrun/swrun/internal/model/pipeline"
)

const header = `package k

import (
	"fmt"
	"math"
	"sort"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

type field = *mem.Array[float64]
`

// kernel puts statements in a kernel, with Arrays x, y and z and scalars a, b and n at hand.
func kernel(statements string) string {
	return "func kernel(t *gomp.Thread, x, y, z field, index *mem.Array[int32], a, b float64, n int) {\n" +
		statements + "\n}\n"
}

// loop puts statements in a Run loop over i, which reads u, v and ids and updates w.
// It has a scalar s, a struct p and an array q that outlive a trip.
func loop(statements string) string {
	return kernel(`l := t.Loop(n)
		u, v, w, ids := x.Read(l, 0), y.Read(l, 0), z.Update(l, 0), index.Read(l, 0)
		s, p, q := 0.0, struct{ f, g float64 }{}, [4]float64{}
		for i := range l.Run() { // here
		` + statements + `
		}
		_ = s + p.f + p.g + q[0] + q[1] + q[2] + q[3]`)
}

func simd(statements string) string { return strings.Replace(loop(statements), "Run", "SIMD", 1) }

func load(code string) (*Program, error) {
	return Load(fstest.MapFS{"k.go": {Data: []byte(header + code)}})
}

// lineOf finds the line of code that ends in a comment.
func lineOf(t *testing.T, code, comment string) (int, string) {
	t.Helper()
	for i, line := range strings.Split(header+code, "\n") {
		if strings.HasSuffix(line, "// "+comment) {
			return i + 1, line
		}
	}
	t.Fatalf("no line is marked %q", comment)
	return 0, ""
}

// siteAt prices the marker on the line that ends in a comment.
func siteAt(t *testing.T, code, comment string) Site {
	t.Helper()
	program, err := load(code)
	if err != nil {
		t.Fatal(err)
	}
	number, line := lineOf(t, code, comment)
	marker := regexp.MustCompile(`\.(Run|SIMD|Count|Get|Set)\(`).FindStringSubmatch(line)[1]
	site, err := program.Site("/home/student/k.go", number, marker)
	if err != nil {
		t.Fatal(err)
	}
	wellFormed(t, site.Once)
	wellFormed(t, site.Body)
	return site
}

func wellFormed(t *testing.T, b pipeline.Block) {
	t.Helper()
	for i, op := range b.Ops {
		if slices.ContainsFunc(op.Needs, func(j int) bool { return j >= i }) ||
			slices.ContainsFunc(op.Carried, func(j int) bool { return j >= len(b.Ops) }) {
			t.Fatalf("op %d of %+v needs one that does not come before it", i, b.Ops)
		}
	}
}

var kindNames = strings.Fields("Int IntMul IntDiv Load Store Branch Shuffle Select Convert Add Mul FMA Div Sqrt " +
	"MinMax Reciprocal RSqrt Sum IntSum Extreme Call Exp Log Pow Trig")

// mix spells the ops of a block other than its loop control, as in "2 Load, Store, FMA".
func mix(b pipeline.Block) string {
	counts := make([]int, len(kindNames))
	for _, op := range b.Ops {
		if !op.Uniform {
			counts[op.Kind]++
		}
	}
	var parts []string
	for kind, count := range counts {
		if count == 1 {
			parts = append(parts, kindNames[kind])
		} else if count > 1 {
			parts = append(parts, fmt.Sprint(count, " ", kindNames[kind]))
		}
	}
	return strings.Join(parts, ", ")
}

// cycles spells, for each op that feeds itself in the next trip, the longest way round.
func cycles(b pipeline.Block) string {
	var found []string
	for last := range b.Ops {
		paths := make([][]string, last+1)
		for i, op := range b.Ops[:last+1] {
			var longest []string
			for _, j := range op.Needs {
				if len(paths[j]) > len(longest) {
					longest = paths[j]
				}
			}
			if !op.Uniform && (longest != nil || slices.Contains(op.Carried, last)) {
				paths[i] = append(slices.Clone(longest), kindNames[op.Kind])
			}
		}
		if paths[last] != nil {
			found = append(found, strings.Join(paths[last], ">"))
		}
	}
	return strings.Join(found, " ")
}
