// Package workdir keeps the extra runs of Go workloads out of the working folder, on any platform.
//
// It is for where package apart cannot serve. They then run in this process, which has one working folder
// and one output. So a run that may write or print has the process to itself; all other runs share it.
package workdir

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"

	"github.com/swrun/swrun/internal/support/scratch"
)

// folder is held by each run: alone by a private one.
var folder struct {
	sync.RWMutex
	private bool
	home    string // the real one, while a private run is elsewhere
}

// kept is the copy, which lasts as long as it has users.
var kept struct {
	sync.Mutex
	root  string
	users int
}

// KeepCopy lets the runs until release share one copy, of which each renews only what has changed.
func KeepCopy() (release func()) {
	kept.Lock()
	defer kept.Unlock()
	kept.users++
	return func() {
		kept.Lock()
		defer kept.Unlock()
		kept.users--
		if kept.users == 0 {
			_ = os.RemoveAll(kept.root) // or it goes when the process does
			kept.root = ""
		}
	}
}

// Use makes a run whose effects are to be hidden: with no output and, if it may write, in a copy of the folder.
func Use(hidden Effects, run func() error) error {
	nested, private := isWithin(), hidden != None
	switch {
	case nested && (folder.private || !private):
		return run()
	case !private:
		folder.RLock()
		defer folder.RUnlock()
		return run()
	case nested:
		folder.RUnlock()
		defer folder.RLock()
	}
	folder.Lock()
	defer folder.Unlock()
	folder.private = true
	defer func() { folder.private, folder.home = false, "" }()
	if hidden == Streams {
		return silently(run)
	}
	return silently(func() error { return inCopy(run) })
}

func silently(run func() error) error {
	nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer nowhere.Close()
	out, errs, logged := os.Stdout, os.Stderr, log.Writer()
	defer func() { os.Stdout, os.Stderr = out, errs }()
	defer log.SetOutput(logged)
	os.Stdout, os.Stderr = nowhere, nowhere
	log.SetOutput(nowhere)
	return run()
}

func inCopy(run func() error) (err error) {
	defer KeepCopy()()
	home, err := os.Getwd()
	if err != nil {
		return err
	}
	folder.home = home
	path, err := renewCopy(home)
	if err == nil {
		err = os.Chdir(path)
	}
	if err != nil {
		return fmt.Errorf("the workload may write files, so its extra runs need a copy of %s in TMPDIR: %w", home, err)
	}
	defer func() {
		if back := os.Chdir(home); back != nil {
			err = errors.Join(err, back)
		}
	}()
	return run()
}

func renewCopy(home string) (path string, err error) {
	kept.Lock()
	defer kept.Unlock()
	if kept.root == "" {
		kept.root, err = scratch.Folder("files")
		if err != nil {
			return "", err
		}
	}
	return mirror(home, kept.root)
}

// Redirect turns an absolute path in the working folder into one in the copy, if the calling run is private.
// It leaves any other text as it is.
func Redirect(text string) string {
	if folder.home == "" || !filepath.IsAbs(text) {
		return text
	}
	within, err := filepath.Rel(folder.home, text)
	if err != nil || !filepath.IsLocal(within) {
		return text
	}
	copied, err := os.Getwd()
	if err != nil {
		return within
	}
	if os.IsPathSeparator(text[len(text)-1]) {
		return filepath.Join(copied, within) + string(filepath.Separator)
	}
	return filepath.Join(copied, within)
}

// Within calls a workload's own code, so that Use can tell a run that this starts from one beside it.
//
//go:noinline
func Within(code func()) { code() }

func isWithin() bool {
	marker := reflect.ValueOf(Within).Pointer()
	callers := make([]uintptr, 1024)
	for _, caller := range callers[:runtime.Callers(1, callers)] {
		if f := runtime.FuncForPC(caller - 1); f != nil && f.Entry() == marker {
			return true
		}
	}
	return false
}
