package workload_test

import (
	"bytes"
	"embed"
	"errors"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/workload"
)

//go:embed *_test.go
var source embed.FS

const rows, width, steps = 128, 1024, 3

func of(run func(*workload.Host) error) workload.Workload {
	style := workload.Option{Name: "style", Default: "a", Choices: []string{"a", "b"}}
	return workload.Workload{Name: "test", Source: source, Run: run, Options: []workload.Option{style}}
}

func must(t *testing.T) func(*record.Record, error) *record.Record {
	return func(r *record.Record, err error) *record.Record {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
}

func addOne(th *gomp.Thread, a *mem.Array[float64], at, n int) {
	loop := th.Loop(n)
	x := a.Update(loop, at)
	for i := range loop.Run() {
		x[i]++
	}
}

// limits has one kernel for each thing that can bound one, and a serial part.
func limits(h *workload.Host) error {
	field := mem.New[float64](h, "field", rows*width)
	h.Result(field)
	for range h.Steps(steps) {
		h.Target("memory bandwidth", func(th *gomp.Thread) {
			th.For(0, rows, func(j int) { addOne(th, field, j*width, width) })
		})
		h.Target("compute", func(th *gomp.Thread) {
			th.For(0, rows, func(j int) {
				loop := th.Loop(width)
				x := field.Update(loop, j*width)
				for i := range loop.Run() {
					x[i] = math.Pow(x[i], 0.3)
				}
			})
		})
		h.Target("imbalance", func(th *gomp.Thread) { th.Master(func() { addOne(th, field, 0, 8*width) }) })
		h.Target("launch", func(*gomp.Thread) {})
		h.Serial("edge", func(th *gomp.Thread) { addOne(th, field, 0, width) })
	}
	h.Require("positive", field.Host()[0] > 0, "it is")
	return nil
}

func TestAmdahlAddsUp(t *testing.T) {
	r := must(t)(workload.Amdahl(t.Context(), of(limits), workload.Config{}))
	if r.Failed() || len(r.Checks) != 2 || len(r.Kernels) != 4 || len(r.Serial) != 1 {
		t.Fatalf("record: %+v", r)
	}
	shares, seconds := r.Serial[0].Share, r.Serial[0].Seconds
	for _, k := range r.Kernels {
		shares, seconds = shares+k.Share, seconds+k.Seconds
		c := k.Causes
		simtest.Near(t, k.Name+" by cause", c.Compute+c.Memory+c.Transfer+c.Waiting+c.Launch, k.Seconds, 1e-6)
		line := simtest.Line(source, finding.Position{File: k.File, Line: k.Line})
		if string(k.Bound) != k.Name || k.Calls != steps || !strings.Contains(line, k.Name) {
			t.Errorf("kernel: %+v", k)
		}
	}
	simtest.Near(t, "the shares", shares, 1, 1e-9)
	simtest.Near(t, "the times", seconds, r.Seconds, 1e-9)
	simtest.Near(t, "flops", float64(r.Kernels[0].Flops), steps*rows*width, 0)
	simtest.Near(t, "traffic", float64(r.Kernels[0].MemoryBytes), steps*rows*width*8*2, 0)

	slowMisses := chip.Default()
	slowMisses.Cache.MissNS = 1000
	few := must(t)(workload.Amdahl(t.Context(), of(limits), workload.Config{Chip: slowMisses, CPEs: 4, Groups: 2}))
	if few.BaselineSeconds != r.BaselineSeconds || few.Kernels[0].Bound != record.MemoryLatency {
		t.Errorf("on 8 CPEs: a baseline of %v after %v, and %+v",
			few.BaselineSeconds, r.BaselineSeconds, few.Kernels[0])
	}
}

func TestSimulationsSideBySideGiveTheSameBytes(t *testing.T) {
	var records [3][]byte
	var all sync.WaitGroup
	for i := range records {
		all.Go(func() {
			if r, err := workload.Run(t.Context(), of(limits), workload.Config{Groups: 3, Threads: i + 1}); err == nil {
				records[i], _ = r.JSON()
			}
		})
	}
	all.Wait()
	if records[0] == nil || !bytes.Equal(records[0], records[1]) || !bytes.Equal(records[0], records[2]) {
		t.Error("the records differ")
	}
}

func TestOneKernelAndAnEarlyStop(t *testing.T) {
	one := must(t)(workload.Amdahl(t.Context(), of(limits), workload.Config{Kernel: "compute"}))
	if len(one.Kernels) != 1 || one.Kernels[0].Share != 1 || one.Target != "test/compute" || one.Failed() {
		t.Errorf("one kernel: %+v", one)
	}
	early := must(t)(workload.Amdahl(t.Context(), of(limits), workload.Config{StopAfter: 5}))
	if !early.Stopped || early.Kernels[0].Calls != 2 || early.Kernels[1].Calls != 1 ||
		early.Speedup == 0 || early.Failed() {
		t.Errorf("five launches: %+v", early)
	}
}

func TestRunsThatStopAtDifferentWorkAreComparedCallForCall(t *testing.T) {
	staged := of(func(h *workload.Host) error {
		out := mem.New[float64](h, "out", 64)
		for range 2 {
			if h.Offloads() {
				h.Target("stage", func(*gomp.Thread) {})
			}
			h.Target("add", func(th *gomp.Thread) { addOne(th, out, 0, 64) })
		}
		return nil
	})
	for stop, refused := range map[int]bool{0: false, 1: true, 2: false, 4: false, 5: false} {
		r, err := workload.Amdahl(t.Context(), staged, workload.Config{StopAfter: stop})
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "not the same work") ||
			!refused && r.Speedup == 0 {
			t.Errorf("stopping after %d: %v", stop, err)
		}
	}
	both := must(t)(workload.Amdahl(t.Context(), staged, workload.Config{}))
	one := must(t)(workload.Amdahl(t.Context(), staged, workload.Config{StopAfter: 2}))
	if math.Abs(2*one.BaselineSeconds/both.BaselineSeconds-1) > 1e-9 {
		t.Errorf("one call has a baseline of %v, and two of %v", one.BaselineSeconds, both.BaselineSeconds)
	}
}

