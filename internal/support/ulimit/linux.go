//go:build linux

package ulimit

import "syscall"

func addresses() uint64 {
	limit := syscall.Rlimit{Cur: None}
	_ = syscall.Getrlimit(syscall.RLIMIT_AS, &limit) // it cannot fail for this resource
	return limit.Cur
}
