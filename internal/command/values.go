package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/swrun/swrun/internal/support/spell"
)

// count is a flag that stores a decimal number, from least to most. A most of 0 sets no limit.
type count struct {
	value       int // until the flag is given, the default that --help shows
	least, most int
	store       func(int)
}

// into stores a flag's value in a field.
func into[T any](field *T) func(T) { return func(value T) { *field = value } }

func (c *count) String() string { return strconv.Itoa(c.value) }
func (c *count) Type() string   { return "int" }

func (c *count) Set(text string) error {
	value, err := strconv.Atoi(text)
	if err != nil || value < c.least {
		return fmt.Errorf("give a whole number, %d or more", c.least)
	}
	if c.most > 0 && value > c.most {
		return fmt.Errorf("it can be at most %d", c.most)
	}
	c.value = value
	c.store(value)
	return nil
}

// addCount adds a flag for a positive number, whose default the field holds.
func addCount(cmd *cobra.Command, field *int, name, usage string) {
	cmd.Flags().Var(&count{value: *field, least: 1, store: into(field)}, name, usage)
	complete(cmd, name, cobra.NoFileCompletions)
}

// choice is a flag that stores one of a few words.
type choice struct {
	value string
	words []string
	store func(string)
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.words, text) {
		return errors.New("no such choice" + spell.Hint(text, c.words))
	}
	c.value = text
	c.store(text)
	return nil
}

// addChoice adds a flag for one of the words. The first stands for the option's zero value.
func addChoice(cmd *cobra.Command, store func(string), name, usage string, words ...string) {
	cmd.Flags().Var(&choice{words[0], words, store}, name, usage)
	complete(cmd, name, cobra.FixedCompletions(words, noFiles))
}

func assignment(flag, text string) (key, value string, err error) {
	key, value, ok := strings.Cut(text, "=")
	if !ok {
		return "", "", fmt.Errorf("--%s takes KEY=VALUE, not %q", flag, text)
	}
	return strings.TrimSpace(key), strings.TrimSpace(value), nil
}

func assignments(flag string, texts []string) (map[string]string, error) {
	values := map[string]string{}
	for _, text := range texts {
		key, value, err := assignment(flag, text)
		if err != nil {
			return nil, err
		}
		values[key] = value
	}
	return values, nil
}

// explainFlag adds a way forward to the refusal of a flag.
func explainFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	name := "--" + cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName())
	return fmt.Errorf("%w%s", err, cmp.Or(spell.Hint(name, names), "; see "+cmd.CommandPath()+" --help"))
}
