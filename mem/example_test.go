package mem_test

import (
	"context"
	"fmt"
	"log"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

// simulate runs a program whose kernels are in source, the embedded files of this package.
func simulate(program func(*workload.Host) error) *record.Record {
	w := workload.Workload{Name: "example", Source: source, Run: program}
	result, err := workload.Run(context.Background(), w, workload.Config{})
	if err != nil {
		log.Fatal(err)
	}
	return result
}

// Each thread borrows a row of x and of y for a loop. The loop's cost comes from its body.
func ExampleCore_Loop() {
	const rows, width = 64, 100
	result := simulate(func(h *workload.Host) error {
		x, y := mem.New[float64](h, "x", rows*width), mem.New[float64](h, "y", rows*width)
		for i := range x.Host() {
			x.Host()[i] = float64(i)
		}
		h.Target("axpy", func(t *gomp.Thread) {
			t.For(0, rows, func(j int) {
				row := t.Loop(width)
				xs, ys := x.Read(row, j*width), y.Update(row, j*width)
				for i := range row.Run() {
					ys[i] += 3 * xs[i]
				}
			})
		})
		fmt.Println("y[1000] =", y.Host()[1000])
		return nil
	})
	fmt.Println(result.Kernels[0].Flops, "flops")
	// Output:
	// y[1000] = 3000
	// 12800 flops
}

// A stencil borrows its row together with the halo.
func ExampleArray_ReadN() {
	simulate(func(h *workload.Host) error {
		squares, curve := mem.New[float64](h, "squares", 6), mem.New[float64](h, "curve", 4)
		copy(squares.Host(), []float64{0, 1, 4, 9, 16, 25})
		h.Serial("differences", func(t *gomp.Thread) {
			row := t.Loop(4)
			in, out := squares.ReadN(row, 0, 4+2), curve.Write(row, 0)
			for i := range row.Run() {
				out[i] = in[i] - 2*in[i+1] + in[i+2]
			}
		})
		fmt.Println(curve.Host())
		return nil
	})
	// Output: [2 2 2 2]
}

// Get and Set reach single elements, and are checked like any stream.
func ExampleArray_Set() {
	result := simulate(func(h *workload.Host) error {
		total := mem.New[int64](h, "total", 1)
		h.Target("count", func(t *gomp.Thread) {
			total.Set(t, 0, total.Get(t, 0)+1) // every thread, with no lock
		})
		return nil
	})
	fmt.Println(result.Findings[0].Kind)
	// Output: data-race
}
