package meter

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/swrun/swrun/record"
)

const (
	mostHotLoops = 12
	// hotShare is the least share of all loops' cycles that makes a loop hot.
	hotShare = 0.01
)

// Describe adds the hot loops and the unpriced library calls to a record.
func (p *Program) Describe(r *record.Record) {
	r.Loops, r.Unpriced = p.hotLoops(), p.unpricedCalls()
}

func (p *Program) hotLoops() []record.Loop {
	var loops []record.Loop
	var total float64
	index := map[record.Loop]int{} // the compiler may have made several copies of a loop
	for _, s := range p.met {
		for side, f := range s.costs {
			if f == nil || f.trips == 0 {
				continue
			}
			core := [...]string{cpeSide: "CPE", mpeSide: "MPE"}[side]
			key := record.Loop{File: s.File, Line: s.Line, Core: core, Lanes: f.Lanes()}
			i, ok := index[key]
			if !ok {
				i, index[key], loops = len(loops), len(loops), append(loops, key)
				loops[i].Function, _, _ = strings.Cut(s.Function, ".")
			}
			loops[i].Trips += f.trips
			loops[i].Cycles += f.cycles / cycleParts
			total += float64(f.cycles) / cycleParts
		}
	}
	loops = slices.DeleteFunc(loops, func(l record.Loop) bool { return float64(l.Cycles) < hotShare*total })
	slices.SortStableFunc(loops, func(a, b record.Loop) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return loops[:min(len(loops), mostHotLoops)]
}

// unpricedCalls counts the calls of functions that never described themselves.
func (p *Program) unpricedCalls() []record.Call {
	metered := map[string]bool{}
	for _, s := range p.met {
		for _, symbol := range s.Defines {
			symbol, _, _ = strings.Cut(symbol, ".")
			metered[symbol] = true
		}
	}
	counts := map[string]int64{}
	for _, s := range p.met {
		symbol, _, _ := strings.Cut(s.Callee, ".")
		if s.runs > 0 && symbol != "" && s.routine == nil && !metered[symbol] && !notLibraryWork.MatchString(symbol) {
			counts[spelled(symbol)] += s.runs
		}
	}
	var calls []record.Call
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		calls = append(calls, record.Call{Name: name, Calls: counts[name]})
	}
	slices.SortStableFunc(calls, func(a, b record.Call) int { return cmp.Compare(b.Calls, a.Calls) })
	return calls
}

var (
	// notLibraryWork matches the simulator's own services, the start and end of
	// the program, and the parts of a Fortran I/O statement after its first.
	notLibraryWork = regexp.MustCompile(
		`^((slave_)?(__real_)?(athread_|(?i:crts)_|ldm_|penv_|get_cycles|get_allocatable_|` +
			`(flush|evict|get)_slave_)|(?i:p?mpi_)|GOMP_|omp_|swrun_|swgomp_|get_?coreid|` +
			`(__)?omnicopy|_?exit$|abort$|__cxa_atexit$|` +
			`_gfortran_(set_|transfer_|st_.*_done$|st_set_nml|(error_)?stop_|exit_))`)
	statement  = regexp.MustCompile(`^_gfortran_st_(.*)`)
	decoration = regexp.MustCompile(`^(_gfortran_|__.*_MOD_|__isoc\d+_)`)
	// stringHelper matches calls so many and so small that they would crowd out I/O and NetCDF.
	stringHelper = regexp.MustCompile(`^_gfortran_(string_|adjust[lr]|\w+_string)`)
)

// spelled is a symbol as the user wrote it.
func spelled(symbol string) string {
	if stringHelper.MatchString(symbol) {
		return "Fortran strings"
	}
	symbol = demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams)
	return decoration.ReplaceAllString(statement.ReplaceAllString(symbol, "Fortran $1"), "")
}
