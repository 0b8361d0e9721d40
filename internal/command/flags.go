package command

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
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/support/spell"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

const flagsVariable = "SWRUN_FLAGS"

// The limits keep sizes from overflowing. Each is above the memory of any chip.
const mostMB, mostTraceMB = 1 << 20, 1 << 20

// flags are those of every command that simulates. Most of them set a field of
// run.Options directly, so a new option needs that field and one line below.
type flags struct {
	app App
	cmd *cobra.Command

	direct run.Options
	// These are read later: by options, or when there is something to write.
	chip, json, trace          string
	sets, own, replay, allowed []string
	forms                      forms
	reuse                      bool

	compiledOnly []string // the names of the flags that only compiled programs take
	unsuited     []string // the names of those that a tool refuses
	kills        []string
	inherited    []string // the names of the flags that SWRUN_FLAGS gave
	inheritedErr error
}

func (a App) addFlags(cmd *cobra.Command) *flags {
	f := &flags{app: a, cmd: cmd}
	cmd.Flags().SortFlags = false
	if a.Compiled != nil {
		f.addCompiledFlags()
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { f.compiledOnly = append(f.compiledOnly, flag.Name) })
	f.addCommonFlags()
	a.completeFlags(f)
	return f
}

func (f *flags) addCommonFlags() {
	cmd, set, o := f.cmd, f.cmd.Flags(), &f.direct
	set.StringVar(&f.chip, "chip", chip.DefaultName, "the chip, by `NAME` or file")
	addSetFlag(cmd, &f.sets)
	set.Var(&count{value: 1, least: 1, store: into(&o.Groups)}, "groups", "use `N` core groups")
	o.CPEs = chip.CPEs
	addCount(cmd, &o.CPEs, "cpes", "use `N` CPEs in each group")
	set.Var(&count{store: func(kb int) { o.CacheKB = &kb }},
		"cache", "`KB` of LDM as data cache: 0, 32 (the usual) or 128")
	addChoice(cmd, func(word string) { o.StackInMain = word == "main" },
		"stack", "`WHERE` CPE stacks live: ldm or main", "ldm", "main")
	addCount(cmd, &o.StopAfter, "stop-after", "end the run after `N` kernel launches")
	addChoice(cmd, func(word string) { o.Size = run.Size(word) },
		"size", "a workload's `SIZE`: small, medium or large", "small", "medium", "large")
	set.StringArrayVar(&f.own, "opt", nil, "set a workload's own option, as `KEY=VALUE`")
	set.StringSliceVar(&f.allowed, "allow", nil, "report findings of this `KIND` as warnings")
	addChoice(cmd, func(word string) { o.Protect = run.Protection(strings.TrimPrefix(word, "none")) },
		"protect", "the `DEFENCE` against bit flips: replay or replicate", "none", "replay", "replicate")
	set.StringArrayVar(&f.replay, "replay", nil, "switch one of replay's optimisations, as `KEY=VALUE`")
	set.BoolVar(&f.reuse, "reuse", true, "with =false, simulate repeated work afresh; the record is the same")
	addRecordFlag(cmd, &f.json)
	set.StringVar(&f.trace, "trace", "", "stream a timeline for Perfetto to `FILE`")
	o.TraceLimit = timeline.DefaultLimit
	limit := func(mb int) { o.TraceLimit = int64(min(mb, mostTraceMB)) << 20 }
	set.Var(&count{value: timeline.DefaultLimit >> 20, least: 1, store: limit},
		"trace-limit", "cut the timeline at `MB`")
}

