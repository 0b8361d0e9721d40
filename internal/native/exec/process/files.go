package process

import (
	"path/filepath"
	"strings"
	"syscall"
)

// mostWritten is how many of the files that a program opens to write are noted.
const mostWritten = 100_000

// noteWritten keeps a path, with its links resolved.
func noteWritten(f *Fiber, a *Args) uint64 {
	written := &f.Process.outcome.Written
	path := String(a[0])
	if strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/") { // it may lead to a stream
		return 0
	}
	if !filepath.IsAbs(path) {
		folder, _ := syscall.Getwd() // a path that leads nowhere is left out below
		path = folder + "/" + path
	}
	path, err := filepath.EvalSymlinks(path)
	if n := len(*written); err == nil && n < mostWritten && (n == 0 || (*written)[n-1] != path) {
		*written = append(*written, path)
	}
	return 0
}
