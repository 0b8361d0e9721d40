package cli

import (
	"errors"
	"io"

	"github.com/swrun/swrun/internal/support/atomicfile"
)

// mostTraceMB keeps --trace-limit from overflowing.
const mostTraceMB = 1 << 20

// traced runs simulate, whose job then streams its timeline into the file of --trace.
func (f *flags) traced(job *Job, simulate func() error) error {
	if !f.cmd.Flags().Changed("trace") {
		return simulate()
	}
	if f.trace == "-" {
		return errors.New("--trace needs a file, since standard output is taken")
	}
	return atomicfile.Stream(f.trace, func(file io.Writer) error {
		job.Config.Trace, job.Config.TraceLimit = file, int64(min(f.traceMB.value, mostTraceMB))<<20
		return simulate()
	})
}
