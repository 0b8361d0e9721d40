// Package ramp is a tiny workload that goes wrong on request.
package ramp

import (
	"embed"
	"fmt"
	"time"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

//go:embed ramp.go
var source embed.FS

const rows, columns = 64, 128

// Workload fills an array with a ramp, and doubles it.
func Workload() workload.Workload {
	return workload.Workload{
		Name: "ramp", Summary: "A ramp, doubled", Source: source, Run: run,
		Kernels: []workload.Kernel{{Name: "fill", Summary: "Write the ramp"}, {Name: "double", Summary: "Double it"}},
		Options: []workload.Option{{Name: "fault", Summary: "What goes wrong", Default: "none",
			Choices: []string{"none", "race", "wrong", "crash", "hang"}}},
	}
}

func run(h *workload.Host) error {
	fault := h.Option("fault")
	if fault == "hang" {
		fmt.Println("hanging")
		time.Sleep(time.Hour)
	}
	x, shared := mem.New[float64](h, "x", rows*columns), mem.New[float64](h, "shared", 1)
	h.Result(x)
	h.Target("fill", func(t *gomp.Thread) {
		t.For(0, rows, func(j int) {
			row := t.Loop(columns)
			out := x.Write(row, j*columns)
			for i := range row.Run() {
				out[i] = float64(i)
			}
		})
	})
	h.Target("double", func(t *gomp.Thread) {
		t.For(0, rows, func(j int) {
			row := t.Loop(columns)
			out := x.Update(row, j*columns)
			for i := range row.Run() {
				out[i] *= 2
			}
		})
	})
	want := 2.0
	switch fault {
	case "race":
		h.Target("race", func(t *gomp.Thread) {
			shared.Set(t, 0, float64(t.ID()))
		})
	case "crash":
		h.Target("crash", func(*gomp.Thread) { panic("on purpose") })
	case "wrong":
		want = 3
	}
	h.Check("the slope is right", x.Host()[1], want, 0)
	return nil
}
