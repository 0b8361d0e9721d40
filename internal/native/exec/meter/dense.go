package meter

import (
	"regexp"
	"strings"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/sim/chip"
)

// denseRoutine is a routine of BLAS or LAPACK, in any precision.
type denseRoutine struct {
	names string
	// arguments has a letter for each of the Fortran routine's, as far as they matter:
	//
	//	m n k    sizes; where there is no m it is n
	//	s        the side, L or R: k is then the order of the square matrix
	//	j        a job, which is N if no vectors are wanted
	//	w        the length of the workspace, which is -1 in a query
	//	x X      a vector that is read, or written, and after it its step
	//	a A      a matrix that is read, or written, once
	arguments string
	flops     func(d dimensions) float64
}

// dimensions is what a call's arguments say of its size.
type dimensions struct {
	m, n, k float64
	vectors float64 // how many of its jobs ask for them
}

func perElement(flops float64) func(dimensions) float64 {
	return func(d dimensions) float64 { return flops * d.n }
}

func perEntry(flops float64) func(dimensions) float64 {
	return func(d dimensions) float64 { return flops * d.m * d.n }
}

func product(flops float64) func(dimensions) float64 {
	return func(d dimensions) float64 { return flops * d.m * d.n * d.k }
}

// cubic is for a square matrix with k right-hand sides.
func cubic(factor, solve, vectors float64) func(dimensions) float64 {
	return func(d dimensions) float64 { return d.n * d.n * ((factor+vectors*d.vectors)*d.n + solve*d.k) }
}

// elimination is Gauss's on an m by n matrix. Householder's takes twice as much.
func elimination(times, vectors float64) func(dimensions) float64 {
	return func(d dimensions) float64 {
		long, short := max(d.m, d.n), min(d.m, d.n)
		return (times+vectors*d.vectors)*short*short*(long-short/3) + 4*d.m*d.n*d.k
	}
}

func banded(d dimensions) float64 { return 4 * d.n * (d.m + 1) * (d.m + 1 + d.k) }

func blasRoutines() []denseRoutine {
	return []denseRoutine{
		{"axpy", "n.x.X", perElement(2)},
		{"axpby", "n.x..X", perElement(3)},
		{"dot dotu dotc dotu_sub dotc_sub", "nx.x", perElement(2)},
		{"nrm2", "nx", perElement(2)},
		{"asum amax amin", "nx", perElement(1)},
		{"scal", "n.X", perElement(1)},
		{"copy", "nx.X", perElement(0)},
		{"swap", "nX.X", perElement(0)},
		{"rot rotm", "nX.X", perElement(6)},
		{"gemv", ".mn.a", perEntry(2)},
		{"symv hemv", ".n.a", perEntry(2)},
		{"spmv hpmv", ".n", perEntry(2)},
		{"gbmv", "..nmk", func(d dimensions) float64 { return 2 * d.n * (d.m + d.k + 1) }},
		{"sbmv hbmv", ".nm", perEntry(4)},
		{"trmv trsv", "...na", perEntry(1)},
		{"tpmv tpsv", "...n", perEntry(1)},
		{"tbmv tbsv", "...nm", perEntry(2)},
		{"ger geru gerc", "mn.....A", perEntry(2)},
		{"syr her spr hpr", ".n", perEntry(1)},
		{"syr2 her2 spr2 hpr2", ".n", perEntry(2)},
		{"gemm gemm3m", "..mnk", product(2)},
		{"symm hemm", "s.mn", product(2)},
		{"trmm trsm", "s...mn", product(1)},
		{"syrk herk", "..nk", product(1)},
		{"syr2k her2k", "..nk", product(2)},
	}
}

