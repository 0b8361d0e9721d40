package gocost_test

import (
	"embed"
	"os"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/gofront/gocost"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

//go:embed runtime_test.go
var source embed.FS

// spread has markers in calls that run over several lines, in every way that Go allows.
func spread(t *gomp.Thread, x *mem.Array[float64]) {
	x.
		Set(
			t,
			0,
			x.Get(
				t, 1,
			)/
				x.
					Get(t, 2)+
				1,
		)
	t.
		Count()
	l := t.Loop(10)
	v := x.Update(l, 0)
	for i := range l.
		Run() {
		v[i] = v[i]*3 + 1
	}
}

// fetch takes spans, whose type the API hands on from another package.
func fetch(c *athread.CPE, to, from mem.Span) {
	to.Size = min(to.Size, from.Size)
	c.Get(to, from)
}

func TestTheRuntimeFindsEverySite(t *testing.T) {
	run := func(h *workload.Host) error {
		x := mem.New[float64](h, "x", 10)
		h.Serial("spread", func(t *gomp.Thread) { spread(t, x) })
		h.Spawn("fetch", func(c *athread.CPE) {
			c.Count()
			fetch(c, athread.Local[float64](c, "copy", 10).Span(0, 10), x.Span(0, 10))
		}, func(*gomp.Thread) {})
		return nil
	}
	w := workload.Workload{Name: "sites", Source: source, Run: run}
	record, err := workload.Run(t.Context(), w, workload.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if len(record.Findings) > 0 {
		t.Fatal(record.Findings)
	}
	// Ten trips of a multiply-add, and a divide and an add whose shares round to at most one each.
	if flops := record.Serial[0].Flops; flops < 20 || flops > 25 {
		t.Errorf("%d flops, want about 22", flops)
	}
}

func BenchmarkLoadROMS(b *testing.B) {
	for b.Loop() {
		if _, err := gocost.Load(os.DirFS("../../../kernels/roms")); err != nil {
			b.Fatal(err)
		}
	}
}
