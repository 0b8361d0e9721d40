package profile_test

import (
	"bytes"
	"embed"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/workload"
)

//go:embed profile_test.go
var source embed.FS

const row = 1024

func scale(t *gomp.Thread, x *mem.Array[float64], j int) {
	l := t.Loop(row)
	out := x.Update(l, j*row)
	for i := range l.Run() { // scale
		out[i] *= 2
	}
}

func peek(t *gomp.Thread, x *mem.Array[float64], times int) {
	for range times {
		x.Get(t, 0) // peek
	}
}

func program(h *workload.Host) error {
	x := mem.New[float64](h, "x", 4*64*6*row)
	h.Target("uneven", func(t *gomp.Thread) {
		scale(t, x, 4*t.ID()) // once
		if t.ID() == 5 {
			for j := 1; j < 4; j++ {
				scale(t, x, 4*t.ID()+j) // thrice
			}
		}
		t.Barrier() // barrier
	})
	h.Serial("peeks", func(t *gomp.Thread) {
		for range 2000 {
			peek(t, x, 30) // often
			peek(t, x, 10) // seldom
		}
	})
	h.Spawn("tiles", func(c *athread.CPE) {
		tile := athread.Local[float64](c, "tile", row)
		athread.Free(c, athread.Malloc[float64](c, "scratch", 2*row))
		athread.Free(c, athread.Malloc[float64](c, "later", row))
		c.Get(tile.Span(0, row), x.Span(c.Rank()*row, row)) // get
	}, func(*gomp.Thread) {})
	return nil
}

func run(t *testing.T, config workload.Config) *record.Record {
	t.Helper()
	r, err := workload.Run(t.Context(), workload.Workload{Name: "test", Source: source, Run: program}, config)
	if err != nil || r.Failed() {
		t.Fatal(err, r)
	}
	return r
}

// costUnder sums the samples whose stacks have a line that ends in the comment.
func costUnder(r *record.Record, comment string) (cost record.Cost) {
	for _, s := range r.Profile.Samples {
		if slices.ContainsFunc(s.Stack, func(i int) bool {
			f := r.Profile.Frames[i]
			return strings.HasSuffix(simtest.Line(source, finding.Position{File: f.File, Line: f.Line}), "// "+comment)
		}) {
			records.AddCost(&cost, s.Cost)
		}
	}
	return cost
}

func TestTheLinesAddUpToWhatTheLedgerCounted(t *testing.T) {
	r := run(t, workload.Config{Groups: 2})
	for _, k := range slices.Concat(r.Kernels, r.Serial) {
		var sum record.Cost
		var busy float64
		for _, l := range records.Lines(r.Profile) {
			if l.Kernel == k.Name && l.Cycles > 0 {
				records.AddCost(&sum, l.Cost)
				busy += l.Seconds * float64(l.Cycles-l.Waiting) / float64(l.Cycles)
			}
		}
		if sum.Flops != k.Flops || sum.Misses != k.CacheMisses || sum.DMABytes != k.DMABytes {
			t.Errorf("%s: the lines have %+v, and the ledger %+v", k.Name, sum, k)
		}
		simtest.Near(t, k.Name+"'s busy time", busy, k.Causes.Compute+k.Causes.Memory+k.Causes.Transfer, 1e-3)
	}
}

func TestCostsStandOnTheirLinesAndUnderTheirCallers(t *testing.T) {
	r := run(t, workload.Config{})
	const linesInARow = row * 8 / 256
	for comment, rows := range map[string]int64{"scale": 67, "once": 64, "thrice": 3} {
		c := costUnder(r, comment)
		if c.Loops != rows || c.Trips != rows*row || c.Flops != rows*row || c.Misses != rows*linesInARow {
			t.Errorf("%s, for %d rows: %+v", comment, rows, c)
		}
	}
	if c := costUnder(r, "get"); c.DMAs != 64 || c.DMABytes != 64*8*row || c.Transfer != c.Cycles {
		t.Errorf("get: %+v", c)
	}
	if c := costUnder(r, "barrier"); c.Waiting == 0 || c.Trips != 0 {
		t.Errorf("barrier: %+v", c)
	}
	// The callers of so cheap a line are sampled.
	simtest.Near(t, "the share of one caller", costUnder(r, "often").Seconds/costUnder(r, "peek").Seconds, 0.75, 0.1)
	if text, _ := source.ReadFile("profile_test.go"); r.Sources["profile_test.go"] != string(text) {
		t.Error("the record lacks the source")
	}
}

func TestLoadAndPeakOfLDM(t *testing.T) {
	r := run(t, workload.Config{})
	if load := r.Kernels[0].Load; len(load) != 64 || slices.Index(load, slices.Max(load)) != 5 {
		t.Errorf("CPE 5 has four times the work, but the load is %v", load)
	}
	want := []record.LDMUse{
		{Name: "data cache", Bytes: 32 << 10}, {Name: "scratch", Bytes: 16 << 10}, {Name: "tile", Bytes: 8 << 10},
	}
	if got := r.Kernels[1].LDM; !slices.Equal(got[:3], want) || got[3].Bytes > 1<<10 {
		t.Errorf("got %v, want %v and then the runtime's words", got, want)
	}
	if got := r.Kernels[0].LDM; got[1].Bytes > 1<<10 {
		t.Errorf("another kernel's LDM is counted in %v", got)
	}
}

func TestTheProfileDependsOnNothingOfTheHost(t *testing.T) {
	want, _ := run(t, workload.Config{Groups: 3, Threads: 1}).JSON()
	if got, _ := run(t, workload.Config{Groups: 3, Threads: 3, RunAhead: 2}).JSON(); !bytes.Equal(got, want) {
		t.Error("the records differ")
	}
}
