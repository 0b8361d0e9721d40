package private

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
)

// Input gives one standard input to several runs. It takes nothing from a pipe
// or a terminal until a run reads, and keeps what it takes for the later runs.
type Input struct {
	source *os.File
	// Waiting, if set, is called when a private run first reads from a pipe or a terminal.
	Waiting func()

	taken atomic.Bool
	spool *os.File

	fetching sync.Mutex // held while a reader waits for the source
	size     atomic.Int64
	end      error
}

// NewInput shares source. Close it after the last run.
func NewInput(source *os.File) (*Input, error) {
	spool, err := os.CreateTemp("", "swrun-input-")
	if err != nil {
		return nil, err
	}
	return &Input{source: source, spool: spool}, os.Remove(spool.Name())
}

// Source is the file that is shared.
func (in *Input) Source() *os.File { return in.source }

// Close frees what has been kept.
func (in *Input) Close() error { return in.spool.Close() }

// lend returns a private run's input, and what to call when the run reads it.
func (in *Input) lend(p *Pipes) (*os.File, func()) {
	if file := Reopen(int(in.source.Fd())); file != nil {
		p.keep(file, nil)
		return file, func() {}
	}
	file, fill := p.from(&inputReader{Input: in})
	return file, func() {
		if !in.taken.Swap(true) && in.Waiting != nil {
			in.Waiting()
		}
		fill()
	}
}

// HandOver returns the main run's input: the source itself, if no other run has read from it.
func (in *Input) HandOver(p *Pipes) *os.File {
	if !in.taken.Load() {
		return in.source
	}
	file, fill := p.from(&inputReader{Input: in})
	fill()
	return file
}

// fetch takes more from the source, unless another reader has done so meanwhile.
func (in *Input) fetch(have int64, buffer []byte) error {
	in.fetching.Lock()
	defer in.fetching.Unlock()
	if in.size.Load() > have {
		return nil
	}
	if in.end != nil {
		return in.end
	}
	var n int
	n, in.end = in.source.Read(buffer)
	if _, err := in.spool.Write(buffer[:n]); err != nil {
		in.end = err
		return err
	}
	in.size.Add(int64(n))
	return nil
}

// inputReader reads an Input from its start.
type inputReader struct {
	*Input
	at int64
}

func (r *inputReader) Read(buffer []byte) (int, error) {
	for r.at == r.size.Load() {
		if err := r.fetch(r.at, buffer); err != nil {
			return 0, err
		}
	}
	n, err := io.NewSectionReader(r.spool, 0, r.size.Load()).ReadAt(buffer, r.at)
	r.at += int64(n)
	if n > 0 {
		err = nil
	}
	return n, err
}
