package private

import (
	"errors"
	"io"
	"os"
	"sync"
)

// Pipes joins a worker's streams to readers and writers.
type Pipes struct {
	theirs  []*os.File
	copying sync.WaitGroup
	err     error
}

// to returns a file for the worker to write to.
func (p *Pipes) to(w io.Writer) *os.File {
	ours, theirs, err := os.Pipe()
	p.keep(theirs, err)
	p.copying.Go(func() {
		defer ours.Close()
		_, _ = io.Copy(w, ours) // on an error the worker finds the pipe closed, as it would w
	})
	return theirs
}

// from returns a file for the worker to read, and a function that starts to
// fill it. Nothing waits for r, which may be a terminal at which nobody types.
func (p *Pipes) from(r io.Reader) (*os.File, func()) {
	theirs, ours, err := os.Pipe()
	p.keep(theirs, err)
	return theirs, sync.OnceFunc(func() {
		go func() {
			defer ours.Close()
			_, _ = io.Copy(ours, r) // the worker need not read it all
		}()
	})
}

func (p *Pipes) keep(f *os.File, err error) {
	p.theirs, p.err = append(p.theirs, f), errors.Join(p.err, err)
}

// Err is why a pipe could not be made.
func (p *Pipes) Err() error { return p.err }

// Close is for after the worker has ended. It returns once all its output is delivered.
func (p *Pipes) Close() {
	for _, f := range p.theirs {
		f.Close()
	}
	p.copying.Wait()
}
