//go:build linux && (amd64 || arm64) && cgo

package loader

import (
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"github.com/swrun/swrun/internal/native/exec/layout"
)

// onHeap shows where Go's runtime has put its heap.
var onHeap *uint64

// Go's heap starts at a random address, which about once in fifty is in the program's way. Reserving
// the program's addresses beforehand would take 512 GB of ulimit -v, so such a worker starts afresh.
func init() {
	onHeap = new(uint64)
	if os.Getenv(WorkerVariable) == "" || !layout.IsNear(address(unsafe.Pointer(onHeap))) {
		return
	}
	err := syscall.Exec("/proc/self/exe", os.Args, os.Environ())
	fmt.Fprintln(os.Stderr, "swrun: cannot start a worker again:", err)
	os.Exit(2)
}
