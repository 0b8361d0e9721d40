//go:build linux && amd64

package private

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const options = unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_EXITKILL |
	unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK

type tracer struct {
	Command
	tree    *tree
	rules   map[uint64]rule
	threads map[int]*call // all that are alive, each with its redirected call if it is in one
	sockets sockets
	systemV systemV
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
	runtime.LockOSThread() // only the thread that started a process may trace it
	defer runtime.UnlockOSThread()
	process, err := c.start()
	if err != nil {
		return status, fmt.Errorf("cannot keep an extra run away from your files, "+
			"which needs ptrace (is swrun under a debugger?): %w", err)
	}
	defer process.Release() //nolint:errcheck // it has been waited for already
	t := &tracer{Command: c, tree: newTree(c.Store), rules: rules(), threads: map[int]*call{process.Pid: nil}}
	t.sockets, t.systemV = newSockets(), newSystemV()
	defer t.sockets.close()
	defer t.systemV.removeAll()
	defer t.killAll()
	if _, _, err := wait(); err != nil {
		return status, err
	}
	if err := errors.Join(unix.PtraceSetOptions(process.Pid, options), unix.PtraceCont(process.Pid, 0)); err != nil {
		return status, err
	}
	c.Started(process)
	if c.Written != nil {
		defer t.tree.root.eachWritten("/", c.Written)
	}
	return t.follow(process.Pid)
}

func (c Command) start() (*os.Process, error) {
	inherited := standInsForInherited()
	defer func() {
		for _, file := range inherited {
			file.Close()
		}
	}()
	files := append(c.Files[:], inherited...)
	return os.StartProcess(c.Path, c.Args, &os.ProcAttr{
		Dir: c.Dir, Env: c.Env, Files: files, Sys: &syscall.SysProcAttr{Ptrace: true},
	})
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

func wait() (thread int, status syscall.WaitStatus, err error) {
	for {
		thread, err = syscall.Wait4(-1, &status, unix.WALL|unix.WNOTHREAD, nil)
		if !errors.Is(err, unix.EINTR) {
			return thread, status, err
		}
	}
}

func (t *tracer) follow(leader int) (syscall.WaitStatus, error) {
	for {
		thread, status, err := wait()
		switch {
		case err != nil:
			return status, err
		case status.Stopped():
			// A thread can be killed while it is stopped, and then no longer answers.
			if err := t.proceed(thread, status); err != nil && !errors.Is(err, unix.ESRCH) {
				return status, err
			}
			continue
		}
		delete(t.threads, thread)
		if thread == leader {
			return status, nil
		}
	}
}

func (t *tracer) killAll() {
	for thread := range t.threads {
		_ = unix.Kill(thread, unix.SIGKILL) // it may have gone
	}
	for {
		thread, status, err := wait()
		if err != nil {
			return
		}
		if status.Stopped() {
			_ = unix.Kill(thread, unix.SIGKILL) // born just now
		}
	}
}

// proceed deals with a stopped thread and lets it go on.
func (t *tracer) proceed(thread int, status syscall.WaitStatus) error {
	pending := t.threads[thread]
	t.threads[thread] = nil
	signal := status.StopSignal()
	switch {
	case status.TrapCause() == unix.PTRACE_EVENT_SECCOMP:
		return t.enter(thread)
	case signal == unix.SIGTRAP|0x80 && pending != nil:
		return pending.leave()
	case status.TrapCause() > 0 || signal == unix.SIGSTOP: // tracing's own stops
		signal = 0
	}
	return unix.PtraceCont(thread, int(signal))
}

func (t *tracer) enter(thread int) error {
	c := &call{tracer: t, thread: thread, unaided: map[operand]string{}}
	if err := unix.PtraceGetRegs(thread, &c.regs.PtraceRegs); err != nil {
		return err
	}
	c.original, c.rule, c.scratch = c.regs, t.rules[*c.regs.number()], c.regs.scratch()
	err := c.redirect()
	if errno, failed := errors.AsType[unix.Errno](err); failed {
		c.answer(-int(errno))
	} else if err != nil {
		return err
	}
	if err := unix.PtraceSetRegs(thread, &c.regs.PtraceRegs); err != nil {
		return err
	}
	untouched := c.regs == c.original && (c.use != reaches || c.succeeded == nil)
	if untouched || *c.regs.number() != *c.original.number() {
		return unix.PtraceCont(thread, 0)
	}
	t.threads[thread] = c
	return unix.PtraceSyscall(thread, 0)
}

// leave puts back the arguments, which callers expect a system call to keep.
func (c *call) leave() error {
	if err := unix.PtraceGetRegs(c.thread, &c.regs.PtraceRegs); err != nil {
		return err
	}
	if int64(*c.regs.result()) >= 0 && c.succeeded != nil {
		c.succeeded()
	}
	for i := range 6 {
		*c.regs.arg(i) = *c.original.arg(i)
	}
	if err := unix.PtraceSetRegs(c.thread, &c.regs.PtraceRegs); err != nil {
		return err
	}
	return unix.PtraceCont(c.thread, 0)
}
