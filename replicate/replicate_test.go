package replicate_test

import (
	"embed"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/replicate"
	"github.com/swrun/swrun/workload"
)

//go:embed *_test.go
var source embed.FS

type (
	part = replicate.Part[int]
	body = replicate.Body[int]
)

func add(t *gomp.Thread, out part, i, n int) {
	out.Array.Set(t, out.At+i, out.Array.Get(t, out.At+i)+n)
}

func right(t *gomp.Thread, out part) {
	add(t, out, 0, 1)
	add(t, out, 1, 2)
}

func wrongFirst(t *gomp.Thread, out part) {
	right(t, out)
	add(t, out, 0, 100)
}

func wrongSecond(t *gomp.Thread, out part) {
	right(t, out)
	add(t, out, 1, 100)
}

// fiveTimes runs five dependent tasks, which should leave 5 and 10.
func fiveTimes(t *testing.T, o replicate.Options[int], bodies ...body) (r *record.Record, got []int, outvoted int) {
	r, err := workload.Run(t.Context(), workload.Workload{Source: source, Run: func(h *workload.Host) error {
		o.Longest, o.InFlight = 2, 2
		set, sum := replicate.New(h, o), mem.New[int](h, "sum", 2)
		h.Tasks("count", func(t *gomp.Thread) {
			for range 5 {
				set.Create(t, replicate.Task[int]{Out: part{Array: sum, N: 2}, Body: bodies[0], Variants: bodies[1:]})
			}
		})
		got, outvoted = sum.Host(), set.Outvoted()
		return nil
	}}, workload.Config{CPEs: 8})
	if err != nil {
		t.Fatal(err)
	}
	return r, got, outvoted
}

func TestVotes(t *testing.T) {
	last := func(_ *gomp.Thread, copies []part) int { return len(copies) - 1 }
	for name, c := range map[string]struct {
		options  replicate.Options[int]
		bodies   []body
		outvoted int
	}{
		"all agree": {replicate.Options[int]{Replicas: 3}, []body{right}, 0},
		"the original is wrong": {replicate.Options[int]{Replicas: 3, Strategy: replicate.Spatial},
			[]body{wrongFirst, right, right}, 5},
		"two are, in two elements": {replicate.Options[int]{Replicas: 3, Strategy: replicate.SpatialTemporal},
			[]body{right, wrongFirst, wrongSecond}, 5},
		"the user's own vote": {replicate.Options[int]{Replicas: 3, Vote: last},
			[]body{wrongFirst, wrongFirst, right}, 5},
	} {
		r, got, outvoted := fiveTimes(t, c.options, c.bodies...)
		if r.Failed() || !slices.Equal(got, []int{5, 10}) || outvoted != c.outvoted {
			t.Errorf("%s: %v with %d outvoted; %+v", name, got, outvoted, r.Findings)
		}
	}
	r, _, _ := fiveTimes(t, replicate.Options[int]{Replicas: 2}, right, wrongFirst)
	if !r.Failed() || !strings.Contains(r.Findings[0].Message, "none wins") {
		t.Errorf("a tie: %+v", r.Findings)
	}
}

func TestStrategiesKeepReplicasApart(t *testing.T) {
	type visit struct {
		cpe        int
		start, end float64
	}
	for _, strategy := range []replicate.Strategy{replicate.Spatial, replicate.Temporal, replicate.SpatialTemporal} {
		var visits []visit
		note := func(v visit) { visits = append(visits, v) }
		fiveTimes(t, replicate.Options[int]{Replicas: 3, Strategy: strategy}, func(t *gomp.Thread, _ part) {
			start := t.Seconds()
			t.Sleep(1e-4)
			note(visit{t.ID(), start, t.Seconds()})
		})
		a, b, c := visits[0], visits[1], visits[2]
		apart, inTurn := a.cpe != b.cpe && b.cpe != c.cpe && a.cpe != c.cpe, a.end <= b.start && b.end <= c.start
		if len(visits) != 15 || strategy&replicate.Spatial != 0 && !apart ||
			inTurn != (strategy&replicate.Temporal != 0) {
			t.Errorf("strategy %d: %+v", strategy, visits[:3])
		}
	}
}
