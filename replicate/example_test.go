package replicate_test

import (
	"context"
	"fmt"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/replicate"
	"github.com/swrun/swrun/workload"
)

// One of three versions of a task is wrong, and the other two outvote it.
func ExampleSet_Create() {
	right := func(t *gomp.Thread, out replicate.Part[int]) { out.Array.Set(t, out.At, 42) }
	wrong := func(t *gomp.Thread, out replicate.Part[int]) { out.Array.Set(t, out.At, 41) }
	simulate(func(h *workload.Host) {
		set := replicate.New(h, replicate.Options[int]{Replicas: 3, Strategy: replicate.Spatial, Longest: 1})
		answer := mem.New[int](h, "answer", 1)
		h.Tasks("solve", func(t *gomp.Thread) {
			set.Create(t, replicate.Task[int]{
				Out: replicate.Part[int]{Array: answer, N: 1}, Private: true,
				Body: wrong, Variants: []replicate.Body[int]{right, right},
			})
		})
		fmt.Println("answer:", answer.Host()[0], "outvoted:", set.Outvoted())
	})
	// Output: answer: 42 outvoted: 1
}

// simulate runs a workload's body. A real one gives the workload to cli.Main.
func simulate(body func(h *workload.Host)) {
	w := workload.Workload{Name: "example", Source: source, Run: func(h *workload.Host) error {
		body(h)
		return nil
	}}
	r, err := workload.Run(context.Background(), w, workload.Config{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range r.Findings {
		fmt.Println(f.Message)
	}
}
