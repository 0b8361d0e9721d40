package launch

import (
	"errors"
	"fmt"
	"os"

	"github.com/swrun/swrun/internal/native/api/mpi"
	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/native/exec/worker"
	"github.com/swrun/swrun/internal/run"
)

// mostRanks is more than one host can hold.
const mostRanks = 4096

// placeRanks says how many ranks a run has, and who starts them: mpiexec on our behalf, or the user's own launcher.
func placeRanks(order *worker.Order) error {
	asked, mpiexec := order.Options.Ranks, driver.MPIExecOf(order.Program)
	if asked > mostRanks {
		return fmt.Errorf("--ranks is %d, and must be from 1 to %d; for more, use mpiexec with a host file",
			asked, mostRanks)
	}
	order.Ranks, order.UsesMPI = max(asked, 1), mpiexec != ""
	if order.Role.Baseline && order.Options.BaselineProgram != "" && !order.UsesMPI {
		order.Options.Kills = nil
		order.Ranks = 1 // a serial program, whose speedup is then that of all ranks together
		return nil
	}
	at, launched := mpi.Launched()
	switch {
	case launched:
		return joinLauncher(order, at)
	case order.Ranks == 1:
		return nil
	}
	var err error
	order.MPIExec, err = findMPIExec(mpiexec)
	return err
}

func joinLauncher(order *worker.Order, at mpi.Place) error {
	switch asked := order.Options.Ranks; {
	case asked != 0 && asked != at.Ranks:
		return fmt.Errorf("--ranks is %d, but mpiexec or srun has started %d; give only one of the two",
			asked, at.Ranks)
	case !order.UsesMPI: // each copy is a run of its own
		order.Ranks = 1
	case order.Role != run.Role{}:
		return errors.New("this command runs the program more than once, which a rank of mpiexec or srun cannot; " +
			"start swrun by itself, with --ranks")
	default:
		order.Ranks, order.Launched = at.Ranks, true
	}
	return nil
}

// findMPIExec prefers the mpiexec of the MPI that the program was linked with.
func findMPIExec(linked string) (string, error) {
	if linked == "" {
		return driver.Driver{}.MPIExec()
	}
	_, err := os.Stat(linked)
	if err != nil {
		return "", fmt.Errorf("the MPI that the program was linked with is gone: %w", err)
	}
	return linked, nil
}

// checkKills refuses those that name no rank of the job, or leave none.
func checkKills(order worker.Order) error {
	kills := order.Options.Kills
	for _, k := range kills {
		switch {
		case !order.UsesMPI:
			return errors.New("--kill stops a rank of an MPI job, and this program makes no call of MPI")
		case k.Rank >= order.Ranks:
			return fmt.Errorf("--kill names rank %d, but the job's ranks are 0 to %d; give more with --ranks",
				k.Rank, order.Ranks-1)
		}
	}
	if len(kills) >= order.Ranks {
		return errors.New("--kill must leave at least one rank running")
	}
	return nil
}
