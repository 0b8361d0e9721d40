package worker

import (
	"errors"

	"github.com/swrun/swrun/internal/native/api/crts"
	"github.com/swrun/swrun/internal/native/api/omp"
	"github.com/swrun/swrun/internal/native/exec/meter"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/run"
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
	program.Prefetches, program.Look, p.Meter = p.Prefetches, p.Look, program
	program.Reuse(p.Kept, p.Sites())
	program.WatchLibraries(p.Image, &p.Config.Chip, p.InKernel)
	program.AnnouncesOutput = p.Guard != nil || p.Options.Kills != nil
	program.AnnouncesAll = p.Options.Protect == run.Replicate
	p.Serve("library.mode", func(_ *process.Fiber, a *process.Args) uint64 {
		mode := program.LibraryMode(a[0], a[1], process.String(a[2]), process.String(a[3]))
		if meter.IsTimed(mode) {
			p.Machine.StopCacheThread() // the stopwatch would take its work for the library's
		}
		return mode
	})
	program.Objects, p.Objects().Freed = p.Objects(), program.ForgetBounds
	return startJudge(p, program)
}

// startJudge takes the meter's place in a run for verdicts.
func startJudge(p *process.Process, program *meter.Program) (err error) {
	listings := p.Image.Listings()
	switch {
	case listings == nil && !p.Options.ForVerdicts:
		return nil
	case listings == nil:
		return errors.New("the program for verdicts was not built with SWRUN_VERDICTS=1")
	case !p.Options.ForVerdicts:
		return errors.New("this program was built with SWRUN_VERDICTS, and serves only for advise --verdicts-from")
	}
	p.Meter, err = meter.NewJudge(program, listings)
	return err
}
