// Package dbcsr multiplies block-sparse matrices as CP2K's DBCSR library does,
// with four ways to share the work among CPEs, and Cannon's steps among groups.
package dbcsr

import (
	"embed"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/swrun/swrun/workload"
)

//go:embed *.go
var source embed.FS

// Workload is the dbcsr workload.
func Workload() workload.Workload {
	return workload.Workload{
		Name: "dbcsr", Summary: "block-sparse multiplication with uneven rows", Source: source, Replicates: true,
		Partitioned: true, Run: run,
		Kernels: []workload.Kernel{{Name: "multiply", Summary: "one of Cannon's steps"}},
		Options: []workload.Option{
			{Name: "balance", Summary: "how CPEs share the work", Default: bySteals,
				Choices: []string{byRows, byBlocks, byTasks, bySteals}},
			{Name: "matrix", Summary: "a Matrix Market file, to multiply by its transpose", Default: "generated"},
			{Name: "block", Summary: "the order of that file's blocks", Default: "8"},
		},
	}
}

// The values of the option balance.
const (
	byRows   = "rows"
	byBlocks = "blocks"
	byTasks  = "tasks"
	bySteals = "steal"
)

func run(h *workload.Host) error {
	balance := h.Option("balance")
	if h.Replicates() && balance != bySteals {
		return errors.New("only balance=steal has tasks that can be replicated")
	}
	a, b, err := operands(h)
	if err != nil {
		return err
	}
	p, err := newProduct(h, a, b)
	if err != nil {
		return err
	}
	seconds, blocks := make([]float64, p.seconds.Len()), make([]float64, p.seconds.Len())
	var slowest, mean float64
	for step := range h.Steps(p.steps) {
		p.multiply(h, step, balance)
		busy := p.seconds.Host()
		slowest, mean = slowest+slices.Max(busy), mean+floats.Sum(busy)/float64(len(busy))
		floats.Add(seconds, busy)
		floats.Add(blocks, p.blocks.Host())
	}
	p.merge(h, balance)
	h.Result(p.gathered(h, a, b))
	h.Check("the product is gonum's", p.distance(a, b), 0, 1e-12)
	if h.Offloads() && mean > 0 {
		// Every step ends with its slowest CPE, so a balance of the totals is not enough.
		h.Metric("imbalance", slowest/mean)
		h.Metric("block_products", floats.Sum(blocks))
		h.PerCPE("block_products", blocks)
		h.PerCPE("seconds", seconds)
	}
	return nil
}

func operands(h *workload.Host) (a, b *sparse, err error) {
	if h.Option("matrix") == "generated" {
		atoms := map[workload.Size]int{workload.Small: 256, workload.Medium: 576, workload.Large: 1280}[h.Size()]
		a, b = generate(atoms)
		return a, b, nil
	}
	order, err := h.IntOptionIn("block", 1, 64)
	if err != nil {
		return nil, nil, err
	}
	a, err = readMatrixMarket(h.Option("matrix"), order)
	if err != nil {
		return nil, nil, err
	}
	return a, a.transposed(), nil
}
