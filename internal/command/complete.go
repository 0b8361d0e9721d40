package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/sim/chip"
)

type directive = cobra.ShellCompDirective

const (
	orFiles  = cobra.ShellCompDirectiveDefault // the shell offers files when no word fits
	noFiles  = cobra.ShellCompDirectiveNoFileComp
	unspaced = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
)

func complete(cmd *cobra.Command, flag string, offer cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, offer); err != nil {
		panic(err) // no such flag
	}
}

func (a App) completeFlags(f *flags) {
	complete(f.cmd, "allow", cobra.FixedCompletions(kinds(), noFiles))
	complete(f.cmd, "chip", completeChip)
	complete(f.cmd, "opt", a.completeOption)
	complete(f.cmd, "cache", f.completeFromChip(func(c chip.Chip) []int {
		return slices.Compact([]int{0, c.Cache.SmallKB, c.Cache.LargeKB})
	}))
	complete(f.cmd, "groups", f.completeFromChip(func(c chip.Chip) (counts []int) {
		for i := range c.Layout.Groups {
			counts = append(counts, i+1)
		}
		return counts
	}))
}

func (f *flags) completeFromChip(numbers func(chip.Chip) []int) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, directive) {
		var words []string
		if c, err := loadChip(f.chip, f.sets); err == nil {
			for _, n := range numbers(c) {
				words = append(words, strconv.Itoa(n))
			}
		}
		return words, noFiles
	}
}

func completeChip(_ *cobra.Command, _ []string, typed string) ([]string, directive) {
	return starting(typed, chip.Names()), orFiles
}

func completeParameter(_ *cobra.Command, _ []string, typed string) ([]string, directive) {
	var words []string
	for _, key := range chip.Keys() {
		words = append(words, key+"=")
	}
	return starting(typed, words), unspaced
}

func (a App) completeWorkload(_ *cobra.Command, args []string, typed string) ([]string, directive) {
	if len(args) > 0 {
		return nil, orFiles
	}
	var words []string
	for _, w := range a.Workloads {
		words = append(words, cobra.CompletionWithDesc(w.Name, w.Summary))
	}
	return starting(typed, words), orFiles
}

// completeTarget offers a workload's kernels once its name is typed.
func (a App) completeTarget(cmd *cobra.Command, args []string, typed string) ([]string, directive) {
	words, _ := a.completeWorkload(cmd, args, typed)
	for _, w := range a.Workloads {
		if len(args) == 0 && strings.HasPrefix(typed, w.Name) {
			for _, k := range w.Kernels {
				words = append(words, cobra.CompletionWithDesc(w.Name+"/"+k.Name, k.Summary))
			}
		}
	}
	return starting(typed, words), orFiles
}

// completeOption offers the target's option names, and after the = their choices.
func (a App) completeOption(_ *cobra.Command, args []string, typed string) ([]string, directive) {
	found, _ := a.resolve(args)
	t, _ := found.(builtIn)
	var names, choices []string
	for _, o := range t.Options {
		names = append(names, cobra.CompletionWithDesc(o.Name+"=", o.Summary))
		for _, choice := range o.Choices {
			choices = append(choices, o.Name+"="+choice)
		}
	}
	if strings.Contains(typed, "=") {
		return starting(typed, choices), noFiles
	}
	return starting(typed, names), unspaced
}

func starting(typed string, words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) })
}
