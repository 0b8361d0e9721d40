package mpi

import (
	"regexp"
	"strings"

	"github.com/swrun/swrun/internal/native/exec/process"
)

var (
	// localCall matches the calls that send nothing, and so are rightly free.
	localCall = regexp.MustCompile(`_(c2f|f2c|c2f08|f082c)$|^MPI_(` +
		`Comm_(rank|size|group|free|compare|test_inter|remote_\w+|[gs]et_\w+|\w+_(keyval|attr|errhandler))|` +
		`Get_(count|elements|address|version|library_version)\w*|` +
		`(Type|Group|Info|Errhandler|Error|Attr|Keyval|Status|Aint|Buffer|T|Add|Cart|Cartdim|Dims|Topo)_\w+|` +
		`Op_(free|commutative)|Pack_size|Pcontrol|Test_cancelled|Is_thread_main|Mrecv|Imrecv)$`)
	// unservedCall matches those whose messages would meet timed ones and bring no stamp, or come from outside the job.
	unservedCall = regexp.MustCompile(
		`^MPI_((?i:i?[bsr]?(send|recv)\w*)|Comm_(spawn\w*|connect|accept|join)|Session_init)$`)
	// freeCall matches the timed calls that only look, or are paid for by another.
	freeCall = regexp.MustCompile(`^MPI_(Test\w*|Wait\w*|Im?probe|Request_get_status)$`)
	// earlyCall matches those that a program may make outside MPI_Init and MPI_Finalize.
	earlyCall = regexp.MustCompile(`_(c2f|f2c)$|^MPI_(Get_(library_)?version|(T|Info|Error)_\w+)$`)
)

// call is one of MPI's functions.
type call struct {
	Name                     string
	local, unserved, untimed bool
	free, early              bool
}

// local is told of a call that the layer serves in no time, so that an error can name it.
func (r *Rank) local(_ *process.Fiber, a *process.Args) uint64 {
	r.note(a[0])
	return 0
}

func (r *Rank) note(nameAt uint64) *call {
	r.latest = r.names[nameAt]
	if r.latest == nil {
		name := process.String(nameAt)
		r.latest = &call{
			Name: name, local: localCall.MatchString(name), unserved: unservedCall.MatchString(name),
			free: freeCall.MatchString(name), early: earlyCall.MatchString(name),
		}
		r.names[nameAt] = r.latest
	}
	return r.latest
}

// called is note for a call that must come at the right time, and from the MPE.
func (r *Rank) called(f *process.Fiber, nameAt uint64) *call {
	c := r.note(nameAt)
	switch {
	case !f.Core.IsMPE():
		r.crash(f, "calls "+c.Name+", which only the MPE can", "make the call outside the target region")
	case c.early:
	case !r.initialised:
		r.crash(f, "calls "+c.Name+" before MPI_Init", "call MPI_Init first")
	case r.finalised:
		r.crash(f, "calls "+c.Name+" after MPI_Finalize", "call MPI_Finalize last")
	}
	return c
}

// other is told of a call that the layer only passes on, and says whether it is more than local.
func (r *Rank) other(f *process.Fiber, a *process.Args) uint64 {
	c := r.called(f, a[0])
	if c.unserved {
		r.orderly = true
		f.Refuse("the program calls %s, which swrun cannot simulate", c.Name)
	}
	r.refuseWindows(f, c)
	r.handlesErrors = r.handlesErrors || c.Name == "MPI_Comm_set_errhandler" || c.Name == "MPI_Errhandler_set"
	r.hasWindows = r.hasWindows || strings.HasPrefix(c.Name, "MPI_Win_")
	c.untimed = !c.local
	if c.untimed && r.measuring() {
		r.untimedCalls[c.Name]++
	}
	return boolWord(c.untimed)
}
