package meter

import (
	"math"
	"regexp"
	"strings"
)

const fftFamily = "FFT"

var (
	// fftwSymbol parts a symbol of FFTW's C or old Fortran interface.
	fftwSymbol = regexp.MustCompile(`^(?:fftwf?|([ds])fftw)_(\w+?)_?$`)
	// fftwPlanner parts the name of a planner into its interface, its kind of transform and its rank.
	fftwPlanner = regexp.MustCompile(`^plan_(many_|)(dft_r2c|dft_c2r|dft|r2r)(?:_([123])d)?$`)
	fftwHelper  = regexp.MustCompile(
		`^(malloc|free|alloc_\w+|destroy_plan|cleanup\w*|init_threads|plan_with_nthreads|set_timelimit|\w*wisdom\w*)$`)
)

// fftPrice prices FFTW. A plan's size is noted when it is made, and charged each time that it is executed.
func fftPrice(symbol string) price {
	parts := fftwSymbol.FindStringSubmatch(symbol)
	if parts == nil {
		return price{}
	}
	fortran, name := parts[1] != "", parts[2]
	switch planner := fftwPlanner.FindStringSubmatch(name); {
	case planner != nil:
		return price{fftFamily, inspected, fftPlanner{fortran, planner[1] != "", planner[2] != "dft", planner[3]}.plan}
	case fftwHelper.MatchString(name):
		return price{fftFamily, inspected, func(c call) {
			allocates(c)
			if name == "destroy_plan" {
				delete(c.program.plans, c.plan(fortran))
			}
		}}
	case strings.HasPrefix(name, "execute"):
		return price{fftFamily, inspected | timed, func(c call) {
			if plan, known := c.program.plans[c.plan(fortran)]; known {
				c.transforms(plan)
			} else { // the guru's, or MPI's
				c.estimate()
			}
		}}
	}
	return price{}
}

// plan is the first argument, which Fortran passes by its address.
func (c call) plan(fortran bool) uint64 {
	if fortran {
		return read[uint64](c, 0)
	}
	return c.args[0]
}

// fftPlan is the size of a plan.
type fftPlan struct{ flops, bytes float64 }

type fftPlanner struct {
	fortran, many, half bool
	rank                string // if the name has it
}

func (p fftPlanner) plan(c call) {
	plan, first, integer := c.result, 0, c.integer
	if p.fortran {
		plan, first = c.plan(true), 1
		integer = func(arg int) int64 { return int64(read[int32](c, arg)) }
	}
	points, copies := 1.0, 1.0
	if p.rank != "" {
		for i := range int(p.rank[0] - '0') {
			points *= float64(integer(first + i))
		}
	} else {
		for i := range uint64(max(integer(first), 0)) {
			points *= float64(*at[int32](c.args[first+1] + 4*i))
		}
	}
	if p.many {
		copies = float64(integer(first + 2))
	}
	if p.half {
		copies /= 2
	}
	if plan == 0 {
		return
	}
	const complexBytes = 16
	size := fftPlan{5 * points * math.Log2(max(points, 2)) * copies, points * copies * complexBytes}
	c.program.plans[plan] = size
	c.transforms(size) // its tables take about as long as one transform
}

// transforms charges the usual count of 5 n log2 n flops, and a read and a write of data that outgrows the cache.
func (c call) transforms(plan fftPlan) {
	short(2)(c)
	c.computes(plan.flops, c.costs().FFTEfficiency, 0, 0)
	if cache := c.program.chip.Host; plan.bytes > float64(cache.L2KB<<10) {
		c.wait(2 * plan.bytes / float64(cache.LineBytes) * cache.MissNS)
	}
}
