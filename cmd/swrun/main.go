// Command swrun simulates programs on a Sunway many-core chip, and reports what offloading gains.
package main

import (
	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/internal/command/tools"
	"github.com/swrun/swrun/internal/native/build/overlay"
	"github.com/swrun/swrun/internal/native/exec/launch"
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
	overlay.Main()
	command.App{
		Workloads: []workload.Workload{
			cesm.Workload(), cholesky.Workload(), dbcsr.Workload(),
			lu.Workload(), optics.Workload(), roms.Workload(),
		},
		Compiled: launch.FrontEnd{},
		Commands: tools.Commands(),
	}.Main()
}
