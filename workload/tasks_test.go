package workload_test

import (
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

const gatherLength = 4096

// gather sums 64 scattered elements of its own block into each element of another array.
type gather struct{ from, to *mem.Array[float64] }

func sumScattered(t *gomp.Thread, from *mem.Array[float64], at int) (sum float64) {
	for k := range 64 {
		sum += from.Get(t, at+k*2053%gatherLength)
	}
	return sum
}

func (g gather) cached(t *gomp.Thread) {
	t.For(0, g.to.Len()/16, func(block int) {
		for i := range 16 {
			g.to.Set(t, 16*block+i, sumScattered(t, g.from, block*gatherLength))
		}
	}, gomp.NoWait)
}

func (g gather) copied(t *gomp.Thread) {
	t.For(0, g.to.Len()/16, func(block int) {
		local := athread.Local[float64](t.CPE(), "block", gatherLength)
		t.CPE().Get(local.Span(0, gatherLength), g.from.Span(block*gatherLength, gatherLength))
		for i := range 16 {
			g.to.Set(t, 16*block+i, sumScattered(t, local, 0))
		}
	}, gomp.NoWait)
}

func TestTasksAndVariantsHaveABaseline(t *testing.T) {
	var chosen []string
	w := workload.Workload{Name: "gather", Source: source, Run: func(h *workload.Host) error {
		g := gather{mem.New[float64](h, "from", 8*gatherLength), mem.New[float64](h, "to", 8*16)}
		h.Result(g.to)
		h.Tasks("fill", func(t *gomp.Thread) {
			t.TaskLoop(0, 64, 1, func(t *gomp.Thread, part int) {
				loop := t.Loop(gatherLength / 8)
				out := g.from.Write(loop, part*gatherLength/8)
				for i := range loop.Run() {
					out[i] = float64(i + part)
				}
			})
		})
		choice, err := gomp.NewChoice("gather", "")
		for range 6 {
			chosen = append(chosen, h.Variants(choice,
				gomp.OnCPEs("dma", g.copied), gomp.OnMPE("plain", g.cached), gomp.OnCPEs("cache", g.cached)))
		}
		return err
	}}
	r, err := workload.Amdahl(t.Context(), w, workload.Config{})
	if err != nil || len(r.Findings) > 0 || !*r.Verified || len(r.Kernels) != 2 {
		t.Fatalf("%+v, %v", r, err)
	}
	baseline := slices.Repeat([]string{"plain"}, 6)
	offloaded := []string{"dma", "dma", "plain", "plain", "cache", "cache"}
	if !slices.Equal(chosen, slices.Concat(baseline, offloaded)) {
		t.Errorf("chose %v", chosen)
	}
}
