package command

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/sim/chip"
)

func chipCommand() *cobra.Command {
	var sets []string
	var asFile bool
	cmd := &cobra.Command{
		Use:               "chip [NAME|FILE]",
		Short:             "Show a chip's parameters, with their units and sources",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeChip,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := loadChip(append(args, chip.DefaultName)[0], sets)
			if err != nil {
				return err
			}
			text := report.Chip(&c)
			if asFile {
				text = string(c.TOML())
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
	addSetFlag(cmd, &sets)
	cmd.Flags().BoolVar(&asFile, "toml", false, "print them as a chip file")
	return cmd
}

func loadChip(nameOrFile string, sets []string) (chip.Chip, error) {
	c, err := chip.Load(nameOrFile)
	if err != nil {
		return c, err
	}
	for _, set := range sets {
		key, value, err := assignment("set", set)
		if err != nil {
			return c, err
		}
		if err := c.Set(key, value); err != nil {
			return c, fmt.Errorf("--set: %w", err)
		}
	}
	if err := c.Validate(); err != nil {
		return c, fmt.Errorf("--set: %w", err)
	}
	return c, nil
}