func TestAStepLeavesTheSetUpOut(t *testing.T) {
	stepping := func(steps int) workload.Workload {
		return of(func(h *workload.Host) error {
			out := mem.New[float64](h, "out", 1<<17)
			h.Serial("set-up", func(th *gomp.Thread) { addOne(th, out, 0, out.Len()) })
			for range h.Steps(steps) {
				h.Target("add", func(th *gomp.Thread) { addOne(th, out, 0, 640) })
				h.Target("add", func(th *gomp.Thread) { addOne(th, out, 0, 64) })
			}
			return nil
		})
	}
	short := must(t)(workload.Amdahl(t.Context(), stepping(3), workload.Config{}))
	long := must(t)(workload.Amdahl(t.Context(), stepping(7), workload.Config{}))
	seconds, baseline := (long.Seconds-short.Seconds)/4, (long.BaselineSeconds-short.BaselineSeconds)/4
	s := must(t)(workload.Amdahl(t.Context(), stepping(7), workload.Config{StopAfter: 5})).Steady
	if s == nil || math.Abs(s.Seconds/seconds-1) > 0.02 || math.Abs(s.BaselineSeconds/baseline-1) > 0.02 {
		t.Errorf("%+v, want %v s and a baseline of %v s", s, seconds, baseline)
	}
}

func TestCallsThatPrepareForOneKernelAreNoSteps(t *testing.T) {
	once := of(func(h *workload.Host) error {
		out := mem.New[float64](h, "out", 1<<12)
		for range 3 {
			h.Target("pad", func(th *gomp.Thread) { addOne(th, out, 0, 64) })
		}
		h.Target("solve", func(th *gomp.Thread) { addOne(th, out, 0, out.Len()) })
		return nil
	})
	if s := must(t)(workload.Amdahl(t.Context(), once, workload.Config{})).Steady; s != nil {
		t.Errorf("%+v", s)
	}
}

