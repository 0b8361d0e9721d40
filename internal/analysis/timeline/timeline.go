// Package timeline streams what a machine does as Chrome trace JSON, with a
// track for each MPE, CPE and DMA engine.
package timeline

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/swrun/swrun/sim/cg"
)

// DefaultLimit is the size in bytes at which a trace is cut: about the most that a browser opens with ease.
const DefaultLimit = 256 << 20

// Empty is the trace of a program that never started.
const Empty = `{"traceEvents":[]}` + "\n"

// Timeline is the observer that writes a trace.
//
// Groups run on separate host threads, so each has a stream of its own with an
// equal share of the limit. The first goes straight out, and the others wait in
// temporary files, which makes the bytes the same on any number of threads.
type Timeline struct {
	machine *cg.Machine
	limit   int64
	streams []*stream
	spools  []*os.File
	part    string // the name of the MPE's, as JSON
}

// Watch starts the trace of a machine that has not run yet. With no writer it
// returns nil, which can be closed too. A limit of 0 is the default.
func Watch(m *cg.Machine, out io.Writer, limit int64) (*Timeline, error) {
	return WatchRank(m, out, limit, 0, 1)
}

// WatchRank is Watch for one of several ranks, which share the limit. Join makes one trace of theirs.
func WatchRank(m *cg.Machine, out io.Writer, limit int64, rank, ranks int) (*Timeline, error) {
	if out == nil {
		return nil, nil
	}
	t := &Timeline{machine: m, limit: cmp.Or(limit, DefaultLimit), part: unnamed}
	for _, g := range m.Groups {
		if g.ID > 0 {
			spool, err := os.CreateTemp("", "swrun-trace-")
			if err != nil {
				t.dropSpools()
				return nil, fmt.Errorf("cannot write the trace: %w", err)
			}
			_ = os.Remove(spool.Name()) // where an open file can be, so that a kill leaves nothing behind
			t.spools, out = append(t.spools, spool), spool
		}
		t.streams = append(t.streams,
			newStream(g, bufio.NewWriterSize(out, 64<<10), t.limit/int64(ranks*len(m.Groups)), rank, ranks))
	}
	m.Observers = append(m.Observers, t)
	return t, nil
}

// Observe writes the slice that an event ends, if any.
func (t *Timeline) Observe(core *cg.Core, e cg.Event) {
	if core.IsMPE() && e.Kind == cg.Begins {
		t.part = quote(e.Name)
	} else if core.IsMPE() && e.Kind == cg.Ends {
		t.part = unnamed
	}
	if s := t.streams[core.Group().ID]; !s.cut {
		s.observe(core, e, t.part)
	}
}

// Close ends the trace once the machine has stopped. It warns if the trace was cut.
func (t *Timeline) Close() (warnings []string, err error) {
	if t == nil {
		return nil, nil
	}
	defer t.dropSpools()
	for _, s := range t.streams {
		if s.cut && warnings == nil {
			warnings = []string{fmt.Sprintf("The trace reached its limit of %d MB, and is cut at %.6g s. "+
				"Raise --trace-limit, or shorten the run with --stop-after.",
				t.limit>>20, s.end.Seconds())}
		}
		s.finish(t.machine.Now())
		err = errors.Join(err, s.out.Flush())
	}
	out := t.streams[0].out
	for _, spool := range t.spools {
		_, copyErr := io.Copy(out, io.NewSectionReader(spool, 0, t.limit))
		err = errors.Join(err, copyErr)
	}
	_, _ = out.WriteString(footer) // Flush returns any error
	err = cmp.Or(err, out.Flush())
	if err != nil {
		return nil, fmt.Errorf("cannot write the trace: %w", err)
	}
	return warnings, nil
}

func (t *Timeline) dropSpools() {
	for _, spool := range t.spools {
		_ = errors.Join(spool.Close(), os.Remove(spool.Name()))
	}
}
