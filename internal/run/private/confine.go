//go:build linux && (amd64 || arm64)

package private

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in the kernel's seccomp_data.
const (
	numberAt   = 0
	firstArgAt = 16
)

// Confine makes this process and all that it starts stop for Command.Run at each call that could get outside.
func Confine() error {
	if os.Getenv(relayVariable) != "" {
		return checkPreloaded()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	filter := filter()
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot keep an extra run away from your files: prctl: %w", err)
	}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return fmt.Errorf("cannot keep an extra run away from your files: seccomp: %w", errno)
	}
	return nil
}

func filter() []unix.SockFilter {
	load := func(at uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: at}
	}
	skipUnless := func(value uint64, skip uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: uint32(value), Jf: skip}
	}
	stop := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_TRACE}
	allow := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}

	code, all := []unix.SockFilter{load(numberAt)}, rules()
	for _, number := range slices.Sorted(maps.Keys(all)) {
		if all[number].use == reads {
			code = append(code, skipUnless(number, 4), load(firstArgAt), skipUnless(0, 1), stop, allow)
		} else {
			code = append(code, skipUnless(number, 1), stop)
		}
	}
	return append(code, allow)
}
