package dbcsr

import (
	"fmt"
	"maps"
	"slices"

	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/replicate"
	"github.com/swrun/swrun/workload"
)

const (
	// areaBlocks is how many blocks of one row of C make up an area: the unit of a lock, and of a queue.
	areaBlocks = 16
	// leafProducts is how many products a leaf of the recursive multiplication has at most.
	leafProducts = 16
	// mostProducts bounds the plan, and with it the host's memory.
	mostProducts = 20_000_000
)

// An entry of a stack is one product of blocks. A and B count from their panels, and C from its area.
const (
	entryA = iota
	entryB
	entryC
	entryHeight
	entryWidth
	entryDepth
	entryFields
)

// product is C = A B, planned for a grid of core groups. Working the plan out is set-up, and is not timed.
type product struct {
	grid

	a, b, c, work   *mem.Array[float64]
	heldA, heldB    *mem.Array[float64] // each group's panels of the current step
	stacks          *mem.Array[int32]
	seconds, blocks *mem.Array[float64] // of each CPE in the current step
	set             *replicate.Set[float64]

	panelsA, panelsB map[[2]int]extent // by row or column of the grid, and by step
	areas            [][]area          // by group
	placed           map[[2]int]int    // where each block of C lies
}

type extent struct{ at, n int }

// area is a part of C, and for each step the stack that adds to it.
type area struct {
	extent
	stacks []extent
	// The thread that owns its row: when rows are dealt by their heights, and by their numbers of blocks.
	byHeight, byCount int
}

// grid is the core groups, in rows and columns.
type grid struct{ gridRows, gridColumns, steps int }

// newGrid is as square as can be. Its steps are a multiple of both sides.
func newGrid(groups int) grid {
	rows := 1
	for side := 2; side*side <= groups; side++ {
		if groups%side == 0 {
			rows = side
		}
	}
	g := grid{gridRows: rows, gridColumns: groups / rows, steps: groups / rows}
	for g.steps%rows != 0 {
		g.steps += g.gridColumns
	}
	return g
}

// panel is which of the panels a group multiplies at a step.
func (g grid) panel(group, step int) int {
	return (group/g.gridColumns + group%g.gridColumns + step) % g.steps
}

func newProduct(h *workload.Host, a, b *sparse) (*product, error) {
	if products := a.productsWith(b); products > mostProducts {
		return nil, fmt.Errorf("the product has %d products of blocks, and at most %d can be planned; "+
			"try a larger --opt block", products, mostProducts)
	}
	p := &product{grid: newGrid(h.Groups()), placed: map[[2]int]int{}}
	plan := planner{product: p, left: a, right: b, threads: h.CPEs()}
	p.a, p.heldA, p.panelsA, plan.inA = store(h, "A", a, func(i, k int) [2]int {
		return [2]int{i % p.gridRows, k % p.steps}
	})
	p.b, p.heldB, p.panelsB, plan.inB = store(h, "B", b, func(k, j int) [2]int {
		return [2]int{j % p.gridColumns, k % p.steps}
	})
	for group := range h.Groups() {
		p.areas = append(p.areas, plan.areasOf(group))
	}
	if plan.values > mostValues {
		return nil, fmt.Errorf("the product's blocks hold %d values, and at most %d are allowed",
			plan.values, mostValues)
	}
	cpes := h.Groups() * h.CPEs()
	p.c = mem.New[float64](h, "C", plan.values)
	// Elsewhere it would only absorb injected faults.
	if balance := h.Option("balance"); balance == byRows || balance == byBlocks {
		p.work = mem.New[float64](h, "work", plan.values)
	}
	p.stacks = mem.New[int32](h, "stacks", len(plan.entries))
	p.seconds, p.blocks = mem.New[float64](h, "seconds", cpes), mem.New[float64](h, "blocks", cpes)
	p.set = replicate.AsAsked(h, replicate.Options[float64]{Longest: plan.longest, Creators: cpes, InFlight: 2})
	copy(p.stacks.Host(), plan.entries)
	return p, nil
}

// store lays a matrix out panel by panel, and makes room for each group to hold one.
func store(
	h *workload.Host, name string, m *sparse, panelOf func(i, j int) [2]int,
) (all, held *mem.Array[float64], panels map[[2]int]extent, within map[[2]int]int) {
	contents, within := map[[2]int][]float64{}, map[[2]int]int{}
	for i, row := range m.rows {
		for _, b := range row {
			panel := panelOf(i, b.column)
			within[[2]int{i, b.column}], contents[panel] = len(contents[panel]), append(contents[panel], b.values...)
		}
	}
	var values []float64
	panels, longest := map[[2]int]extent{}, 0
	for _, panel := range slices.SortedFunc(maps.Keys(contents), byRow) {
		panels[panel], longest = extent{len(values), len(contents[panel])}, max(longest, len(contents[panel]))
		values = append(values, contents[panel]...)
	}
	all = mem.New[float64](h, name, len(values))
	copy(all.Host(), values)
	if h.Groups() == 1 {
		return all, all, panels, within
	}
	return all, mem.New[float64](h, "panel of "+name, h.Groups()*longest), panels, within
}
