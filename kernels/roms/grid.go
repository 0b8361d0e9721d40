package roms

import "github.com/swrun/swrun/mem"

// A field is an (i, j, k) array, i fastest and k = 0 at the bottom, or a piece of scratch.
type field = *mem.Array[float64]

// An axis names a horizontal direction, and so a component of velocity.
type axis int

const (
	x axis = iota // eastward
	y             // northward
)

var axes = [...]axis{x, y}

// A vector is on the C grid: x on each cell's west face, y on its south face.
// The y component is zero on both walls, rows 0 and ny, which no kernel writes.
type vector [2]field

const (
	ghosts = 2  // cells beyond each edge: the half-width of the widest stencil
	block  = 16 // elements in 128 B, the unit that main memory serves
)

// A grid lays a basin out in memory. A block of padding between rows holds their
// ghost cells, so every row starts on a block and no store has to merge with memory.
type grid struct {
	basin
	pitch, plane int        // elements from row to row, and from level to level
	perMetre     [2]float64 // 1/dx and 1/dy
}

func newGrid(b basin) grid {
	pitch := b.nx + block
	return grid{b, pitch, pitch * (b.ny + 2*ghosts), [2]float64{1 / b.dx, 1 / b.dy}}
}

func (g *grid) at(i, j, k int) int { return i + (j+ghosts)*g.pitch + k*g.plane }

// level returns the offset from level k to the one n above it, stopping at the top and bottom.
func (g *grid) level(k, n int) int { return (min(max(k+n, 0), g.nz-1) - k) * g.plane }

// stride is the distance in memory between neighbours along an axis.
func (g *grid) stride(a axis) int {
	if a == x {
		return 1
	}
	return g.pitch
}

// position gives a cell's centre as fractions of the basin's length and width.
func (g *grid) position(i, j int) (east, north float64) {
	return (float64(i) + 0.5) / float64(g.nx), (float64(j) + 0.5) / float64(g.ny)
}

// coriolis is f at the points of row j that hold a's component.
func (g *grid) coriolis(a axis, j int) float64 {
	return g.f0 + g.beta*g.dy*(float64(j)+0.5*float64(1-a))
}

// newField pads each field so that the next one starts five cache sets further
// on. Otherwise equal elements of all fields could share one set of four ways.
func (g *grid) newField(owner mem.Owner, name string, levels int) field {
	const line, sets = 32, 32
	lines := ceilDiv(levels*g.plane, line*sets)*sets + 5
	return mem.New[float64](owner, name, lines*line)
}

func (g *grid) newVector(owner mem.Owner, name string, levels int) vector {
	return vector{g.newField(owner, name+".x", levels), g.newField(owner, name+".y", levels)}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
