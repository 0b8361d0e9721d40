package failstop_test

import (
	"context"
	"fmt"

	"github.com/swrun/swrun/failstop"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/workload"
)

// A group stops in the middle of a kernel. The others finish, and the host is told.
func ExampleJob_Kill() {
	simulate(func(h *workload.Host) {
		job := failstop.New(h)
		data := failstop.Array[float64](job, "data", 1)
		job.Kill(1, 500e-6)
		failure := job.Run("work", func(t *gomp.Thread) {
			t.Sleep(1e-3)
			t.Barrier()
			t.Master(func() { data.Set(t, t.Team(), 7) })
		})
		fmt.Println(failure)
		fmt.Println(data.Host())
	})
	// Output:
	// core group 1 has failed
	// [7 NaN 7]
}

// simulate runs a workload's body on three groups. A real one gives the workload to cli.Main.
func simulate(body func(h *workload.Host)) {
	w := workload.Workload{Name: "example", Source: source, Run: func(h *workload.Host) error {
		body(h)
		return nil
	}}
	r, err := workload.Run(context.Background(), w, workload.Config{Groups: 3, CPEs: 4})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range r.Findings {
		fmt.Println(f.Message)
	}
}
