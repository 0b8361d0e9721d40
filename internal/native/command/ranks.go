package command

import (
	"errors"
	"fmt"
	"os"

	"github.com/swrun/swrun/cli"
	"github.com/swrun/swrun/internal/native/api/mpi"
	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/native/exec/worker"
)

// mostRanks is more than one host can hold.
const mostRanks = 4096

// spread says how many ranks a run has, and who starts them: mpiexec on our behalf, or the user's own launcher.
func spread(run *worker.Job, job cli.Job) (err error) {
	flags := job.Command.Flags()
	ranks, _ := flags.GetUint("ranks")
	if ranks < 1 || ranks > mostRanks {
		return fmt.Errorf("--ranks is %d, and must be from 1 to %d; for more, use mpiexec with a host file", ranks, mostRanks)
	}
	mpiexec := driver.MPIExecOf(run.Program)
	run.Ranks, run.UsesMPI = int(ranks), mpiexec != ""
	if at, launched := mpi.Launched(); launched {
		switch {
		case flags.Changed("ranks") && run.Ranks != at.Ranks:
			return fmt.Errorf("--ranks is %d, but mpiexec or srun has started %d; give only one of the two", run.Ranks, at.Ranks)
		case !run.UsesMPI: // each copy is a run of its own
			run.Ranks = 1
		case job.Amdahl || job.Rehearse != nil:
			return errors.New("this command runs the program more than once, which a rank of mpiexec or srun cannot; start swrun by itself, with --ranks")
		default:
			run.Ranks, run.Launched = at.Ranks, true
		}
		return nil
	}
	if run.Ranks == 1 {
		return nil
	}
	if run.Faults != nil {
		return errors.New("faults can be injected only into one rank; leave out --ranks")
	}
	if mpiexec == "" {
		mpiexec, err = driver.Driver{}.MPIExec()
	} else if _, statErr := os.Stat(mpiexec); statErr != nil {
		err = fmt.Errorf("the MPI that the program was linked with is gone: %w", statErr)
	}
	run.MPIExec = mpiexec
	return err
}
