// Package workload runs a Go program on the simulated chip and returns its record.
//
// A [Workload] is a name, its source and a function that drives a [Host]. Hand
// one to cli.Main for swrun's flags and reports, or to [Run] and [Amdahl] in a test.
package workload

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/internal/support/spell"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Workload is a program for the chip.
type Workload struct {
	Name, Summary string
	// Source holds the Go files of the kernels, which are priced from it:
	//
	//	//go:embed *.go
	//	var source embed.FS
	Source fs.FS
	// Kernels describes the kernels for listing and for completion. It may be left out.
	Kernels []Kernel
	Options []Option
	// CacheKB is the data cache that the workload prefers, if the chip has it. With 0 it is the chip's default.
	CacheKB int
	// Replicates says that its tasks go through replicate.AsAsked, so that it can take --protect replicate.
	Replicates bool
	// AllGroups makes every core group of the chip the default, and not one.
	AllGroups bool
	// Partitioned says that each group's team has data of its own. A kernel that is left
	// to plain Go would do only the first group's, so one is picked out on one group only.
	Partitioned bool
	// Run is the program. An error means that its options were bad.
	Run func(*Host) error
}

// Kernel describes one of a workload's kernels.
type Kernel struct{ Name, Summary string }

// Option is a workload's own setting, given as --opt NAME=VALUE.
type Option struct {
	Name, Summary, Default string
	// Choices lists the values allowed. With none, any is.
	Choices []string
}

// Size is how large a problem the workload should set up.
type Size string

// The sizes.
const (
	Small  Size = "small"
	Medium Size = "medium"
	Large  Size = "large"
)

// Config is how to run a workload. Zero values mean the defaults.
type Config struct {
	Chip         chip.Chip
	Groups, CPEs int
	CacheKB      *int
	StackInMain  bool

	Size    Size
	Options map[string]string
	// Kernel picks one kernel to simulate. The rest is computed, but takes no time.
	Kernel string
	// StopAfter ends the run after that many kernel launches.
	StopAfter int
	Allow     []finding.Kind
	// Protect is the defence against faults, if any.
	Protect Protection
	// Replay holds the switches of that defence, as --replay gives them.
	Replay map[string]string
	// Faults is what swrun inject does to the run.
	Faults *fault.Plan
	// Rerun marks a run that is not the user's main one, and so writes no files.
	Rerun bool
	// Advise adds advice to the record, at some cost in host time.
	Advise bool

	// Progress is told the fraction done after each of the workload's Steps.
	Progress func(done float64)

	// Trace is sent the offloaded run's timeline as Chrome trace JSON, cut at TraceLimit bytes.
	Trace      io.Writer
	TraceLimit int64

	// Watch is called before each region, and what it returns after, for timing the host.
	Watch func(name string, serial bool) (done func())
	// Untimed runs the workload as plain Go on one thread, with no model.
	Untimed bool
	// Threads and RunAhead change host time only; see cg.Config.
	Threads, RunAhead int
}

// options returns every option's value, and refuses a config that does not suit the workload.
func (w Workload) options(config Config) (map[string]string, error) {
	switch {
	case w.Run == nil:
		return nil, fmt.Errorf("the workload %q has no Run function", w.Name)
	case !slices.Contains([]Size{Small, Medium, Large}, config.Size):
		return nil, fmt.Errorf("there is no size %q: choose small, medium or large", config.Size)
	case config.Protect == Replicate && !w.Replicates:
		return nil, fmt.Errorf("%s has no tasks to replicate", w.Name)
	case w.Partitioned && config.Kernel != "" && config.Groups > 1:
		return nil, fmt.Errorf("a kernel of %s runs alone on one core group only, since each group has data of its own; run all of %[1]s to time it on %d", w.Name, config.Groups)
	case config.StopAfter < 0:
		return nil, fmt.Errorf("cannot stop after %d launches", config.StopAfter)
	}
	if names := w.kernelNames(); config.Kernel != "" && len(names) > 0 && !slices.Contains(names, config.Kernel) {
		return nil, fmt.Errorf("%s has no kernel %q%s", w.Name, config.Kernel, spell.Hint(config.Kernel, names))
	}
	values := map[string]string{}
	for _, option := range w.Options {
		value, given := config.Options[option.Name]
		if !given {
			value = option.Default
		} else if len(option.Choices) > 0 && !slices.Contains(option.Choices, value) {
			return nil, fmt.Errorf("the option %s cannot be %q: choose %s", option.Name, value, strings.Join(option.Choices, " or "))
		}
		values[option.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(config.Options)) {
		if _, known := values[name]; !known {
			return nil, fmt.Errorf("%s has no option %q%s", w.Name, name, spell.Hint(name, slices.Sorted(maps.Keys(values))))
		}
	}
	return values, nil
}

func (w Workload) kernelNames() []string {
	var names []string
	for _, k := range w.Kernels {
		names = append(names, k.Name)
	}
	return names
}
