// Command swrun simulates programs on a Sunway many-core chip, and reports what offloading gains.
package main

import (
	"github.com/spf13/cobra"

	"github.com/swrun/swrun/cli"
	"github.com/swrun/swrun/internal/native/command"
	"github.com/swrun/swrun/internal/native/exec/worker"
	"github.com/swrun/swrun/kernels/cesm"
	"github.com/swrun/swrun/kernels/cholesky"
	"github.com/swrun/swrun/kernels/dbcsr"
	"github.com/swrun/swrun/kernels/lu"
	"github.com/swrun/swrun/kernels/optics"
	"github.com/swrun/swrun/kernels/roms"
	"github.com/swrun/swrun/workload"
)

func main() {
	worker.Main()
	cli.App{
		Workloads: []workload.Workload{cesm.Workload(), cholesky.Workload(), dbcsr.Workload(), lu.Workload(), optics.Workload(), roms.Workload()},
		FrontEnds: []cli.FrontEnd{command.FrontEnd{}},
		Commands:  []*cobra.Command{validateCommand(), calibrateCommand(), ccCommand(), toolchainCommand(), bsubCommand(), learnCommand()},
	}.Main()
}
