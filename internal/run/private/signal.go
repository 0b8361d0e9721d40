//go:build linux && (amd64 || arm64)

package private

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func signalCalls() map[uint64]func(*call) error {
	return map[uint64]func(*call) error{
		unix.SYS_KILL: signalIn(1), unix.SYS_TKILL: signalIn(1), unix.SYS_RT_SIGQUEUEINFO: signalIn(1),
		unix.SYS_TGKILL: signalIn(2), unix.SYS_RT_TGSIGQUEUEINFO: signalIn(2),
	}
}

// signalIn handles a call that has its signal in that argument. One for a stranger succeeds, and is dropped.
func signalIn(argument int) func(*call) error {
	return func(c *call) error {
		target, signal := c.integer(0), unix.Signal(c.integer(argument))
		switch {
		case signal == 0 || target > 0 && c.isTraced(target):
			return nil
		case target > 0:
			return c.finish(unix.Kill(target, 0))
		case target == 0:
			group, _ := unix.Getpgid(c.thread)
			target = -group
		}
		for thread := range c.threads {
			group, _ := unix.Getpgid(thread)
			if (target == -1 || group == -target) && statusOf(thread, "Tgid") == thread {
				_ = unix.Kill(thread, signal) // it may have gone
			}
		}
		return c.finish(nil)
	}
}

func (c *call) integer(argument int) int { return int(int32(c.original.args[argument])) }

// isTraced also knows of a child that has yet to stop for the first time.
func (t *tracer) isTraced(process int) bool {
	_, known := t.threads[process]
	group, _ := unix.Getpgid(process)
	return known || t.group != 0 && group == t.group || statusOf(process, "TracerPid") == unix.Gettid()
}

// statusOf returns a number from a process's status, or 0.
func statusOf(process int, field string) (value int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process))
	_, rest, _ := strings.Cut(string(status), "\n"+field+":")
	_, _ = fmt.Sscan(rest, &value)
	return value
}
