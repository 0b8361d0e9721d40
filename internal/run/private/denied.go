//go:build linux && (amd64 || arm64)

package private

import (
	"errors"
	"os"
	"sync"
)

// probeVariable has a process do nothing but try Confine. A host may kill it for that.
const probeVariable = "SWRUN_PROBE_CONFINEMENT"

func init() {
	if os.Getenv(probeVariable) == "" {
		return
	}
	if Confine() != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// Denied says why commands cannot be traced here, if they cannot. Only one with a Preload can then be run.
func Denied() error { return denied() }

var denied = sync.OnceValue(func() error {
	t := newTracer(Command{
		Path: "/proc/self/exe", Args: []string{"swrun"}, Env: append(os.Environ(), probeVariable+"=1"),
		Files: [3]*os.File{os.Stdin}, WantsInput: func() {}, Started: func(*os.Process) {},
	})
	t.Store, t.Shared, t.tree.store = os.DevNull, os.DevNull, os.DevNull // it touches no file
	switch status, err := t.trace(); {
	case err != nil:
		return ErrNoPtrace
	case status != 0:
		return errors.New("seccomp is denied here")
	}
	return nil
})
