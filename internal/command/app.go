// Package command is the command line: flags, targets, reports and exit statuses.
// It has the commands that every workload gets. Package run makes their runs.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/apart"
	"github.com/swrun/swrun/workload"
)

const module = "github.com/swrun/swrun"

// App is a command line. Its streams default to those of the process.
type App struct {
	Name      string // "swrun" if empty
	Workloads []workload.Workload
	Compiled  FrontEnd         // nil in a user's Go workload
	Commands  []*cobra.Command // beside those that every workload has

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Main runs the process's own command line, and exits.
func (a App) Main() {
	// The heap is mostly fields, which hold no pointers: collecting it often costs
	// little, and keeps the process near the size of its data.
	var ballast []byte
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
		// Never touched, so it takes no memory, but it spares a small heap constant collecting.
		ballast = make([]byte, 128<<20)
	}
	apart.Main(a.program)
	status := a.Run(untilSignal(), os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// program returns the workload of that name, or nil.
func (a App) program(name string) run.Program {
	i := slices.Index(a.names(), name)
	if i < 0 {
		return nil
	}
	return a.Workloads[i]
}

// Run carries out one command line in this process, and returns its exit status.
func (a App) Run(ctx context.Context, args []string) int {
	a.Name = cmp.Or(a.Name, "swrun")
	root := a.root()
	root.SetArgs(append([]string{}, a.withDefaultCommand(root, args)...)) // cobra takes nil for os.Args
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[Status](err); ok {
		return int(status)
	}
	status := statusUsage
	if ctx.Err() != nil {
		status = signalStatus(ctx)
		err = errors.New(strings.ReplaceAll(err.Error(), context.Canceled.Error(), "interrupted"))
	}
	fmt.Fprintln(root.ErrOrStderr(), report.CleanLines(a.Name+": "+strings.TrimSpace(err.Error())))
	return int(status)
}

func (a App) root() *cobra.Command {
	root := &cobra.Command{
		Use:           a.Name,
		Short:         "Simulate programs on a Sunway many-core chip, and see what offloading gains",
		Version:       Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(explainFlag)
	root.AddCommand(a.listCommand(), a.runCommand(), a.amdahlCommand(), a.adviseCommand(),
		a.sweepCommand(), a.injectCommand(), reportCommand(), compareCommand(), chipCommand())
	if a.Compiled != nil {
		root.AddCommand(a.debugCommand())
	}
	root.AddCommand(a.Commands...)
	return root
}

// withDefaultCommand makes a line of nothing but flags an amdahl of the only workload.
func (a App) withDefaultCommand(root *cobra.Command, args []string) []string {
	if len(a.Workloads) != 1 {
		return args
	}
	if len(args) > 0 {
		forRoot := slices.Contains([]string{"-h", "--help", "-v", "--version"}, args[0])
		if cmd, _, _ := root.Find(args); cmd != root || forRoot || !strings.HasPrefix(args[0], "-") {
			return args
		}
	}
	return append([]string{"amdahl"}, args...)
}
