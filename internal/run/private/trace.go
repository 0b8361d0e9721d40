//go:build linux && (amd64 || arm64)

package private

import (
	"cmp"
	"errors"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

const options = unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_EXITKILL |
	unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK

// trace is Run with ptrace, at the stops that Confine asks for.
func (t *tracer) trace() (status syscall.WaitStatus, err error) {
	runtime.LockOSThread() // only the thread that started a process may trace it
	defer runtime.UnlockOSThread()
	process, err := t.start(syscall.SysProcAttr{Ptrace: true})
	if err != nil {
		return status, err
	}
	defer process.Release() //nolint:errcheck // it has been waited for already
	t.threads[process.Pid] = nil
	defer t.killAll()
	_, status, err = wait(process.Pid, unix.WALL)
	if err == nil && !status.Stopped() {
		delete(t.threads, process.Pid)
		err = ErrNoPtrace
	}
	if err != nil {
		return status, err
	}
	if err := errors.Join(unix.PtraceSetOptions(process.Pid, options), unix.PtraceCont(process.Pid, 0)); err != nil {
		return status, err
	}
	t.Started(process)
	return t.follow(process.Pid)
}

// waitForTraced leaves the thread's other children alone, such as a compiler or the shell's <(...).
// WCLONE passes them over, and the kernel reports traced ones whatever the flags.
func waitForTraced() (thread int, status syscall.WaitStatus, err error) {
	return wait(-1, unix.WCLONE|unix.WNOTHREAD)
}

func wait(which, flags int) (thread int, status syscall.WaitStatus, err error) {
	for {
		thread, err = syscall.Wait4(which, &status, flags, nil)
		if !errors.Is(err, unix.EINTR) {
			return thread, status, err
		}
	}
}

func (t *tracer) follow(leader int) (syscall.WaitStatus, error) {
	for {
		thread, status, err := waitForTraced()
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
		thread, status, err := waitForTraced()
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

// stopped is the memory of a thread that ptrace has stopped.
type stopped int

func (s stopped) peek(at uint64, data []byte) (int, error) {
	return unix.PtracePeekData(int(s), uintptr(at), data)
}

func (s stopped) poke(at uint64, data []byte) (int, error) {
	return unix.PtracePokeData(int(s), uintptr(at), data)
}

func (t *tracer) enter(thread int) error {
	var host unix.PtraceRegs
	if err := unix.PtraceGetRegs(thread, &host); err != nil {
		return err
	}
	regs := registers{number: number(&host), scratch: scratch(&host)}
	for i, argument := range arguments(&host) {
		regs.args[i] = *argument
	}
	c, err := t.redirected(thread, stopped(thread), regs)
	if err != nil {
		return err
	}
	resume := unix.PtraceCont
	switch {
	case c.regs.answered:
		*result(&host) = c.regs.result
		err = skipCall(thread, &host)
	case c.regs != c.original || c.succeeded != nil:
		setArguments(&host, c.regs.args)
		t.threads[thread], resume = c, unix.PtraceSyscall
	}
	if err := cmp.Or(err, unix.PtraceSetRegs(thread, &host)); err != nil {
		return err
	}
	return resume(thread, 0)
}

func setArguments(host *unix.PtraceRegs, values [6]uint64) {
	for i, argument := range arguments(host) {
		*argument = values[i]
	}
}

// leave puts back the arguments, which callers expect a system call to keep.
func (c *call) leave() error {
	var host unix.PtraceRegs
	if err := unix.PtraceGetRegs(c.thread, &host); err != nil {
		return err
	}
	c.ended(*result(&host))
	setArguments(&host, c.original.args)
	*result(&host) = c.regs.result // which may share a register with the first
	return cmp.Or(unix.PtraceSetRegs(c.thread, &host), unix.PtraceCont(c.thread, 0))
}
