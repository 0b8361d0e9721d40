// Package workload runs a Go program on the simulated chip and returns its record.
//
// A [Workload] is a name, its source and a function that drives a [Host]. Hand
// one to cli.Main for swrun's flags and reports, or to [Run] and [Amdahl] in a test.
package workload

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/support/spell"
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
type Size = run.Size

// The sizes.
const (
	Small  Size = "small"
	Medium Size = "medium"
	Large  Size = "large"
)

// Config is how to run a workload. Zero values mean the defaults. Its fields
// follow the flags: Chip, Groups, CPEs, CacheKB, StackInMain, Size, Options,
// StopAfter, Allow, Protect, Replay and Trace. Besides those, Kernel picks one
// kernel to simulate, Advise adds advice to the record, and Untimed runs the
// workload as plain Go with no model.
type Config = run.Options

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
		return nil, fmt.Errorf("a kernel of %s runs alone on one core group only, "+
			"since each group has data of its own; run all of %[1]s to time it on %d", w.Name, config.Groups)
	case config.StopAfter < 0:
		return nil, fmt.Errorf("cannot stop after %d launches", config.StopAfter)
	}
	names := w.kernelNames()
	if config.Kernel != "" && len(names) > 0 && !slices.Contains(names, config.Kernel) {
		return nil, fmt.Errorf("%s has no kernel %q%s", w.Name, config.Kernel, spell.Hint(config.Kernel, names))
	}
	values := map[string]string{}
	for _, option := range w.Options {
		value, given := config.Options[option.Name]
		if !given {
			value = option.Default
		} else if len(option.Choices) > 0 && !slices.Contains(option.Choices, value) {
			choices := strings.Join(option.Choices, " or ")
			return nil, fmt.Errorf("the option %s cannot be %q: choose %s", option.Name, value, choices)
		}
		values[option.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(config.Options)) {
		if _, known := values[name]; !known {
			hint := spell.Hint(name, slices.Sorted(maps.Keys(values)))
			return nil, fmt.Errorf("%s has no option %q%s", w.Name, name, hint)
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
