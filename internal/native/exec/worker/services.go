package worker

import (
	"github.com/swrun/swrun/internal/native/api/crts"
	"github.com/swrun/swrun/internal/native/api/omp"
	"github.com/swrun/swrun/internal/native/exec/meter"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// services lists all that serves the program's calls, beyond package process itself.
func services() []process.Service {
	return []process.Service{
		startMeter,
		omp.Attach,
		crts.Attach,
	}
}

func startMeter(p *process.Process) error {
	program := meter.NewProgram(p.Image.Symbol("swrun_trace"))
	program.Prefetches, p.Meter = p.Prefetches, program
	program.Reuse(p.Kept, p.Sites())
	program.WatchLibraries(p.Image, &p.Config.Chip, p.InKernel)
	p.Serve("library.mode", func(_ *process.Fiber, a *process.Args) uint64 {
		mode := program.LibraryMode(a[0], a[1], process.String(a[2]), process.String(a[3]))
		if meter.IsTimed(mode) {
			p.Machine.StopCacheThread() // the stopwatch would take its work for the library's
		}
		return mode
	})
	program.Objects, p.Objects().Freed = p.Objects(), program.ForgetBounds
	return nil
}
