package gomp_test

import (
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// needing is a version that computes for that long, with that many KB of stack and heap.
func needing(name string, microseconds float64, stack, heap int) gomp.Version {
	return gomp.OnCPEs(name, func(th *gomp.Thread) {
		gomp.Private[int8](th, "stack", stack<<10)
		if heap > 0 {
			defer athread.Free(th.CPE(), athread.Malloc[int8](th.CPE(), "heap", heap<<10))
		}
		th.Sim().Compute(2250*microseconds, 0)
	})
}

func versions() []gomp.Version {
	return []gomp.Version{gomp.OnMPE("mpe", lasting(90)), needing("stack", 20, 40, 0), needing("heap", 10, 0, 100)}
}

func choice(rules string) *gomp.Choice {
	c, err := gomp.NewChoice("f", rules)
	if err != nil {
		panic(err)
	}
	return c
}

func fromHost(omp regions, c *gomp.Choice, calls int) (last string) {
	for range calls {
		last = omp.Variants((*openmp.Choice)(c), func(v gomp.Version) {
			if v.OnMPE {
				omp.Runtime.Host(v.Run)
			} else {
				omp.Runtime.Target(v.Run)
			}
		}, versions()...)
	}
	return last
}

func TestTheChoiceChangesAsLDMRunsShort(t *testing.T) {
	for _, c := range []struct {
		rules   string
		takenKB int
		want    string
	}{
		{"", 0, "heap"}, {"", 150, "stack"}, {"", 200, "mpe"}, {"heap:20", 40, "heap"}, {"heap:20", 50, "stack"},
		{"ldm:20", 50, "mpe"},
	} {
		run(t, cg.Config{CPEs: 2}, func(_ *athread.MPE, omp regions) {
			f := choice(c.rules)
			fromHost(omp, f, 6)
			var taken [2]*mem.Array[int8]
			omp.Target(func(th *gomp.Thread) {
				taken[th.ID()] = athread.Malloc[int8](th.CPE(), "taken", c.takenKB<<10)
			})
			if got := fromHost(omp, f, 1); got != c.want {
				t.Errorf("%+v: chose %s", c, got)
			}
			omp.Target(func(th *gomp.Thread) { athread.Free(th.CPE(), taken[th.ID()]) })
			p := f.Profiles()
			if p[0].CPEUse != 0 || p[1].Stack != 40<<10 || p[2].Heap != 100<<10 || p[2].CPEUse < 0.9 ||
				fromHost(omp, f, 1) != "heap" {
				t.Errorf("%+v: %+v", c, p)
			}
			simtest.Near(t, "a version's time", f.Profiles()[1].Seconds, 20e-6, 0.05)
		})
	}
}

func TestWeightsDecideBetweenRules(t *testing.T) {
	for rules, want := range map[string]string{"stack:0:3, heap:0": "heap", " STACK:0, heap:0%:3,": "stack"} {
		run(t, cg.Config{CPEs: 1}, func(_ *athread.MPE, omp regions) {
			f, got := choice(rules), ""
			tasks(omp, func(th *gomp.Thread) {
				for _, forced := range []string{"stack", "heap", ""} {
					f.Force(forced)
					got = th.Variants(f, versions()...)
				}
			})
			if got != want {
				t.Errorf("%s: chose %s", rules, got)
			}
		})
	}
}

func TestTheMPEKeepsTheWorkWhileTheCPEsAreBusy(t *testing.T) {
	run(t, cg.Config{CPEs: 8}, func(_ *athread.MPE, omp regions) {
		f, got := choice("cpe:50"), []string{}
		fromHost(omp, f, 6)
		tasks(omp, func(th *gomp.Thread) {
			for range 8 {
				th.Task(lasting(50))
			}
		}, gomp.Meanwhile(func(mpe *gomp.Thread) {
			for range 2 {
				mpe.Sleep(20e-6)
				got = append(got, mpe.Variants(f, versions()...))
			}
		}))
		if strings.Join(got, " ") != "mpe heap" {
			t.Errorf("chose %v", got)
		}
	})
}

func TestBadRulesAreRefused(t *testing.T) {
	for _, rules := range []string{"ldm", "gpu:5", "ldm:101", "ldm:NaN", "ldm:5:0", "ldm:5:1:1", "cpe:9;ldm:5"} {
		if _, err := gomp.NewChoice("f", rules); err == nil || !strings.Contains(err.Error(), rules) {
			t.Errorf("%s: %v", rules, err)
		}
	}
}
