package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/support/spell"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/workload"
)

const mostRuns = 1000

// plan makes a point of each combination of the values, and checks its command line.
func (s *sweep) plan(target subject) error {
	combinations, err := s.combinations()
	if err != nil {
		return err
	}
	var prefixes []string
	for _, key := range s.Keys {
		prefix, err := s.flags.flagFor(key, target.own)
		if err != nil {
			return err
		}
		prefixes = append(prefixes, prefix)
	}
	for _, values := range combinations {
		p := run.Point{Values: values}
		var words []string
		for i, value := range values {
			words = append(words, prefixes[i]+value)
		}
		varied, err := s.flags.with(words)
		if err == nil {
			p.Options, err = varied.options()
			err = cmp.Or(err, target.check(varied))
		}
		if err != nil {
			return s.Explain(values, err)
		}
		s.Points = append(s.Points, p)
	}
	return nil
}

func (s *sweep) combinations() ([][]string, error) {
	if len(s.vary) == 0 {
		return nil, errors.New("say what to vary, as in --vary cpes=16,32,64")
	}
	all := [][]string{nil}
	for _, text := range s.vary {
		key, list, err := assignment("vary", text)
		key, values := strings.TrimPrefix(key, "--"), strings.Split(list, ",")
		for i := range values {
			values[i] = strings.TrimSpace(values[i])
		}
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(values, ""):
			return nil, fmt.Errorf("--vary %s has an empty value; give KEY=A,B,C with no spaces", text)
		case slices.Contains(s.Keys, key):
			return nil, fmt.Errorf("--vary names %s twice", key)
		case len(all)*len(values) > mostRuns:
			return nil, fmt.Errorf("a sweep can have at most %d runs", mostRuns)
		}
		var longer [][]string
		for _, before := range all {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(before), value))
			}
		}
		s.Keys, all = append(s.Keys, key), longer
	}
	return all, nil
}

// flagFor returns what goes before a key's value on a command line.
func (f *flags) flagFor(key string, options []workload.Option) (string, error) {
	known := f.variable()
	switch {
	case slices.Contains(known, key):
		return "--" + key + "=", nil
	case slices.Contains(chip.Keys(), key):
		return "--set=" + key + "=", nil
	}
	for _, option := range options {
		known = append(known, option.Name)
		if option.Name == key {
			return "--opt=" + key + "=", nil
		}
	}
	if strings.Contains(key, ".") {
		known = chip.Keys()
	}
	hint := spell.Hint(key, known)
	return "", fmt.Errorf("--vary: %q is no flag, option or chip parameter that can vary%s", key, hint)
}

// variable lists the flags that bear on a run.
func (f *flags) variable() (names []string) {
	f.app.addFlags(&cobra.Command{}).cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"json", "trace", "trace-limit"}, flag.Name) {
			names = append(names, flag.Name)
		}
	})
	return names
}

// with returns the flags as they would be with more words on the command line.
func (f *flags) with(words []string) (*flags, error) {
	cmd := &cobra.Command{Use: f.cmd.Name()}
	cmd.Flags().SetOutput(io.Discard)
	varied := f.app.addFlags(cmd)
	varied.chip, varied.inherited = f.chip, f.inherited // the chip may be the program's own
	given := f.spell(func(name string) bool { return cmd.Flags().Lookup(name) != nil })
	return varied, cmd.Flags().Parse(append(given, words...))
}

func completeKey(cmd *cobra.Command, args []string, typed string) ([]string, directive) {
	words, _ := completeParameter(cmd, args, typed)
	usual := []string{"cpes=", "groups=", "ranks=", "cache=", "stack=", "size=", "chip="}
	return append(starting(typed, usual), words...), unspaced
}