func (f *flags) addCompiledFlags() {
	set, o := f.cmd.Flags(), &f.direct
	size := func(store func(int)) *count { return &count{most: mostMB, store: store} }
	set.StringVar(&o.BaselineProgram, "baseline", "",
		"compare with this serial `PROGRAM` or source file, and not with TARGET on the MPE")
	set.Lookup("baseline").Hidden = f.cmd.Name() != "amdahl" // though SWRUN_FLAGS may hold it
	set.Var(&count{value: 1, least: 1, store: into(&o.Ranks)},
		"ranks", "run `N` MPI processes, each with its own core groups")
	set.Var(&count{least: 1, store: into(&o.RanksPerChip)},
		"ranks-per-chip", "put `N` MPI processes on each chip, and not as many as fit")
	set.StringSliceVar(&f.kills, "kill", nil, "stop an MPI rank at a simulated time, as `RANK@SECONDS`")
	if f.cmd.Name() != "inject" { // whose --seed is that of its faults
		set.Uint64Var(&o.Seed, "seed", 0, "the `SEED` of the entropy that the program draws")
	}
	set.StringArrayVar(&o.Slave, "slave", nil, "compile this source `FILE` for the CPEs, as -mslave does")
	set.Var(size(into(&o.Segments.ShareMB)), "share-size", "limit a core group's heap and globals to `MB`")
	set.Var(size(func(mb int) { o.Segments.CrossMB = &mb }), "cross-size", "limit the cross segment to `MB`")
	set.Var(size(into(&o.Segments.HostStackMB)), "host-stack", "give the MPE a stack of `MB`")
	set.Var(size(into(&o.Segments.PrivateMB)), "priv-size", "give each CPE `MB` of main memory for stack and heap")
	set.BoolVar(&o.Segments.CrossMalloc, "xmalloc", false, "have the MPE's malloc draw on the cross segment")
	set.Var(size(into(&o.SharedKB)), "ldm-share-size", "`KB` that each CPE gives to shared LDM")
	set.Var(size(into(&o.SharedMode)),
		"ldm-share-mode", "`MODE` of shared LDM: 0, 1, 2 for 4, 8, 16 CPEs; 4 or 5 for all")
}

func addRecordFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "json", "", "save the run record in `FILE`; - is standard output")
}

func addSetFlag(cmd *cobra.Command, sets *[]string) {
	cmd.Flags().StringArrayVar(sets, "set", nil, "change one chip parameter, as `KEY=VALUE`")
	complete(cmd, "set", completeParameter)
}

// inherit parses SWRUN_FLAGS ahead of the command line, which therefore wins.
// A mistake in it waits until the command runs, so that --help still works.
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
		if f.typed(name) {
			return fmt.Errorf("--%s does not apply to %s", name, what)
		}
	}
	return nil
}

// typed reports whether the command line gives a flag that SWRUN_FLAGS does not.
func (f *flags) typed(name string) bool {
	return f.cmd.Flags().Changed(name) && !slices.Contains(f.inherited, name)
}

// given spells the flags that were set, for another program with this command line.
func (f *flags) given() []string {
	return f.spell(func(name string) bool { return !slices.Contains(f.compiledOnly, name) })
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

// options is all that the flags say about a run.
func (f *flags) options() (run.Options, error) {
	o := f.direct
	o.Afresh = !f.reuse
	var optionsErr, replayErr error
	o.Options, optionsErr = assignments("opt", f.own)
	o.Replay, replayErr = assignments("replay", f.replay)
	if optionsErr != nil || replayErr != nil {
		return o, cmp.Or(optionsErr, replayErr)
	}
	for _, kind := range f.allowed {
		kind = strings.TrimSpace(kind)
		if !slices.Contains(kinds(), kind) {
			return o, fmt.Errorf("--allow: unknown kind of finding %q%s", kind, spell.Hint(kind, kinds()))
		}
		o.Allow = append(o.Allow, finding.Kind(kind))
	}
	var err error
	o.Kills, err = fault.ParseKills(f.kills)
	if err != nil {
		return o, err
	}
	o.Chip, err = loadChip(f.chip, f.sets)
	return o, err
}

func kinds() []string {
	var names []string
	for _, kind := range finding.Kinds() {
		names = append(names, string(kind))
	}
	return names
}
