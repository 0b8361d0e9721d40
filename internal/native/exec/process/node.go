package process

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/node"
)

// Job is where the process stands among those of its job. They fill the chips in order.
type Job struct {
	Rank, Ranks int
	// Folder is one that all of them share. It is "" if they may be on several hosts.
	Folder string
	// Wait, if set, takes the place of node.State.Wait, for processes that may also wait for each other in other ways.
	Wait func(ready func() bool) node.Outcome
	// Shares says that the program may have written what others read.
	Shares bool

	node *node.State
}

var errNoCommonHost = errors.New("the processes of a chip share its cross segment, barriers and locks, " +
	"which those of your own mpiexec or srun cannot; start swrun by itself with --ranks, or give --ranks-per-chip 1")

func (p *Process) ranksPerChip() int {
	return cmp.Or(p.Options.RanksPerChip, max(1, p.Config.Chip.Layout.Groups/p.Config.Groups))
}

// OnChip gives the process's place among those of its chip, and how many there are.
func (p *Process) OnChip() (place, processes int) {
	place = p.Job.Rank % p.ranksPerChip()
	return place, min(p.ranksPerChip(), max(p.Job.Ranks, 1)-(p.Job.Rank-place))
}

// SharesChip reports whether there are other processes on the chip. Nothing says that the SW26010's could tell.
func (p *Process) SharesChip() bool {
	_, processes := p.OnChip()
	return processes > 1 && p.Config.Chip.RMA.Present
}

// FirstGroup is the chip's number for the process's first core group.
func (p *Process) FirstGroup() int {
	if place, _ := p.OnChip(); p.SharesChip() {
		return place * p.Config.Groups
	}
	return 0
}

// mapOfChip maps memory that the chip's processes share under a name, at an area or else anywhere.
func (p *Process) mapOfChip(name string, at layout.Area) (start uint64, err error) {
	return p.mapOfJob(fmt.Sprintf("chip%d.%s", p.Job.Rank/p.ranksPerChip(), name), at)
}

func (p *Process) mapOfJob(name string, at layout.Area) (start uint64, err error) {
	if p.Job.Folder == "" {
		return 0, errNoCommonHost
	}
	if err := os.MkdirAll(p.Job.Folder, 0o700); err != nil {
		return 0, err
	}
	return loader.MapFile(filepath.Join(p.Job.Folder, name), at)
}

// JobPage returns a page that all the job's processes share under a name. It starts as zeros.
func (f *Fiber) JobPage(name string) uint64 {
	start, err := f.Process.mapOfJob(name, layout.Area{Bytes: pageBytes})
	if err != nil {
		f.Refuse("%v", err)
	}
	return start
}

// joinChip comes before the program runs. Even a process that shares nothing must tell the others when it ends.
func (p *Process) joinChip() error {
	if _, processes := p.OnChip(); processes > node.MostProcesses {
		return fmt.Errorf("at most %d processes can share a chip", node.MostProcesses)
	}
	if !p.SharesChip() || p.Job.Folder == "" {
		return nil
	}
	start, err := p.mapOfChip("state", layout.Area{Bytes: roundUp(uint64(unsafe.Sizeof(node.State{})), pageBytes)})
	if err == nil {
		p.Job.node, p.Machine.Outside = At[node.State](start), p.awaitOutside
	}
	return err
}

func (p *Process) leaveChip() {
	if place, _ := p.OnChip(); p.Job.node != nil {
		p.Job.node.End(place, !p.outcome.Exited)
	}
}

// Node is the state of a chip that the process shares.
func (f *Fiber) Node() *node.State {
	job := &f.Process.Job
	if job.node == nil {
		f.Refuse("%v", errNoCommonHost)
	}
	job.Shares = true
	return job.node
}

// AwaitChip stops the whole process until the chip's others have made ready hold, or cannot.
func (p *Process) AwaitChip(ready func() bool) node.Outcome {
	if p.Job.Wait != nil {
		return p.Job.Wait(ready)
	}
	place, processes := p.OnChip()
	return p.Job.node.Wait(place, processes, ready)
}

// awaitOutside is the machine's last resort: its cores may poll what only another process can change.
func (p *Process) awaitOutside(lookAgain func() bool) (goOn bool) {
	if !p.Job.Shares {
		return false
	}
	p.Stuck = true
	outcome := p.AwaitChip(lookAgain)
	p.Stuck = false
	if outcome == node.Abandoned {
		p.accounts.end = p.Machine.Now()
		p.Machine.Halt()
	}
	return outcome != node.Deadlock
}
