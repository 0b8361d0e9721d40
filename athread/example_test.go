package athread_test

import (
	"context"
	"fmt"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// Each CPE fetches its tile of a field by DMA, doubles it in LDM, and puts it back.
func ExampleCPE_IGet() {
	const n = 32
	scale := func(c *mem.Core, a *mem.Array[float64]) {
		loop := c.Loop(a.Len())
		x := a.Update(loop, 0)
		for i := range loop.Run() {
			x[i] *= 2
		}
	}
	simulate(func(h *workload.Host) {
		field := mem.New[float64](h, "field", h.CPEs()*n)
		for i := range field.Len() {
			field.Host()[i] = float64(i)
		}
		plainScale := func(t *gomp.Thread) { scale(t.Core, field) }
		h.Spawn("scale", func(c *athread.CPE) {
			tile, arrived := athread.Local[float64](c, "tile", n), c.Reply()
			c.IGet(tile.Span(0, n), field.Span(c.Rank()*n, n), arrived)
			c.Wait(arrived, 1)
			scale(c.Core, tile)
			c.Put(field.Span(c.Rank()*n, n), tile.Span(0, n))
		}, plainScale)
		fmt.Println(field.Host()[:3], field.Host()[field.Len()-1])
	})
	// Output: [0 2 4] 4094
}

func ExampleReduce() {
	simulate(func(h *workload.Host) {
		total := mem.New[int](h, "total", 1)
		h.Spawn("sum", func(c *athread.CPE) {
			sum := athread.Reduce(c, athread.Sum, c.ID())
			if c.ID() == 0 {
				total.Set(c, 0, sum)
			}
		}, func(t *gomp.Thread) { total.Set(t, 0, 63*64/2) })
		fmt.Println(total.Host()[0])
	})
	// Output: 2016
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
