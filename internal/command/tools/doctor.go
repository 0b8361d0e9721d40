package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/native/exec/launch"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run/private"
	"github.com/swrun/swrun/internal/support/install"
	"github.com/swrun/swrun/internal/support/ulimit"
)

// oldestGo is the release in go.mod.
const oldestGo = "go1.26"

// checkup is one line of the doctor's report: what serves a purpose, or why nothing does.
type checkup struct {
	purpose string
	check   func(context.Context) (string, error)
}

// reduced is a purpose that is served, but not fully.
type reduced struct{ error }

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say what this machine can run, and how to install what it lacks",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "swrun %s, on %s (%s)\n\n", command.Version(),
				cmp.Or(report.Clean(install.Here("", 0).Name()), runtime.GOOS), runtime.GOARCH)
			for _, c := range checkups() {
				verdict := "ok"
				detail, err := c.check(cmd.Context())
				if err != nil {
					verdict, detail = "no", strings.TrimPrefix(err.Error(), driver.ErrNoToolchain.Error()+": ")
				}
				if _, ok := errors.AsType[reduced](err); ok {
					verdict = "partly"
				}
				detail = strings.ReplaceAll(report.CleanLines(detail), "\n", "\n        ")
				fmt.Fprintf(out, "%-7s %-20s %s\n", verdict, c.purpose, detail)
			}
		},
	}
}

func checkups() []checkup {
	all := []checkup{
		{"Built-in workloads", func(context.Context) (string, error) { return "try: swrun amdahl roms", nil }},
		{"Go workloads", checkGo},
	}
	if err := loader.Supported(); err != nil {
		return append(all, checkup{"C, C++ and Fortran", func(context.Context) (string, error) { return "", err }})
	}
	var d driver.Driver
	return append(all,
		checkup{"C and C++", d.CheckC},
		checkup{"Fortran", d.CheckFortran},
		checkup{"MPI programs", d.CheckMPI},
		checkup{"swrun debug", checkDebugger},
		checkup{"Extra runs", checkExtraRuns},
		checkup{"Address space", checkAddresses},
	)
}

func checkGo(ctx context.Context) (string, error) {
	const hint = "\n  to install it:    see https://go.dev/doc/install" +
		"\n  or, without root: micromamba create -p ~/golang -c conda-forge go && export PATH=~/golang/bin:$PATH"
	ask := exec.CommandContext(ctx, "go", "env", "GOVERSION")
	ask.Env = append(ask.Environ(), "GOTOOLCHAIN=local") // or it might download another
	printed, err := ask.Output()
	found, _, _ := strings.Cut(strings.TrimSpace(string(printed)), " ")
	switch {
	case err != nil:
		return "", errors.New("the go command was not found; only your own Go kernels need it" + hint)
	case version.IsValid(found) && version.Compare(found, oldestGo) < 0:
		return "", fmt.Errorf("%s is older than %s%s", found, oldestGo, hint)
	}
	return found, nil
}

func checkDebugger(context.Context) (string, error) {
	gdb, err := launch.FindDebugger()
	if err == nil && errors.Is(private.Denied(), private.ErrNoPtrace) {
		err = private.ErrNoPtrace
	}
	return gdb, err
}

func checkExtraRuns(context.Context) (string, error) {
	if err := private.Denied(); err != nil {
		return "", reduced{fmt.Errorf("%w: amdahl and sweep guard your files through libc, and port cannot run", err)}
	}
	return "ptrace and seccomp keep them from your files", nil
}

func checkAddresses(context.Context) (string, error) {
	if ulimit.Addresses() == ulimit.None {
		return "ulimit -v is not set", nil
	}
	return "", reduced{fmt.Errorf("ulimit -v allows %d MB, and a small program needs about 3,500",
		ulimit.Addresses()>>20)}
}
