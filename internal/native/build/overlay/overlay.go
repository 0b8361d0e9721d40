// Package overlay builds a program from other text than its files hold, and changes none of them.
//
// All builds happen in one private process. It sees the user's folders under their own
// paths, and keeps what it writes from one build to the next, so that make has little to redo.
package overlay

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/native/exec/image"
	"github.com/swrun/swrun/internal/run/private"
	"github.com/swrun/swrun/internal/support/scratch"
)

// Recipe is how to build: the Sources, or if there is a Command, the Program that it makes.
type Recipe struct {
	Sources          driver.Sources
	Command, Program string
}

// BuildError is a build that has failed, with all that it printed.
type BuildError struct{ Cause, Log string }

func (e *BuildError) Error() string { return e.Cause }

// Overlay is a private view of the user's files. Its methods are for one goroutine.
type Overlay struct {
	recipe    Recipe
	folder    string
	requests  io.WriteCloser
	encoder   *gob.Encoder
	decoder   *gob.Decoder
	ended     chan error
	originals map[string]string
	edited    map[string]string
	image     *image.Image // of the last build
}

// Start makes an overlay, which lasts until Close or the context's end.
func Start(ctx context.Context, recipe Recipe) (*Overlay, error) {
	if err := private.Denied(); err != nil {
		return nil, fmt.Errorf("cannot build edited sources without touching your files: %w", err)
	}
	// Our plugin is built first, since the overlay would not keep it.
	err := driver.Driver{}.CC(ctx, []string{"-fsyntax-only", "-xc", os.DevNull})
	if err != nil {
		return nil, err
	}
	folder, err := scratch.Folder("overlay")
	if err != nil {
		return nil, err
	}
	o := &Overlay{recipe: recipe, folder: folder, ended: make(chan error, 1), originals: map[string]string{}}
	err = o.start(ctx)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return o, nil
}

func (o *Overlay) shared(name string) string { return filepath.Join(o.folder, "shared", name) }

func (o *Overlay) start(ctx context.Context) error {
	store, tools, objects := filepath.Join(o.folder, "files"), o.shared("tools"), o.shared("objects")
	err := errors.Join(os.Mkdir(store, 0o700), os.MkdirAll(objects, 0o700), driver.Driver{}.Toolchain(tools))
	self, selfErr := os.Executable()
	in, requests, inErr := os.Pipe()
	answers, out, outErr := os.Pipe()
	if err := errors.Join(err, selfErr, inErr, outErr, os.Symlink(self, filepath.Join(tools, "swrun"))); err != nil {
		return err
	}
	o.requests, o.encoder, o.decoder = requests, gob.NewEncoder(requests), gob.NewDecoder(answers)
	stop := func() bool { return false }
	cmd := private.Command{
		Path: self, Args: []string{self},
		Env:   append(os.Environ(), serverVariable+"="+tools, driver.ObjectsVariable+"="+objects),
		Files: [3]*os.File{in, out, os.Stderr}, Store: store, Shared: o.shared(""),
		WantsInput: func() {},
		Started:    func(p *os.Process) { stop = context.AfterFunc(ctx, func() { _ = p.Kill() }) },
	}
	go func() {
		_, err := cmd.Run()
		stop()
		o.ended <- errors.Join(err, in.Close(), out.Close())
	}()
	return nil
}

// Close ends what still runs, and removes all that the builds have made.
func (o *Overlay) Close() error {
	_ = o.requests.Close() // which the server takes for its end
	<-o.ended
	return os.RemoveAll(o.folder)
}

func (o *Overlay) ask(r request) (a answer, err error) {
	err = o.encoder.Encode(r)
	if err == nil {
		err = o.decoder.Decode(&a)
	}
	if err != nil {
		cause := <-o.ended
		o.ended <- cause
		return a, fmt.Errorf("the private build has ended: %w", cmp.Or(cause, err))
	}
	return a, nil
}

// Build returns the program, as it is with the edited text in place of those files.
// The next build replaces it. A build that fails gives a [BuildError].
func (o *Overlay) Build(ctx context.Context, edited map[string]string) (string, error) {
	r := request{Recipe: o.recipe, Write: map[string]string{}, Output: o.shared("program")}
	for path := range o.edited {
		if _, still := edited[path]; !still {
			r.Write[path] = o.originals[path]
		}
	}
	for path, text := range edited {
		if _, known := o.originals[path]; !known {
			original, err := os.ReadFile(path)
			if err != nil {
				return "", err
			}
			o.originals[path] = string(original)
		}
		if o.edited[path] != text {
			r.Write[path] = text
		}
	}
	o.edited = edited
	a, err := o.ask(r)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return "", err
	}
	if a.Failure != "" {
		return "", &BuildError{a.Failure, a.Text}
	}
	if o.image == nil {
		o.image, err = image.Open(r.Output)
	}
	return r.Output, err
}

// Compiled returns the path of a file that the compiler knew by that name, and its text after the last build.
func (o *Overlay) Compiled(name string) (path, text string, err error) {
	for _, path := range o.image.SourcePaths(name) {
		a, err := o.ask(request{Read: path})
		if err != nil || a.Failure == "" {
			return filepath.Clean(path), a.Text, err
		}
	}
	return "", "", fmt.Errorf("the build has not left %s to read", name)
}
