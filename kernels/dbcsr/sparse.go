package dbcsr

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

// sparse is a matrix of dense blocks, as the host builds it.
type sparse struct {
	heights, widths []int
	rows            [][]block // each in order of columns
}

type block struct {
	column int
	values []float64 // row by row
}

// byRow orders the places of blocks.
func byRow(x, y [2]int) int { return slices.Compare(x[:], y[:]) }

// generate makes two matrices like those of a molecule: a block for each pair of
// atoms that interact, its size set by their elements. Some regions are crowded.
func generate(atoms int) (a, b *sparse) {
	random, sizes := rand.New(rand.NewPCG(5, 6)), make([]int, atoms)
	for i := range sizes {
		sizes[i] = []int{5, 5, 13, 5, 9, 5, 23}[random.IntN(7)]
	}
	fill := func(density func(row int) float64) *sparse {
		m := &sparse{heights: sizes, widths: sizes, rows: make([][]block, atoms)}
		for i := range atoms {
			for j := range atoms {
				if i == j || random.Float64() < density(i) {
					values := make([]float64, sizes[i]*sizes[j])
					for v := range values {
						values[v] = random.Float64() - 0.5
					}
					m.rows[i] = append(m.rows[i], block{j, values})
				}
			}
		}
		return m
	}
	crowded := func(row int) float64 { return 0.02 + 0.1*math.Pow(math.Sin(3*math.Pi*float64(row)/float64(atoms)), 4) }
	return fill(crowded), fill(func(int) float64 { return 0.05 })
}

// productsWith counts the products of blocks in m times other.
func (m *sparse) productsWith(other *sparse) (products int) {
	for _, row := range m.rows {
		for _, left := range row {
			products += len(other.rows[left.column])
		}
	}
	return products
}

func (m *sparse) transposed() *sparse {
	t := &sparse{heights: m.widths, widths: m.heights, rows: make([][]block, len(m.widths))}
	for i, row := range m.rows {
		for _, b := range row {
			values, width := make([]float64, len(b.values)), m.widths[b.column]
			for v, value := range b.values {
				values[v%width*m.heights[i]+v/width] = value
			}
			t.rows[b.column] = append(t.rows[b.column], block{i, values})
		}
	}
	return t
}

// blocker gathers single entries into blocks. Entries given twice add up.
type blocker struct {
	*sparse
	order  int
	found  map[[2]int][]float64
	values int
}

func newBlocker(rows, columns, order int) *blocker {
	cut := func(n int) (sizes []int) {
		for ; n > 0; n -= order {
			sizes = append(sizes, min(n, order))
		}
		return sizes
	}
	return &blocker{
		sparse: &sparse{heights: cut(rows), widths: cut(columns)}, order: order, found: map[[2]int][]float64{},
	}
}

func (b *blocker) add(i, j int, value float64) {
	if value == 0 {
		return
	}
	at := [2]int{i / b.order, j / b.order}
	if b.found[at] == nil {
		b.found[at] = make([]float64, b.heights[at[0]]*b.widths[at[1]])
		b.values += len(b.found[at])
	}
	b.found[at][i%b.order*b.widths[at[1]]+j%b.order] += value
}

func (b *blocker) matrix() *sparse {
	b.rows = make([][]block, len(b.heights))
	for _, at := range slices.SortedFunc(maps.Keys(b.found), byRow) {
		b.rows[at[0]] = append(b.rows[at[0]], block{at[1], b.found[at]})
	}
	return b.sparse
}