// The counts are the leading terms of the textbooks'. Those of iterations are for a usual matrix.
func lapackRoutines() []denseRoutine {
	return []denseRoutine{
		{"getrf getf2 getrf2", "mn", elimination(1, 0)},
		{"gesv", "nk", cubic(2.0/3, 2, 0)},
		{"getrs potrs sytrs hetrs pptrs", ".nk", cubic(0, 2, 0)},
		{"trtrs", "...nk", cubic(0, 1, 0)},
		{"getri", "n....w", cubic(4.0/3, 0, 0)},
		{"potrf potf2 pptrf", ".n", cubic(1.0/3, 0, 0)},
		{"sytrf hetrf", ".n....w", cubic(1.0/3, 0, 0)},
		{"potri sytri hetri", ".n", cubic(2.0/3, 0, 0)},
		{"trtri", "..n", cubic(1.0/3, 0, 0)},
		{"posv ppsv", ".nk", cubic(1.0/3, 2, 0)},
		{"sysv hesv", ".nk......w", cubic(1.0/3, 2, 0)},
		{"gecon pocon", ".n", perEntry(10)},
		{"lange lacpy laset", ".mn", perEntry(1)},
		{"gtsv ptsv", "nk", func(d dimensions) float64 { return d.n * (60 + 60*d.k) }}, // each waits for a divide
		{"gttrf pttrf", "n", perElement(60)},
		{"gttrs", ".nk", func(d dimensions) float64 { return 60 * d.n * d.k }},
		{"gbsv", "nm.k", banded},
		{"gbtrf", ".nm", banded},
		{"pbsv", ".nmk", banded},
		{"pbtrf", ".nm", banded},
		{"gbtrs", ".nm.k", product(6)},
		{"pbtrs", ".nmk", product(4)},
		{"geqrf gelqf", "mn....w", elimination(2, 0)},
		{"geqp3", "mn.....w", elimination(4, 0)},
		{"orgqr ungqr", "mn.....w", elimination(2, 0)},
		{"ormqr unmqr", "..mnk......w", product(4)},
		{"gels", ".mnk.....w", elimination(2, 0)},
		{"gelsd gelss", "mnk........w", elimination(12, 0)},
		{"syev heev syevd heevd", "j.n....w", cubic(4.0/3, 0, 8)},
		{"syevr heevr", "j..n.............w", cubic(4.0/3, 0, 3)},
		{"syevx heevx", "j..n............w", cubic(4.0/3, 0, 3)},
		{"spev hpev", "j.n", cubic(4.0/3, 0, 8)},
		{"stev steqr", "jn", cubic(0, 0, 6)},
		{"sygv hegv sygvd hegvd", ".j.n......w", cubic(8.0/3, 0, 9)},
		{"geev", "jjn.........w", cubic(10, 0, 15)},
		{"gesvd", "jjmn........w", elimination(4, 12)},
		{"gesdd", "jmn........w", elimination(4, 12)},
	}
}

// denseSymbol parts a symbol into its interface, its precision, the routine, and the mark of 64-bit integers.
var denseSymbol = regexp.MustCompile(
	`^(cblas_|LAPACKE_|)i?(dz|zd|sc|cs|[sdcz])([a-z0-9]+?(?:_sub)?)(?:_work)?(_?|_?_64_?|64_)$`)

// denseCall is how one symbol takes its arguments.
type denseCall struct {
	denseRoutine
	lapack  bool
	byValue bool // C's interfaces; Fortran passes addresses
	first   int  // the place of the first argument: C's begin with the layout of a matrix
	wide    bool // its integers have 64 bits
	bytes   int64
	complex bool
}

func densePrice(symbol string) price {
	parts := denseSymbol.FindStringSubmatch(symbol)
	if parts == nil || parts[1] == "" && parts[4] == "" { // a plain name may be anybody's
		return price{}
	}
	// Of two letters the second may belong to the routine, as in scopy and scal.
	for _, cut := range []int{len(parts[2]), 1} {
		precision, name := parts[2][:cut], parts[2][cut:]+parts[3]
		d := denseCall{byValue: parts[1] != "", wide: strings.Contains(parts[4], "64"), bytes: 4}
		if !d.find(name) {
			continue
		}
		d.complex = strings.ContainsAny(precision, "cz")
		if strings.ContainsAny(precision, "dz") {
			d.bytes *= 2
		}
		if d.complex {
			d.bytes *= 2
		}
		if d.byValue && !d.onVectors() && !strings.HasSuffix(name, "ttrf") {
			d.first = 1
		}
		if d.lapack {
			return price{"LAPACK", inspected, d.charge}
		}
		return price{"BLAS", inspected, d.charge}
	}
	return price{}
}

func (d *denseCall) find(name string) bool {
	for i, table := range [][]denseRoutine{blasRoutines(), lapackRoutines()} {
		for _, r := range table {
			if strings.Contains(" "+r.names+" ", " "+name+" ") {
				d.denseRoutine, d.lapack = r, i == 1
				return true
			}
		}
	}
	return false
}

func (d denseCall) onVectors() bool { return strings.ContainsAny(d.arguments, "xX") }

func (d denseCall) integer(c call, arg int) int64 {
	word := c.args[arg]
	switch {
	case !d.byValue && d.wide:
		return read[int64](c, arg)
	case !d.byValue:
		return int64(read[int32](c, arg))
	case d.wide:
		return int64(word)
	}
	return int64(int32(word))
}

