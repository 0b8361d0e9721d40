package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/analysis/port"
	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/native/build/overlay"
	"github.com/swrun/swrun/internal/native/exec/launch"
	"github.com/swrun/swrun/internal/report"
)

type porter struct {
	command.Tool
	build string
	loops []string
	write bool
}

func portCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "port TARGET [-- ARGS]",
		Short: "Write the omp target directives for a program, and check them",
		Long: `Write the omp target directives for a program, and check them.

TARGET is C, C++ or Fortran source files, or with --build the program that the
command makes. The patch goes to standard output, and the report to standard
error. Builds and runs change only private copies of your files.`,
		Example: "  swrun port ocean.f90 > ocean.patch\n" +
			"  swrun port --build 'make FC=xfort.py' --write ./model -- short.in",
	}
	var p porter
	cmd.Flags().StringVar(&p.build, "build", "", "the shell `COMMAND` that makes TARGET, with xfort.py or the like")
	cmd.Flags().BoolVar(&p.write, "write", false, "apply the patch to the source files")
	cmd.Flags().StringArrayVar(&p.loops, "loop", nil, "try the loop at `FILE:LINE`, although it is unproved")
	p.Tool = command.NewRunningTool(cmd, launch.FrontEnd{}, "stop-after", "trace", "trace-limit")
	cmd.RunE = p.run
	return cmd
}

func (p *porter) run(cmd *cobra.Command, words []string) error {
	operands, args := words, []string(nil)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		operands, args = words[:dash], words[dash:]
	}
	options, err := p.Options()
	if err := cmp.Or(err, p.checkTarget(operands), p.CheckOutputs(operands)); err != nil {
		return err
	}
	if p.PublishesToStdout() {
		return errors.New("--json needs a file, since the patch takes standard output")
	}
	stderr := cmd.ErrOrStderr()
	program, opened, err := launch.FrontEnd{}.Open(operands, args, cmd.InOrStdin(), io.Discard, stderr)
	if err != nil {
		return err
	}
	defer opened.Close()
	sources := driver.Sources{Host: operands, Slave: options.Slave, Chip: options.Chip.Name}
	recipe := overlay.Recipe{Sources: sources, Command: p.build, Program: operands[0]}
	builds, err := overlay.Start(cmd.Context(), recipe)
	if err != nil {
		return err
	}
	defer builds.Close()
	request := port.Request{
		Program: program, Options: options, Overlay: builds, Loops: p.loops,
		Progress: func(text string) { fmt.Fprintln(stderr, "swrun port:", report.Clean(text)) },
	}
	if p.build == "" {
		request.Sources = operands
	}
	rec, patch, err := request.Port(cmd.Context())
	if err := cmp.Or(cmd.Context().Err(), err); err != nil {
		return err
	}
	_, err = cmd.OutOrStdout().Write(patch.Diff())
	if err == nil && p.write {
		err = patch.Apply()
		rec.Porting.Written = err == nil
	}
	return errors.Join(err, p.Publish(rec, "\n"+report.Port(rec), stderr))
}

func (p *porter) checkTarget(operands []string) error {
	switch {
	case len(operands) == 0:
		return errors.New("no TARGET was given: name source files, or with --build the program that it makes")
	case p.build != "" && (len(operands) > 1 || slices.ContainsFunc(operands, driver.IsSource)):
		return errors.New("with --build, TARGET is the one program that the command makes; its arguments go after --")
	case p.build != "":
		return nil
	}
	for _, path := range operands {
		if !driver.IsSource(path) {
			return fmt.Errorf("%s is not a C, C++ or Fortran source file; to port a program, add --build COMMAND", path)
		}
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	return nil
}