func TestABaselineThatCrashesGivesNoFigure(t *testing.T) {
	crashing := of(func(h *workload.Host) error {
		out := mem.New[float64](h, "out", 64)
		for step := range h.Steps(5) {
			end := 64
			if step == 4 && !h.Offloads() {
				end = 65
			}
			h.Target("add", func(th *gomp.Thread) { addOne(th, out, 0, end) })
		}
		return nil
	})
	for _, config := range []workload.Config{{}, {StopAfter: 5}, {Allow: []finding.Kind{finding.Crash}}} {
		r := must(t)(workload.Amdahl(t.Context(), crashing, config))
		if r.Speedup != 0 || r.BaselineSeconds != 0 || r.Kernels[0].Speedup != 0 || r.Steady.Speedup != 0 ||
			!strings.Contains(strings.Join(r.Warnings, " "), "is halted by a finding") {
			t.Errorf("%+v", r)
		}
	}
}

func TestWrongResultsAreNotVerified(t *testing.T) {
	for name, run := range map[string]func(*workload.Host){
		"a failed check that later passes": func(h *workload.Host) {
			h.Check("mass", 1.1, 1, 0.01)
			h.Check("mass", 1, 1, 0.01)
		},
		"NaN": func(h *workload.Host) {
			h.Check("mass", math.NaN(), 1, 0.01)
		},
		"a twin that differs": func(h *workload.Host) {
			out := mem.New[float64](h, "out", 64)
			h.Result(out)
			h.Spawn("fill", func(c *athread.CPE) { out.Set(c, c.ID(), 1) },
				func(th *gomp.Thread) { addOne(th, out, 0, 63) })
		},
		"scratch that was never set": func(h *workload.Host) {
			out := mem.New[float64](h, "out", 1)
			h.Result(out)
			h.Target("copy", func(th *gomp.Thread) {
				th.Master(func() { out.Set(th, 0, gomp.Private[float64](th, "scratch", 1).Get(th, 0)) })
			})
		},
	} {
		w := of(func(h *workload.Host) error { run(h); return nil })
		r := must(t)(workload.Amdahl(t.Context(), w, workload.Config{}))
		if r.Verified == nil || *r.Verified {
			t.Errorf("%s: %+v", name, r.Checks)
		}
	}
}

func TestAFaultStopsTheRunAndARaceDoesNot(t *testing.T) {
	program := func(index int) workload.Workload {
		return of(func(h *workload.Host) error {
			out := mem.New[float64](h, "out", 1)
			h.Target("store", func(th *gomp.Thread) { out.Set(th, index, float64(th.ID())) })
			h.Metric("finished", 1)
			return nil
		})
	}
	fault := must(t)(workload.Amdahl(t.Context(), program(1), workload.Config{}))
	if !fault.Failed() || !fault.Stopped || fault.Speedup != 0 || len(fault.Metrics) != 0 {
		t.Errorf("a fault: %+v", fault)
	}
	race := must(t)(workload.Run(t.Context(), program(0), workload.Config{}))
	if !race.Failed() || race.Metrics["finished"] != 1 || race.Findings[0].Cores < 63 {
		t.Errorf("a race: %+v", race)
	}
	allowed := must(t)(workload.Run(t.Context(), program(0), workload.Config{Allow: []finding.Kind{finding.DataRace}}))
	if allowed.Failed() || len(allowed.Findings) != 1 {
		t.Errorf("an allowed race: %+v", allowed)
	}
}

func TestBadUsageIsAnError(t *testing.T) {
	unembedded := of(limits)
	unembedded.Source = nil
	for want, c := range map[string]struct {
		w      workload.Workload
		config workload.Config
	}{
		`no size "huge"`:     {of(limits), workload.Config{Size: "huge"}},
		`no option "stile"`:  {of(limits), workload.Config{Options: map[string]string{"stile": "a"}}},
		"choose a or b":      {of(limits), workload.Config{Options: map[string]string{"style": "c"}}},
		`never ran a kernel`: {of(limits), workload.Config{Kernel: "none"}},
		"7 core groups":      {of(limits), workload.Config{Groups: 7}},
		"65 CPEs":            {of(limits), workload.Config{CPEs: 65}},
		"a cache of 64 KB":   {of(limits), workload.Config{CacheKB: new(64)}},
		"the workload's reason": {
			of(func(*workload.Host) error { return errors.New("the workload's reason") }), workload.Config{},
		},
		"embed": {unembedded, workload.Config{}},
	} {
		if _, err := workload.Run(t.Context(), c.w, c.config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error that says %q: %v", want, err)
		}
	}
}
