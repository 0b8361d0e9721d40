package driver

import (
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/build/arch"
)

// VerdictsVariable has the driver build for verdicts, if it is set.
const VerdictsVariable = "SWRUN_VERDICTS"

// These come after the user's options, and so override them.
var (
	// meteringFlags keep simulated time independent of the host's vector unit,
	// and leave all code generation to the compile step, where the plugin sees it.
	meteringFlags = []string{
		"-fno-tree-loop-vectorize", "-fno-tree-slp-vectorize", "-fno-lto", "-fno-finite-loops",
		"-fno-allow-store-data-races",
	}

	// runtimeFlags make code that can be loaded into swrun and run on its fibers.
	runtimeFlags = []string{
		"-fPIC", "-fno-semantic-interposition", "-fstack-clash-protection", "-fasynchronous-unwind-tables",
		"-fcf-protection=none",
	}

	// lineFlags keep like calls apart, since a finding names a call by its return address.
	lineFlags = []string{"-fno-crossjumping", "-fno-tree-tail-merge"}

	// offloadFlags leave target regions to us, keep equal ones apart, and
	// let a function hand over to its twin for CPEs.
	offloadFlags = []string{"-foffload=disable", "-fno-ipa-icf-functions", "-fno-ipa-ra"}

	// These stop GCC from answering as if there were no device. gfortran warns of any that its release lacks.
	deviceQueryFlags15 = []string{"-fno-builtin-omp_is_initial_device"}
	deviceQueryFlags16 = []string{"-fno-builtin-omp_get_initial_device", "-fno-builtin-omp_get_num_devices"}

	// verdictFlags have every access traced. Such code gains little by optimisation, and is slow to compile with it.
	verdictFlags = []string{pluginArgument("verdicts"), "-O1", "-g1"}

	// fortranFlags leave signals to swrun.
	fortranFlags = []string{"-fno-backtrace"}

	// linkFlags make a shared object with nothing undefined, which can also be started.
	linkFlags = []string{"-shared", "-Wl,-Bsymbolic,-z,defs,-z,noexecstack,-e,swrun_launch,-u,main,-u,swrun_self",
		// Fixed addresses, with the constants and globals where the lengths of file names cannot move them.
		"-Wl,-Ttext-segment=0x110000000000,--section-start=.swrun.text=0x110004000000,-Tdata=0x110010000000"}
)

var (
	// hostOption matches options that choose the host's instructions or the form
	// of its executables. Neither says anything about the simulated chip.
	hostOption = regexp.MustCompile(
		`^-(m.*|static.*|s|(no-)?pie|f(no-)?(pic|PIC|pie|PIE)|flto.*|f(no-)?fat-lto-objects|fuse-linker-plugin|` +
			`fwhole-program|foffload.*|ftree-parallelize-loops=.*|ftrampoline-impl=.*|ftls-model=.*|g0)$`)

	// compileOnlyOption matches options that at a link would add libgomp, or
	// start-up code that changes the floating-point mode of swrun itself.
	compileOnlyOption = regexp.MustCompile(`^-(fopenmp|fopenacc|Ofast|ffast-math|funsafe-math-optimizations)$`)

	libgomp   = regexp.MustCompile(`^-lgomp$|(^|/|^-l:)libgomp\.(a|so[.0-9]*)$`)
	sanitizer = regexp.MustCompile(`^-fsanitize=(.*,)?(address|hwaddress|thread|leak)(,|$)`)
)

func isHostOption(option string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(option, prefix) }
	return hostOption.MatchString(option) && !slices.ContainsFunc(arch.Host().LayoutOptions, starts)
}

func withoutHostOptions(options []string) []string { return slices.DeleteFunc(options, isHostOption) }

func isLibgomp(word string) bool { return libgomp.MatchString(word) }

func needsOwnRuntime(option string) bool { return sanitizer.MatchString(option) }
