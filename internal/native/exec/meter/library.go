package meter

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/native/exec/image"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// A mode tells the glue's library_calls.c how to trace the calls of one callee.
const (
	traced    = 1 << iota
	inspected // its price reads the program's memory, so the trace is drained as it returns
	timed     // its records hold host time, and so differ from run to run
	hostOnly  // a CPE may not call it
	announced // the simulator is told first, since data may leave the process
	drawn     // its result is left out of the trace, where it would keep any work from repeating
)

// The words of the records before and after a library call.
const (
	targetWord = iota // 0 after the call
	hostTimeWord
	argumentsWord
	resultWord = argumentsWord
)

// mostArguments is how many the plugin records.
const mostArguments = 20

// price is how the calls of some library functions are charged.
type price struct {
	family string // their row in the report
	mode   uint64
	charge routine
}

// callee is a library function that the program calls.
type callee struct {
	price
	symbol  string
	library string // the name of its file
	used    libraryUse
	kept    libraryUse
	listed  bool    // among those called
	touches routine // see touchesOf
}

// isPlain reports whether a call's price depends only on its records, and it changes nothing but its row's count.
func (c *callee) isPlain() bool {
	families := []string{allocation, stringWork, quadMath, otherWork}
	return c.mode == traced|drawn || c.mode == traced && slices.Contains(families, c.family) && c.touches == nil
}

// libraries is what a program's calls into libraries need.
type libraries struct {
	// AnnouncesOutput has the program ask for "output" before each call that may send data out of the process.
	// AnnouncesAll adds every other call whose effects the trace may not show.
	AnnouncesOutput, AnnouncesAll bool

	image    *image.Image
	chip     *chip.Chip
	inKernel func() bool
	callees  map[uint64]*callee // by address
	called   []*callee          // in the order of their first calls
	plans    map[uint64]fftPlan // by FFTW's handle
	netCDF   netCDF
	date     dateUse
	hostPace float64 // 0 until it is needed

	// The latest entry of callees that was looked up, since a loop calls the same one again.
	lastTarget uint64
	lastCallee *callee
}

// WatchLibraries tells the meter whose code the program holds, and how to learn whether a kernel is under way.
func (p *Program) WatchLibraries(im *image.Image, c *chip.Chip, inKernel func() bool) {
	p.libraries = libraries{
		image: im, chip: c, inKernel: inKernel, callees: map[uint64]*callee{}, plans: map[uint64]fftPlan{},
	}
}

var (
	// languageLibrary matches the libraries that the chip's toolchain has for CPEs too.
	languageLibrary = regexp.MustCompile(
		`^(lib(c(-private)?|m|mvec|dl|rt|pthread|gfortran|quadmath|stdc\+\+|gcc_s|atomic)(-[\d.]+)?\.so|ld-linux)`)
	mpiLibrary = regexp.MustCompile(`^lib(mpi(ch|fort|cxx)?[._]|open-(pal|rte))`)
	// traceable matches the functions, besides libm's, that change nothing but what the trace shows.
	traceable = regexp.MustCompile(`^((__)?mem(cpy|move|set|cmp)(_chk)?|__(mul|div|pow)\w+[23]|_gfortran_pow_\w+)$`)
	// compilerHelper matches what the static parts of those libraries add to a program.
	compilerHelper = regexp.MustCompile(`^(__[a-z0-9_]+|atexit)$`)
	// service matches what the simulator serves and charges by itself, and the start and end of the program.
	service = regexp.MustCompile(
		`^((slave_)?(__real_)?(athread_|(?i:crts)_|ldm_|penv_|get_cycles|get_allocatable_|` +
			`(flush|evict|get)_slave_)|(?i:p?mpix?_)|GOMP_|omp_|swrun_|swgomp_|get_?coreid|` +
			`(__)?omnicopy|_?exit$|abort$|__cxa_atexit$|_gfortran_(set_|(error_)?stop_|exit_))`)
)

// outward lists the families of a language's functions that reach files.
var outward = []string{formattedIO, fileIO, fortranIO}

// LibraryMode says how to trace the calls of the function at target, which the site with that
// description is about to make. File and symbol are what the dynamic linker knows of the target.
func (p *Program) LibraryMode(description, target uint64, file, symbol string) uint64 {
	if known := p.callees[target]; known != nil {
		return known.mode
	}
	origin := image.Foreign
	if file == "" {
		symbol, origin = p.image.CodeAt(target)
	}
	if origin == image.Metered {
		return 0
	}
	s, err := p.find(description)
	if err == nil && s.Callee != "" {
		symbol = s.Callee
	} else if symbol == "" {
		symbol = nameOfVariant(target)
	}
	c := &callee{symbol: strings.TrimPrefix(symbol, "__wrap_"), library: filepath.Base(file)}
	if file == "" {
		c.library = "foreign objects"
	}
	switch {
	case service.MatchString(c.symbol) || mpiLibrary.MatchString(c.library):
		return 0
	case origin == image.Runtime || file == "" && compilerHelper.MatchString(c.symbol):
		c.price = languagePrice(c.symbol)
	case languageLibrary.MatchString(c.library):
		c.price = languagePrice(c.symbol)
		if c.charge == nil {
			c.price = priceOfAnyIn(c.library)
		}
	default:
		c.price = packagePrice(c.symbol, c.library)
		c.mode |= hostOnly
	}
	if c.charge == nil {
		return 0
	}
	c.mode |= traced
	if p.AnnouncesOutput && (c.mode&hostOnly != 0 || slices.Contains(outward, c.family)) ||
		p.AnnouncesAll && !traceable.MatchString(c.symbol) && !strings.HasPrefix(c.library, "libm") {
		c.mode |= announced
	}
	p.callees[target] = c
	return c.mode
}

