package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// FrontEnd opens compiled programs. It is an interface so that a user's Go workload need not link it.
type FrontEnd interface {
	// Claims says whether a file is such a target.
	Claims(path string) bool
	// Chip names the chip that the target was built for, or is "".
	Chip(path string) string
	// Open returns the program that the operands stand for, and what to close after its last run.
	// The arguments and the input go to every run, and the outputs to the main one.
	Open(operands, args []string, in io.Reader, out, errs io.Writer) (run.Program, io.Closer, error)
}

// program is a compiled target. It keeps its standard output and its exit status.
type program struct{ FrontEnd }

func (t program) simulate(f *flags, sim simulation, operands, args []string) error {
	cmd := f.cmd
	if !cmd.Flags().Changed("chip") {
		f.chip = cmp.Or(t.Chip(operands[0]), f.chip)
	}
	if slices.ContainsFunc(operands, func(operand string) bool { return same(f.json, operand) }) {
		return fmt.Errorf("--json %s would overwrite the program", f.json)
	}
	p, opened, err := t.Open(operands, args, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	defer opened.Close()
	return sim.carryOut(f, subject{
		Program:  p,
		check:    sim.checkCompiled,
		inputs:   operands,
		reportTo: cmd.ErrOrStderr(),
		source:   recordedOrRead,
	})
}

func (sim simulation) checkCompiled(f *flags) error {
	if f.typed("baseline") && !sim.paired {
		return errors.New("--baseline applies only to amdahl")
	}
	return f.refuse("a compiled program", "size", "opt")
}

// recordedOrRead prefers the record's copy of a file, which was read where the compiler found it.
func recordedOrRead(rec *record.Record) report.Source {
	return func(file string) ([]byte, error) {
		if text, err := records.Source(rec)(file); err == nil {
			return text, nil
		}
		return os.ReadFile(file)
	}
}
