package workload_test

import (
	"context"
	"embed"
	"fmt"
	"log"
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

//go:embed example_test.go
var exampleSource embed.FS

// roots fills an array in one kernel, and checks an element.
func roots(h *workload.Host) error {
	const rows, columns = 64, 1024
	a := mem.New[float64](h, "a", rows*columns)
	h.Result(a)
	h.Target("roots", func(t *gomp.Thread) {
		t.For(0, rows, func(j int) {
			loop := t.Loop(columns)
			row := a.Write(loop, j*columns)
			for i := range loop.Run() {
				row[i] = math.Sqrt(float64(i))
			}
		})
	})
	h.Check("the root of 9", a.Host()[9], 3, 0)
	return nil
}

func ExampleRun() {
	w := workload.Workload{Name: "roots", Source: exampleSource, Run: roots}
	r, err := workload.Run(context.Background(), w, workload.Config{CPEs: 8})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Kernels[0].Name, "ran on", r.Settings.CPEs, "CPEs; verified:", *r.Verified)
	// Output: roots ran on 8 CPEs; verified: true
}

func ExampleAmdahl() {
	w := workload.Workload{Name: "roots", Source: exampleSource, Run: roots}
	r, err := workload.Amdahl(context.Background(), w, workload.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("offloading gains:", r.Speedup > 1)
	for _, check := range r.Checks {
		fmt.Printf("%s: %v\n", check.Name, check.Passed)
	}
	// Output:
	// offloading gains: true
	// the root of 9: true
	// the offloaded and MPE fields agree: true
}
