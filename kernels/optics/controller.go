package optics

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/replicate"
	"github.com/swrun/swrun/workload"
)

const (
	parts = 32 // tasks in each stage
	side  = 4  // pixels across the spot of one lenslet
	spot  = side * side
	// exposures is how many different frames the camera goes through.
	exposures = 3
	// The integrator keeps this much of the last command.
	leak = 0.9
)

// controller is a Shack-Hartmann sensor and a leaky integrator.
type controller struct {
	lenslets, actuators int
	set                 *replicate.Set[float64]

	pixels, dark, gain *mem.Array[float64]
	reconstructor      *mem.Array[float64] // actuators by slopes
	slopes, command    *mem.Array[float64]
	frame              *mem.Array[int]
}

type part = replicate.Part[float64]

func newController(h *workload.Host) *controller {
	lenslets := map[workload.Size]int{workload.Small: 256, workload.Medium: 832, workload.Large: 2048}[h.Size()]
	random := rand.New(rand.NewPCG(3, 4))
	uniform := func(name string, n int, low, high float64) *mem.Array[float64] {
		a := mem.New[float64](h, name, n)
		for i, values := 0, a.Host(); i < n; i++ {
			values[i] = low + (high-low)*random.Float64()
		}
		return a
	}
	c := &controller{
		lenslets: lenslets, actuators: lenslets,
		set: replicate.AsAsked(h, replicate.Options[float64]{
			Longest: 2 * lenslets / parts, InFlight: 2 * parts,
		}),
		pixels:        uniform("pixels", exposures*lenslets*spot, 0, 1000),
		dark:          uniform("dark", lenslets*spot, 0, 100),
		gain:          uniform("gain", lenslets*spot, 0.9, 1.1),
		reconstructor: uniform("reconstructor", lenslets*2*lenslets, -1, 1),
		slopes:        mem.New[float64](h, "slopes", 2*lenslets),
		command:       mem.New[float64](h, "command", lenslets),
		frame:         mem.New[int](h, "frame", 1),
	}
	h.Result(c.command)
	return c
}

// afterAll adds a dependence on each task's part of an array.
func afterAll(a *mem.Array[float64], clauses ...gomp.TaskClause) []gomp.TaskClause {
	for p := range parts {
		clauses = append(clauses, gomp.In(a, p*a.Len()/parts))
	}
	return clauses
}

// measure creates the tasks that calibrate the pixels and find each spot's centre of gravity.
func (c *controller) measure(t *gomp.Thread, clauses ...gomp.TaskClause) {
	n := c.lenslets / parts
	for first := 0; first < c.lenslets; first += n {
		centroids := func(t *gomp.Thread, out part) {
			exposure := c.frame.Get(t, 0) % exposures
			spots := t.Loop(n)
			raw := c.pixels.ReadN(spots, (exposure*c.lenslets+first)*spot, n*spot)
			dark, gain := c.dark.ReadN(spots, first*spot, n*spot), c.gain.ReadN(spots, first*spot, n*spot)
			slopes := out.Array.WriteN(spots, out.At, out.N)
			for i := range spots.Run() {
				var flux, x, y float64
				for p := range spot {
					light := max((raw[i*spot+p]-dark[i*spot+p])*gain[i*spot+p], 0)
					flux, x, y = flux+light, x+light*(float64(p%side)-1.5), y+light*(float64(p/side)-1.5)
				}
				slopes[2*i], slopes[2*i+1] = x/flux, y/flux
			}
		}
		c.set.Create(t, replicate.Task[float64]{
			Out: part{Array: c.slopes, At: 2 * first, N: 2 * n}, Private: true, Body: centroids,
		}, append(clauses, gomp.Named("centroids"))...)
	}
}

// reconstruct creates the tasks that multiply the slopes by the reconstructor.
func (c *controller) reconstruct(t *gomp.Thread, clauses ...gomp.TaskClause) {
	n, columns := c.actuators/parts, c.slopes.Len()
	for first := 0; first < c.actuators; first += n {
		product := func(t *gomp.Thread, out part) {
			for i := range n {
				terms, sum := t.Loop(columns), 0.0
				row, slopes := c.reconstructor.Read(terms, (first+i)*columns), c.slopes.Read(terms, 0)
				for j := range terms.SIMD() {
					sum += row[j] * slopes[j]
				}
				out.Array.Set(t, out.At+i, leak*out.Array.Get(t, out.At+i)-sum)
			}
		}
		c.set.Create(t, replicate.Task[float64]{Out: part{Array: c.command, At: first, N: n}, Body: product},
			append(clauses, gomp.Named("product"))...)
	}
}

// reference is the last command as gonum computes it.
func (c *controller) reference(frames int) []float64 {
	var pushes [exposures]mat.VecDense
	xs, ys, light := make([]float64, spot), make([]float64, spot), make([]float64, spot)
	for p := range spot {
		xs[p], ys[p] = float64(p%side)-1.5, float64(p/side)-1.5
	}
	for e := range pushes {
		var slopes []float64
		for at := 0; at < c.lenslets*spot; at += spot {
			floats.SubTo(light, c.pixels.Host()[e*c.lenslets*spot+at:][:spot], c.dark.Host()[at:][:spot])
			floats.Mul(light, c.gain.Host()[at:][:spot])
			for p := range light {
				light[p] = max(light[p], 0)
			}
			slopes = append(slopes, floats.Dot(light, xs)/floats.Sum(light), floats.Dot(light, ys)/floats.Sum(light))
		}
		pushes[e].MulVec(mat.NewDense(c.actuators, len(slopes), c.reconstructor.Host()),
			mat.NewVecDense(len(slopes), slopes))
	}
	command := make([]float64, c.actuators)
	for frame := range frames {
		floats.Scale(leak, command)
		floats.Sub(command, pushes[frame%exposures].RawVector().Data)
	}
	return command
}

func (c *controller) verify(h *workload.Host, want []float64) {
	h.Check("the command is gonum's", floats.Distance(c.command.Host(), want, 2)/floats.Norm(want, 2), 0, 1e-12)
}
