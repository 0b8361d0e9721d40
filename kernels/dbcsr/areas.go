package dbcsr

import (
	"cmp"
	"maps"
	"slices"
)

// planner cuts C into areas, and lists the products of blocks that add to each.
type planner struct {
	*product
	left, right *sparse
	inA, inB    map[[2]int]int // where each block lies in its panel
	threads     int            // in each group

	entries         []int32 // of all stacks
	values, longest int     // of C so far, and of its longest area
}

func (p *planner) areasOf(group int) (areas []area) {
	var rows []int
	for i := group / p.gridColumns; i < len(p.left.rows); i += p.gridRows {
		rows = append(rows, i)
	}
	byHeight := p.deal(rows, func(i int) int { return p.left.heights[i] })
	byCount := p.deal(rows, func(i int) int { return len(p.left.rows[i]) })
	for _, i := range rows {
		depths := p.terms(group, i)
		for columns := range slices.Chunk(slices.Sorted(maps.Keys(depths)), areaBlocks) {
			ar := area{extent: p.place(i, columns), byHeight: byHeight[i], byCount: byCount[i]}
			for step := range p.steps {
				ar.stacks = append(ar.stacks, p.stack(i, columns, depths, p.panel(group, step)))
			}
			areas = append(areas, ar)
		}
	}
	return areas
}

// place finds room in C for some blocks of row i.
func (p *planner) place(i int, columns []int) extent {
	at := p.values
	for _, j := range columns {
		p.placed[[2]int{i, j}] = p.values
		p.values += p.left.heights[i] * p.right.widths[j]
	}
	p.longest = max(p.longest, p.values-at)
	return extent{at, p.values - at}
}

// stack lists the products that one panel adds to those blocks.
func (p *planner) stack(i int, columns []int, depths map[int][]int, panel int) extent {
	first, origin := len(p.entries), p.placed[[2]int{i, columns[0]}]
	for _, j := range columns {
		for _, k := range depths[j] {
			if k%p.steps == panel {
				p.entries = append(p.entries, int32(p.inA[[2]int{i, k}]), int32(p.inB[[2]int{k, j}]),
					int32(p.placed[[2]int{i, j}]-origin),
					int32(p.left.heights[i]), int32(p.right.widths[j]), int32(p.left.widths[k]))
			}
		}
	}
	return extent{first / entryFields, (len(p.entries) - first) / entryFields}
}

// terms lists, for each of a group's columns of C, the inner indexes that add to row i.
func (p *planner) terms(group, i int) map[int][]int {
	depths := map[int][]int{}
	for _, left := range p.left.rows[i] {
		for _, right := range p.right.rows[left.column] {
			if right.column%p.gridColumns == group%p.gridColumns {
				depths[right.column] = append(depths[right.column], left.column)
			}
		}
	}
	return depths
}

// deal gives rows to threads, the heaviest first, each to the thread with the least so far.
func (p *planner) deal(rows []int, weight func(row int) int) map[int]int {
	owners, loads := map[int]int{}, make([]int, p.threads)
	heaviestFirst := func(x, y int) int { return cmp.Compare(weight(y), weight(x)) }
	for _, i := range slices.SortedStableFunc(slices.Values(rows), heaviestFirst) {
		owners[i] = slices.Index(loads, slices.Min(loads))
		loads[owners[i]] += weight(i)
	}
	return owners
}