// nameOfVariant names a function of which libc has a nameless version for each kind of processor.
func nameOfVariant(target uint64) string {
	for name := range strings.FieldsSeq("memcpy memmove memset memcmp memchr strlen strcpy strcmp strncmp strcasecmp") {
		if loader.Symbol(name) == target {
			return name
		}
	}
	return ""
}

// packagePrice prices a function of a library that does not come with a language.
func packagePrice(symbol, library string) price {
	for _, find := range []func(string) price{densePrice, fftPrice, netCDFPrice} {
		if found := find(symbol); found.charge != nil {
			return found
		}
	}
	name, _, _ := strings.Cut(library, ".so")
	return price{name, timed, call.estimate}
}

// IsTimed reports whether the calls of that mode are priced by the host's time.
func IsTimed(m uint64) bool { return m&uint64(timed) != 0 }

// openCall is a library call that has not returned yet.
type openCall struct {
	site     *site
	callee   *callee
	hostTime uint64
	busy     engine.Time // of the core, before it
	args     [mostArguments]uint64
}

// mostOpenCalls bounds those that exceptions and longjmp have left open.
const mostOpenCalls = 256

// meterLibrary takes in a record from before or after a call, and returns its words.
func (t *trace) meterLibrary(s *site, words []uint64) int {
	if words[targetWord] != 0 {
		t.enterLibrary(s, words)
		return s.libraryWords(words)
	}
	for i := len(t.open) - 1; i >= 0; i-- {
		if open := &t.open[i]; open.site == s {
			t.charge(open.callee, call{t, s, words[resultWord], open.args[:], open, words[hostTimeWord]})
			t.open = append(t.open[:i], t.open[i+1:]...) // slices.Delete would clear the last
			break
		}
	}
	return s.libraryWords(words)
}

func (s *site) libraryWords(words []uint64) int {
	if words[targetWord] != 0 {
		return argumentsWord + s.Count
	}
	return resultWord + 1
}

func (t *trace) enterLibrary(s *site, words []uint64) {
	if t.program.lastTarget != words[targetWord] {
		t.program.lastTarget, t.program.lastCallee = words[targetWord], t.program.callees[words[targetWord]]
	}
	c := t.program.lastCallee
	if s.callee != c {
		s.callee, s.callsOthers = cmp.Or(s.callee, c), s.callee != nil
	}
	if c.mode&hostOnly != 0 && !t.runner.IsMPE() {
		t.refuseOnCPE(s, c)
	}
	if len(t.open) == mostOpenCalls {
		t.open = slices.Delete(t.open, 0, mostOpenCalls/2)
	}
	t.open = append(t.open, openCall{site: s, callee: c, hostTime: words[hostTimeWord]})
	open := &t.open[len(t.open)-1]
	copy(open.args[:], words[argumentsWord:][:s.Count])
	open.busy = t.core.Usage.Compute
}

func (t *trace) refuseOnCPE(s *site, c *callee) {
	name := spelled(c.symbol)
	t.runner.Fail(check.Problem{
		Kind: finding.HostOnlyCall, Site: s.id,
		Message: fmt.Sprintf("%v calls %s, in %s, which was not built for CPEs", t.runner, name, c.library),
		Fix:     fmt.Sprintf("call %s on the MPE, or compile it with swrun cc -fopenmp and declare target", name),
	})
}

func (t *trace) costs() *chip.Library { return &t.program.chip.Library }

// spend charges for a library's own code, given as cycles of the MPE.
func (c call) spend(cycles float64) {
	if c.side == cpeSide {
		cycles *= c.costs().CPEFactor
	}
	c.core.Compute(cycles, 0)
}

// wait charges for a time that does not depend on the core.
func (c call) wait(ns float64) { c.core.Compute(ns*c.core.Pipeline.Core.ClockGHz, 0) }

// read is the value that an argument points to.
func read[T any](c call, arg int) T { return *at[T](c.args[arg]) }

// integer is an argument of type int.
func (c call) integer(arg int) int64 { return int64(int32(c.args[arg])) }
