//go:build linux && (amd64 || arm64)

package private

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// tracer follows the calls of one command.
type tracer struct {
	Command
	tree    *tree
	rules   map[uint64]rule
	threads map[int]*call // all that are alive, each with its redirected call if it is in one
	group   int           // of the command's processes, if they have one of their own
	sockets sockets
	systemV systemV
}

func newTracer(c Command) *tracer {
	return &tracer{
		Command: c, tree: newTree(c.Store), rules: rules(), threads: map[int]*call{},
		sockets: newSockets(), systemV: newSystemV(),
	}
}

// Run runs the command to its end, and then ends any processes that it left behind.
func (c Command) Run() (status syscall.WaitStatus, err error) {
	// The kernel names open files with links resolved.
	for _, folder := range []*string{&c.Store, &c.Shared} {
		*folder, err = filepath.EvalSymlinks(*folder)
		if err != nil {
			return status, err
		}
	}
	t := newTracer(c)
	defer t.sockets.close()
	defer t.systemV.removeAll()
	if c.Written != nil {
		defer t.tree.root.eachWritten("/", c.Written)
	}
	if c.Preload != "" {
		return t.relay()
	}
	if err := Denied(); err != nil {
		return status, fmt.Errorf("cannot keep an extra run away from your files: %w", err)
	}
	return t.trace()
}

func (c Command) start(attributes syscall.SysProcAttr) (*os.Process, error) {
	inherited := standInsForInherited()
	defer func() {
		for _, file := range inherited {
			file.Close()
		}
	}()
	files := append(c.Files[:], inherited...)
	return os.StartProcess(c.Path, c.Args, &os.ProcAttr{Dir: c.Dir, Env: c.Env, Files: files, Sys: &attributes})
}

// standInsForInherited replaces the descriptors from 3 up that the user's shell
// gave us, such as that of 3>log, since they lead straight to the user's files.
func standInsForInherited() (files []*os.File) {
	open, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		fd, _ := strconv.Atoi(entry.Name())
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if fd < 3 || err != nil || flags&unix.FD_CLOEXEC != 0 {
			continue
		}
		for len(files) <= fd-3 {
			files = append(files, nil)
		}
		mode, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		files[fd-3] = Reopen(fd)
		if mode&unix.O_ACCMODE != unix.O_RDONLY || files[fd-3] == nil {
			files[fd-3].Close()
			files[fd-3], _ = os.OpenFile(os.DevNull, os.O_RDWR, 0)
		}
	}
	return files
}

// Reopen returns another reader of a regular file that starts where fd stands
// and does not move it, or nil if fd is anything else.
func Reopen(fd int) *os.File {
	path := "/proc/self/fd/" + strconv.Itoa(fd)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	at, _ := unix.Seek(fd, 0, io.SeekCurrent)
	file, err := os.Open(path)
	if err == nil {
		_, _ = file.Seek(at, io.SeekStart) // a regular file can always seek
	}
	return file
}
