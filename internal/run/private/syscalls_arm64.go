//go:build linux

package private

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func olderRules() map[uint64]rule { return map[uint64]rule{} }

func arguments(r *unix.PtraceRegs) [6]*uint64 {
	return [...]*uint64{&r.Regs[0], &r.Regs[1], &r.Regs[2], &r.Regs[3], &r.Regs[4], &r.Regs[5]}
}

func number(r *unix.PtraceRegs) uint64 { return r.Regs[8] }

func result(r *unix.PtraceRegs) *uint64 { return &r.Regs[0] }

func scratch(r *unix.PtraceRegs) uint64 { return r.Sp }

// skipCall clears the kernel's own copy of the call's number.
func skipCall(thread int, _ *unix.PtraceRegs) error {
	const systemCallSet = 0x404 // NT_ARM_SYSTEM_CALL
	noCall := int32(-1)
	value := unix.Iovec{Base: (*byte)(unsafe.Pointer(&noCall)), Len: uint64(unsafe.Sizeof(noCall))}
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_SETREGSET, uintptr(thread), systemCallSet,
		uintptr(unsafe.Pointer(&value)), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
