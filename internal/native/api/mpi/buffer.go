package mpi

import (
	"strings"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// reserveBuffers keeps the program off the buffers of a request. A blocking call leaves it no time to touch them.
func (r *Rank) reserveBuffers(f *process.Fiber, op *operation) {
	if !strings.HasPrefix(op.name, "MPI_I") && !strings.HasPrefix(op.name, "MPI_Start") {
		return
	}
	site := r.p.Site(f.Where())
	for i, s := range []span{op.read, op.written} {
		if s.bytes > 0 && layout.Main().Holds(s.address) {
			b := &check.Buffer{
				From: process.Simulated(s.address), To: process.Simulated(s.address + s.bytes), Filled: i == 1,
				Call: op.name, Site: site,
			}
			op.buffers = append(op.buffers, b)
			r.p.Machine.Check.Reserve(b)
		}
	}
}

func (r *Rank) freeBuffers(op *operation) {
	for _, b := range op.buffers {
		r.p.Machine.Check.Free(b)
	}
}
