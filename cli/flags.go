package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/swrun/swrun/internal/analysis/timeline"
	"github.com/swrun/swrun/internal/support/spell"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/workload"
)

const flagsVariable = "SWRUN_FLAGS"

// flags are those of every command that simulates.
type flags struct {
	app App
	cmd *cobra.Command

	chip, json, trace              string
	sets, options, allowed         []string
	groups, cpes, cache, stopAfter count
	traceMB                        count
	stack, size                    choice
	protect                        choice
	replay                         []string
	injection                      *injection // of inject
	advise                         bool
	intervals                      bool   // amdahl --range
	sweep                          *sweep // nil in other commands

	foreign      []string // the names of the front ends' flags
	inherited    []string // the names of the flags that SWRUN_FLAGS gave
	inheritedErr error
}

func (a App) addFlags(cmd *cobra.Command) *flags {
	f := &flags{
		app:       a,
		cmd:       cmd,
		traceMB:   count{value: timeline.DefaultLimit >> 20, least: 1},
		groups:    count{value: 1, least: 1},
		cpes:      count{value: chip.CPEs, least: 1},
		stopAfter: count{least: 1},
		stack:     choice{"ldm", []string{"ldm", "main"}},
		protect:   choice{"none", []string{"none", string(workload.Replay), string(workload.Replicate)}},
		size:      choice{"small", []string{"small", "medium", "large"}},
	}
	set := cmd.Flags()
	set.SortFlags = false
	for _, frontEnd := range a.FrontEnds {
		frontEnd.AddFlags(cmd)
	}
	set.VisitAll(func(flag *pflag.Flag) { f.foreign = append(f.foreign, flag.Name) })

	set.StringVar(&f.chip, "chip", chip.DefaultName, "the chip, by `NAME` or file")
	addSetFlag(cmd, &f.sets)
	set.Var(&f.groups, "groups", "use `N` core groups")
	set.Var(&f.cpes, "cpes", "use `N` CPEs in each group")
	set.Var(&f.cache, "cache", "`KB` of LDM as data cache: 0, 32 (the usual) or 128")
	set.Var(&f.stack, "stack", "`WHERE` CPE stacks live: ldm or main")
	set.Var(&f.stopAfter, "stop-after", "end the run after `N` kernel launches")
	set.Var(&f.size, "size", "a workload's `SIZE`: small, medium or large")
	set.StringArrayVar(&f.options, "opt", nil, "set a workload's own option, as `KEY=VALUE`")
	set.StringSliceVar(&f.allowed, "allow", nil, "report findings of this `KIND` as warnings")
	set.Var(&f.protect, "protect", "the `DEFENCE` against bit flips: replay or replicate")
	set.StringArrayVar(&f.replay, "replay", nil, "switch one of replay's optimisations, as `KEY=VALUE`")
	addRecordFlag(cmd, &f.json)
	set.StringVar(&f.trace, "trace", "", "stream a timeline for Perfetto to `FILE`")
	set.Var(&f.traceMB, "trace-limit", "cut the timeline at `MB`")
	a.completeFlags(f)
	return f
}

func addRecordFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "json", "", "save the run record in `FILE`; - is standard output")
}

func addSetFlag(cmd *cobra.Command, sets *[]string) {
	cmd.Flags().StringArrayVar(sets, "set", nil, "change one chip parameter, as `KEY=VALUE`")
	complete(cmd, "set", completeParameter)
}

// inherit parses SWRUN_FLAGS ahead of the command line, which therefore wins.
// A fault in it waits until the command runs, so that --help still works.
func (f *flags) inherit() {
	set := f.cmd.Flags()
	words, err := shlex.Split(os.Getenv(flagsVariable))
	if err == nil {
		err = set.Parse(words)
	}
	if err == nil && set.NArg() > 0 {
		err = fmt.Errorf("%q is not a flag", set.Arg(0))
	}
	if err != nil {
		f.inheritedErr = fmt.Errorf("%s: %w", flagsVariable, explainFlag(f.cmd, err))
	}
	set.Visit(func(flag *pflag.Flag) { f.inherited = append(f.inherited, flag.Name) })
}

// refuse objects to flags that would do nothing. SWRUN_FLAGS serves many
// commands at once, so it may hold such flags.
func (f *flags) refuse(what string, names ...string) error {
	for _, name := range names {
		if f.cmd.Flags().Changed(name) && !slices.Contains(f.inherited, name) {
			return fmt.Errorf("--%s does not apply to %s", name, what)
		}
	}
	return nil
}

// given spells the flags that were set, for another program with this command line.
func (f *flags) given() []string {
	return f.spell(func(name string) bool { return !slices.Contains(f.foreign, name) })
}

func (f *flags) spell(wanted func(name string) bool) []string {
	var words []string
	f.cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !wanted(flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+flag.Name+"="+value)
		}
	})
	return words
}

func (f *flags) config() (workload.Config, error) {
	cfg := workload.Config{
		CPEs:        f.cpes.value,
		StackInMain: f.stack.value == "main",
		Size:        workload.Size(f.size.value),
		Advise:      f.advise,
		StopAfter:   f.stopAfter.value,
	}
	if f.cmd.Flags().Changed("groups") {
		cfg.Groups = f.groups.value
	}
	if f.cmd.Flags().Changed("cache") {
		cfg.CacheKB = &f.cache.value
	}
	if f.protect.value != "none" {
		cfg.Protect = workload.Protection(f.protect.value)
	}
	var optionsErr, replayErr error
	cfg.Options, optionsErr = assignments("opt", f.options)
	cfg.Replay, replayErr = assignments("replay", f.replay)
	if optionsErr != nil || replayErr != nil {
		return cfg, cmp.Or(optionsErr, replayErr)
	}
	for _, kind := range f.allowed {
		kind = strings.TrimSpace(kind)
		if !slices.Contains(kinds(), kind) {
			return cfg, fmt.Errorf("--allow: unknown kind of finding %q%s", kind, spell.Hint(kind, kinds()))
		}
		cfg.Allow = append(cfg.Allow, finding.Kind(kind))
	}
	var err error
	cfg.Chip, err = loadChip(f.chip, f.sets)
	return cfg, err
}

func kinds() []string {
	var names []string
	for _, kind := range finding.Kinds() {
		names = append(names, string(kind))
	}
	return names
}