// letter reads an option, in lower case.
func (d denseCall) letter(c call, arg int) byte {
	const cblasLeft, lowerCase = 141, 0x20
	switch {
	case !d.byValue:
		return read[byte](c, arg) | lowerCase
	case byte(c.args[arg]) == cblasLeft:
		return 'l'
	}
	return byte(c.args[arg]) | lowerCase
}

// measure reads a call's sizes. They are zero if it only asks how much workspace it needs.
func (d denseCall) measure(c call) (size dimensions) {
	var side byte
	for i, letter := range d.arguments {
		switch arg := d.first + i; letter {
		case 'm':
			size.m = float64(max(d.integer(c, arg), 0))
		case 'n':
			size.n = float64(max(d.integer(c, arg), 0))
		case 'k':
			size.k = float64(max(d.integer(c, arg), 0))
		case 's':
			side = d.letter(c, arg)
		case 'j':
			if d.letter(c, arg) != 'n' {
				size.vectors++
			}
		case 'w':
			if d.isQuery(c, arg) {
				return dimensions{}
			}
		}
	}
	if !strings.Contains(d.arguments, "m") {
		size.m = size.n
	}
	if side == 'l' {
		size.k = size.m
	} else if side != 0 {
		size.k = size.n
	}
	return size
}

func (d denseCall) isQuery(c call, arg int) bool {
	if d.complex && d.names == "geev" { // it has one array of eigenvalues, not two
		arg--
	}
	return arg < c.site.Count && d.integer(c, arg) == -1
}

func (d denseCall) charge(c call) {
	size := d.measure(c)
	flops := d.flops(size)
	if d.complex {
		flops *= 4
	}
	efficiency, onCPEs, trips := c.costs().BLASEfficiency, c.costs().CPEBLASEfficiency, size.n
	if d.lapack {
		efficiency, onCPEs = c.costs().LAPACKEfficiency, c.costs().CPELAPACKEfficiency
	}
	entries := size.m*size.n + size.k*(size.m+size.n) // that it loads at least once
	if d.onVectors() {
		entries = size.n
	} else if d.lapack {
		entries = min(entries, flops)
	}
	if c.program.image.Symbol("swrun_blas_on_cpes") != 0 {
		bytes := entries * float64(d.bytes) * float64(max(1, strings.Count(strings.ToLower(d.arguments), "x")))
		if cycles := c.spawnedCycles(flops, onCPEs, bytes); cycles < c.tunedCycles(flops, efficiency, entries) {
			c.core.Compute(cycles, int64(flops))
			return
		}
	}
	for i, letter := range d.arguments {
		switch arg := d.first + i; letter {
		case 'x', 'X':
			step := d.integer(c, arg+1)
			c.stream(c.id(arg), c.args[arg], max(step, -step)*d.bytes, d.bytes, letter == 'X')
		case 'a', 'A': // taken to be contiguous, so the race check is not told
			c.stream(0, c.args[arg], d.bytes, d.bytes, letter == 'A')
			trips = size.m * size.n
		}
	}
	short(2)(c)
	c.computes(flops, efficiency, entries, int64(trips))
}

// computes charges a tuned routine, with the streams that have been put
// together, at a share of the core's peak and a cycle for each entry that it loads.
func (c call) computes(flops, efficiency, entries float64, trips int64) {
	if len(c.streams) == 0 {
		trips = 0
	}
	c.runStreams(pipeline.Work{Cycles: c.tunedCycles(flops, efficiency, entries), Flops: int64(flops)}, int(trips))
}

func (c call) tunedCycles(flops, efficiency, entries float64) float64 {
	return flops/(efficiency*peakFlops(c.core.Pipeline.Core)) + entries
}

// spawnedCycles is how long the MPE waits for a group's CPEs to do a routine, reading its data as they compute.
func (c call) spawnedCycles(flops, efficiency, bytes float64) float64 {
	model := c.program.chip
	perNS := efficiency * peakFlops(model.CPE) * model.CPE.ClockGHz * float64(c.core.Machine().Config.CPEs)
	ns := model.Sync.SpawnNS + max(flops/perNS, bytes/memory.BlockBytes*model.Memory.ReadNS)
	return ns * model.MPE.ClockGHz
}

// peakFlops is those of a cycle.
func peakFlops(core chip.Core) float64 { return float64(2 * core.FloatPipes * core.VectorLanes) }
