//go:build linux && (amd64 || arm64)

package private

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// relayVariable holds the name of the socket on which preload/relay.h reaches us.
const relayVariable = "SWRUN_RELAY"

// The stages of a message.
const (
	entering = iota
	answered
	toMake
	toMakeAndReport
	leaving
)

// message mirrors struct call of preload/relay.h. Its memory lies at base in the command.
type message struct {
	stage, thread, base uint64
	number              uint64
	args                [6]uint64
	result, _           uint64
	memory              [4 * unix.PathMax]byte
}

func (m *message) from(at uint64) []byte { return m.memory[min(at-m.base, uint64(len(m.memory))):] }

func (m *message) peek(at uint64, data []byte) (int, error) {
	return copyAll(data, m.from(at), len(data))
}

func (m *message) poke(at uint64, data []byte) (int, error) {
	return copyAll(m.from(at), data, len(data))
}

func copyAll(to, from []byte, wanted int) (int, error) {
	n := copy(to, from)
	if n < wanted {
		return n, unix.EFAULT
	}
	return n, nil
}

// relay is Run where ptrace or seccomp is denied: a library in front of libc shows us the same calls.
func (t *tracer) relay() (status syscall.WaitStatus, err error) {
	name := "swrun-" + rand.Text()
	listener, err := unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return status, err
	}
	defer unix.Close(listener)
	// LD_PRELOAD cannot hold a path with spaces, as that of the cache may be.
	link := filepath.Join(t.Shared, PreloadName)
	_ = os.Remove(link) // which an earlier command may have left
	err = errors.Join(unix.Bind(listener, &unix.SockaddrUnix{Name: "@" + name}), unix.Listen(listener, unix.SOMAXCONN),
		os.Symlink(t.Preload, link))
	if err != nil {
		return status, err
	}
	isPreload := func(variable string) bool { return strings.HasPrefix(variable, preloading) }
	t.Env = append(slices.DeleteFunc(slices.Clone(t.Env), isPreload),
		relayVariable+"="+name, preloading+strings.TrimSpace(link+" "+os.Getenv("LD_PRELOAD")))
	process, end, err := t.startRelayed(func() { _ = unix.Shutdown(listener, unix.SHUT_RD) })
	if err != nil {
		return status, err
	}
	t.group = process.Pid
	t.Started(process)
	err = t.serve(listener)
	_ = unix.Kill(-t.group, unix.SIGKILL) // there may be none left
	return <-end, err
}

const preloading = "LD_PRELOAD="

// startRelayed starts the command in a group of its own, and calls ended when it has.
func (t *tracer) startRelayed(ended func()) (process *os.Process, end chan syscall.WaitStatus, err error) {
	started, end := make(chan error), make(chan syscall.WaitStatus, 1)
	go func() {
		runtime.LockOSThread() // for good, since forbidWrites cannot be undone
		forbidWrites(t.Shared, t.Store)
		var err error
		process, err = t.start(syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL})
		started <- err
		if err != nil {
			return
		}
		var status syscall.WaitStatus
		if state, err := process.Wait(); err == nil {
			status = state.Sys().(syscall.WaitStatus)
		}
		ended()
		end <- status
	}()
	err = <-started
	return process, end, err
}

// serve answers calls until the listener is shut down. We do not see libc read, so input is taken as it comes.
func (t *tracer) serve(listener int) error {
	watched := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN | unix.POLLRDHUP}, {Fd: -1}}
	if t.source != nil {
		watched[1] = unix.PollFd{Fd: int32(t.source.Fd()), Events: unix.POLLIN}
	}
	for {
		_, err := unix.Poll(watched, -1)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil || watched[0].Revents&unix.POLLRDHUP != 0:
			return err
		case watched[1].Revents != 0:
			watched[1].Fd = -1
			t.WantsInput()
		default:
			if err := t.serveOne(listener); err != nil {
				return err
			}
		}
	}
}

func (t *tracer) serveOne(listener int) error {
	link, _, err := unix.Accept4(listener, unix.SOCK_CLOEXEC)
	if err != nil {
		return nil //nolint:nilerr // the caller has gone, or the listener is shut down
	}
	defer unix.Close(link)
	peer, err := unix.GetsockoptUcred(link, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil || int(peer.Uid) != os.Geteuid() {
		return err
	}
	var m message
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&m)), unsafe.Sizeof(m))
	if n, _ := unix.Read(link, bytes); n != len(bytes) {
		return nil
	}
	if err := t.consider(&m); err != nil {
		return err
	}
	_ = unix.Send(link, bytes, unix.MSG_NOSIGNAL) // it may have been killed
	return nil
}

// consider turns a message into its answer.
func (t *tracer) consider(m *message) error {
	thread := int(m.thread)
	pending := t.threads[thread]
	t.threads[thread] = nil
	if m.stage == leaving {
		if pending != nil {
			pending.ended(m.result)
		}
		return nil
	}
	m.stage = toMake
	if _, ruled := t.rules[m.number]; !ruled {
		return nil
	}
	regs := registers{number: m.number, args: m.args, scratch: m.base + uint64(len(m.memory))}
	c, err := t.redirected(thread, m, regs)
	m.args, m.result = c.regs.args, c.regs.result
	switch {
	case c.regs.answered:
		m.stage = answered
	case c.succeeded != nil:
		m.stage, t.threads[thread] = toMakeAndReport, c
	}
	return err
}

// checkPreloaded is Confine for a relayed command. The dynamic linker goes on without a library that it cannot load.
func checkPreloaded() error {
	maps, err := os.ReadFile("/proc/self/maps")
	if err == nil && !strings.Contains(string(maps), PreloadName) {
		err = errors.New("its library was not loaded; TMPDIR must have no space or colon")
	}
	if err != nil {
		return fmt.Errorf("cannot keep an extra run away from your files: %w", err)
	}
	return nil
}
