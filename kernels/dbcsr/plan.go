package dbcsr

import (
	"cmp"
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
	gridRows, gridColumns, steps int
	threads                      int // in each group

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

// panel is which of the panels a group multiplies at a step.
func (p *product) panel(group, step int) int {
	return (group/p.gridColumns + group%p.gridColumns + step) % p.steps
}

func newProduct(h *workload.Host, a, b *sparse) (*product, error) {
	p := &product{gridRows: 1, threads: h.CPEs(), placed: map[[2]int]int{}}
	for rows := 2; rows*rows <= h.Groups(); rows++ {
		if h.Groups()%rows == 0 {
			p.gridRows = rows
		}
	}
	p.gridColumns = h.Groups() / p.gridRows
	for p.steps = p.gridColumns; p.steps%p.gridRows != 0; p.steps += p.gridColumns {
	}
	products, values := 0, 0
	for _, row := range a.rows {
		for _, left := range row {
			products += len(b.rows[left.column])
		}
	}
	if products > mostProducts {
		return nil, fmt.Errorf("the product has %d products of blocks, and at most %d can be planned; try a larger --opt block", products, mostProducts)
	}
	var inA, inB map[[2]int]int
	p.a, p.heldA, p.panelsA, inA = p.store(h, "A", a, func(i, k int) [2]int { return [2]int{i % p.gridRows, k % p.steps} })
	p.b, p.heldB, p.panelsB, inB = p.store(h, "B", b, func(k, j int) [2]int { return [2]int{j % p.gridColumns, k % p.steps} })

	var stacks []int32
	longest := 0
	p.areas = make([][]area, h.Groups())
	for group := range p.areas {
		byHeight := p.deal(group, a, func(i int) int { return a.heights[i] })
		byCount := p.deal(group, a, func(i int) int { return len(a.rows[i]) })
		for i := group / p.gridColumns; i < len(a.rows); i += p.gridRows {
			depths := p.terms(group, a.rows[i], b)
			for columns := range slices.Chunk(slices.Sorted(maps.Keys(depths)), areaBlocks) {
				ar := area{extent: extent{at: values}, byHeight: byHeight[i], byCount: byCount[i]}
				for _, j := range columns {
					p.placed[[2]int{i, j}], values = values, values+a.heights[i]*b.widths[j]
				}
				for step := range p.steps {
					first := len(stacks)
					for _, j := range columns {
						for _, k := range depths[j] {
							if k%p.steps == p.panel(group, step) {
								stacks = append(stacks, int32(inA[[2]int{i, k}]), int32(inB[[2]int{k, j}]), int32(p.placed[[2]int{i, j}]-ar.at),
									int32(a.heights[i]), int32(b.widths[j]), int32(a.widths[k]))
							}
						}
					}
					ar.stacks = append(ar.stacks, extent{first / entryFields, (len(stacks) - first) / entryFields})
				}
				ar.n = values - ar.at
				p.areas[group], longest = append(p.areas[group], ar), max(longest, ar.n)
			}
		}
	}
	if values > mostValues {
		return nil, fmt.Errorf("the product's blocks hold %d values, and at most %d are allowed", values, mostValues)
	}
	cpes := h.Groups() * p.threads
	p.c, p.work, p.stacks = mem.New[float64](h, "C", values), mem.New[float64](h, "work", values), mem.New[int32](h, "stacks", len(stacks))
	p.seconds, p.blocks = mem.New[float64](h, "seconds", cpes), mem.New[float64](h, "blocks", cpes)
	p.set = replicate.AsAsked(h, replicate.Options[float64]{Longest: longest, Creators: cpes, InFlight: 2})
	copy(p.stacks.Host(), stacks)
	h.Result(p.c)
	return p, nil
}

// terms lists, for each of a group's columns of C, the inner indexes that add to one row.
func (p *product) terms(group int, row []block, b *sparse) map[int][]int {
	depths := map[int][]int{}
	for _, left := range row {
		for _, right := range b.rows[left.column] {
			if right.column%p.gridColumns == group%p.gridColumns {
				depths[right.column] = append(depths[right.column], left.column)
			}
		}
	}
	return depths
}

// deal gives a group's rows to its threads, the heaviest first, each to the thread with the least so far.
func (p *product) deal(group int, a *sparse, weight func(row int) int) map[int]int {
	var rows []int
	for i := group / p.gridColumns; i < len(a.rows); i += p.gridRows {
		rows = append(rows, i)
	}
	slices.SortStableFunc(rows, func(x, y int) int { return cmp.Compare(weight(y), weight(x)) })
	owners, loads := map[int]int{}, make([]int, p.threads)
	for _, i := range rows {
		owners[i] = slices.Index(loads, slices.Min(loads))
		loads[owners[i]] += weight(i)
	}
	return owners
}

// store lays a matrix out panel by panel, and makes room for each group to hold one.
func (p *product) store(h *workload.Host, name string, m *sparse, panelOf func(i, j int) [2]int) (all, held *mem.Array[float64], panels map[[2]int]extent, within map[[2]int]int) {
	contents, within := map[[2]int][]float64{}, map[[2]int]int{}
	for i, row := range m.rows {
		for _, b := range row {
			panel := panelOf(i, b.column)
			within[[2]int{i, b.column}], contents[panel] = len(contents[panel]), append(contents[panel], b.values...)
		}
	}
	var values []float64
	panels, longest := map[[2]int]extent{}, 0
	for _, panel := range slices.SortedFunc(maps.Keys(contents), func(x, y [2]int) int { return slices.Compare(x[:], y[:]) }) {
		panels[panel], longest = extent{len(values), len(contents[panel])}, max(longest, len(contents[panel]))
		values = append(values, contents[panel]...)
	}
	all = mem.New[float64](h, name, len(values))
	if copy(all.Host(), values); h.Groups() == 1 {
		return all, all, panels, within
	}
	return all, mem.New[float64](h, "panel of "+name, h.Groups()*longest), panels, within
}
