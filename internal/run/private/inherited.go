//go:build linux && (amd64 || arm64)

package private

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

var descriptorPath = regexp.MustCompile(`^/proc/.*/fd/(\d+)$`)

// spooling is held while a pipe is turned into a file, since several runs may want it at once.
var spooling sync.Mutex

// inheritedInput returns a file to open in place of the stand-in for a pipe of ours, as the shell's <(...)
// gives, or "" if path is something else. That file takes the pipe's place here, and so in all later runs.
func inheritedInput(path string) (string, error) {
	match := descriptorPath.FindStringSubmatch(path)
	if target, _ := os.Readlink(path); match == nil || target != os.DevNull {
		return "", nil
	}
	spooling.Lock()
	defer spooling.Unlock()
	fd, _ := strconv.Atoi(match[1])
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	mode, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if fd < 3 || err != nil || flags&unix.FD_CLOEXEC != 0 || mode&unix.O_ACCMODE != unix.O_RDONLY {
		return "", nil
	}
	own := fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd)
	if info, err := os.Stat(own); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		if err := spool(fd); err != nil {
			//nolint:errorlint // an Errno would pass for the program's own
			return "", fmt.Errorf("cannot keep the input of /dev/fd/%d in %s: %v", fd, os.TempDir(), err)
		}
	}
	return own, nil
}

func spool(fd int) error {
	file, err := os.CreateTemp("", "swrun-input-")
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := os.Open(file.Name())
	_ = os.Remove(file.Name()) // it lives on as fd
	if err != nil {
		return err
	}
	defer reader.Close()
	duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	pipe := os.NewFile(uintptr(duplicate), "pipe")
	defer pipe.Close()
	if _, err := io.Copy(file, pipe); err != nil {
		return err
	}
	return unix.Dup3(int(reader.Fd()), fd, 0)
}
